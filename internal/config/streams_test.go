package config_test

import (
	"testing"

	"github.com/majordomus/majordomus/internal/config"
)

func TestOnlyMergedStreamsChangeADefinition(t *testing.T) {
	// The digest of the command before `streams` was a key.
	const stored = "a7f6d0c4b97e8f44783de16b566a53172dc670971d6baa14ebf1767d754a15ec"
	for keys, unchanged := range map[string]bool{"": true, ", streams: separate": true, ", streams: merged": false} {
		file, err := config.Parse([]byte("commands: {t: {run: make" + keys + "}}"))
		if err != nil {
			t.Fatal(err)
		}
		if got := file.Definition("t"); (got == stored) != unchanged {
			t.Errorf("with %q the definition is %s", keys, got)
		}
	}
}
