package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/internal/feature/dispatch"
)

const temporalKeyVariable = "MAJORDOMUS_TEMPORAL_API_KEY"

func temporalFlags(cmd *cobra.Command, s *dispatch.Settings, addressUsage, namespaceDefault string) {
	flags := cmd.Flags()
	flags.StringVar(&s.Address, "temporal", "", addressUsage)
	flags.StringVar(&s.Namespace, "temporal-namespace", "", "Temporal's namespace `NAME` (default: "+namespaceDefault+")")
	flags.BoolVar(&s.TLS, "temporal-tls", false, "reach Temporal over TLS, as "+temporalKeyVariable+" and the flags below do too")
	flags.StringVar(&s.CAFile, "temporal-tls-ca", "", "trust the authority in the PEM `FILE` (default: the system's)")
	flags.StringVar(&s.CertFile, "temporal-tls-cert", "", "present the client certificate in the PEM `FILE`")
	flags.StringVar(&s.KeyFile, "temporal-tls-key", "", "that certificate's key, in a PEM `FILE`")
	flags.StringVar(&s.ServerName, "temporal-tls-server-name", "", "the `NAME` that Temporal's certificate must have (default: its host)")
	s.APIKey = strings.TrimSpace(os.Getenv(temporalKeyVariable))
}
