// Majordomus stands beside a git repository and records what ran, on which
// commit, and what it changed.
package main

import (
	"os"

	"github.com/majordomus/majordomus/cli"
)

func main() { os.Exit(cli.Main()) }
