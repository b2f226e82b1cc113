package cli

import (
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// takeOnce makes flags refuse a second value. Otherwise `--gate a --gate b` would check only b, and seem to have checked both.
func takeOnce(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		flag := cmd.Flags().Lookup(name)
		flag.Value = onceValue{flag.Value, flag}
	}
}

type onceValue struct {
	pflag.Value
	flag *pflag.Flag
}

func (v onceValue) Set(text string) error {
	if v.flag.Changed && text != v.String() {
		return errors.New("it takes one value, so run the command once for each")
	}
	return v.Value.Set(text)
}
