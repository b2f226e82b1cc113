package cli

import (
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/internal/fault"
)

// logOptions say how a program that keeps running writes its own log.
type logOptions struct{ logFormat, logLevel string }

func (o *logOptions) declare(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.logFormat, "log-format", "text", "write its own log in the `FORMAT` text or json")
	cmd.Flags().StringVar(&o.logLevel, "log-level", "info", "log from `LEVEL` up: debug (every request), info, warn or error")
}

func (o *logOptions) logger(asJSON bool) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(o.logLevel)) != nil {
		return nil, fault.New(fault.InvalidInput, "--log-level is %.40q", o.logLevel).Suggest("Choose debug, info, warn or error.")
	}
	switch options := (&slog.HandlerOptions{Level: level}); {
	case asJSON || strings.EqualFold(o.logFormat, "json"):
		return slog.New(slog.NewJSONHandler(os.Stderr, options)), nil
	case strings.EqualFold(o.logFormat, "text"):
		return slog.New(slog.NewTextHandler(os.Stderr, options)), nil
	}
	return nil, fault.New(fault.InvalidInput, "--log-format is %.40q", o.logFormat).Suggest("Choose text or json.")
}
