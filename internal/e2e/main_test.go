// Package e2e tests the built binary from the outside, as its users meet it.
package e2e

import (
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
