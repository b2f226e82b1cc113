package secret_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/secret"
)

func BenchmarkWriterWithADozenSecrets(b *testing.B) {
	var secrets []string
	for i, prefix := range strings.Fields("ghp_ sk- xoxb- AKIA eyJ npm_ glpat- inter test 0123 pass mjx_") {
		secrets = append(secrets, fmt.Sprintf("%s%032d", prefix, i))
	}
	for _, output := range []struct{ name, line string }{
		{"plain", "ok  \texample.com/shop/internal/cart\t0.412s\tcoverage: 81.0% of statements\n"},
		{"coloured", "\x1b[32m\x1b[1m✓ ok\x1b[0m  \texample.com/shop/\x1b[01;31m\x1b[Kcart\x1b[m\x1b[K\t\x1b[2m0.412s\x1b[22m\tcoverage: \x1b[33m81.0%\x1b[39m of statements\r\n"},
		{"only escapes", "\x1b[0m\x1b[K\x1b(B\x1b[m"},
	} {
		b.Run(output.name, func(b *testing.B) {
			chunk := bytes.Repeat([]byte(output.line), 64<<10/len(output.line))
			w := secret.NewMasker(secrets...).Writer(io.Discard)
			b.SetBytes(int64(len(chunk)))
			for b.Loop() {
				_, _ = w.Write(chunk)
			}
		})
	}
}
