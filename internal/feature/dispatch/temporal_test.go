package dispatch

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/majordomus/majordomus/internal/fault"
)

func TestTheSettingsReachTemporal(t *testing.T) {
	calls := make(chan *http.Request, 100)
	mock := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls <- r
		w.Header().Set("Content-Type", "application/grpc")
		w.Header().Set("Grpc-Status", "12") // unimplemented
	}))
	mock.EnableHTTP2, mock.TLS = true, &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	mock.StartTLS()
	defer mock.Close()
	save := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "pem")
		if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	key, _ := x509.MarshalPKCS8PrivateKey(mock.TLS.Certificates[0].PrivateKey)
	certificate := save("CERTIFICATE", mock.Certificate().Raw)
	settings := Settings{
		Address: mock.Listener.Addr().String(), APIKey: "the-key",
		CAFile: certificate, CertFile: certificate, KeyFile: save("PRIVATE KEY", key), ServerName: "example.com",
	}
	client, err := settings.Connect("test", slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	if err := Reach(t.Context(), client, "big"); err == nil || len(calls) == 0 {
		t.Fatalf("%d calls: %v", len(calls), err)
	}
	var last *http.Request
	for len(calls) > 0 {
		last = <-calls
	}
	if last.Header.Get("Authorization") != "Bearer the-key" || last.TLS.ServerName != "example.com" {
		t.Errorf("got %v for %s", last.Header, last.TLS.ServerName)
	}
	for _, bad := range []Settings{{Address: "http://localhost:7233"}, {Address: "localhost"}, {Address: settings.Address, CAFile: settings.KeyFile}, {Address: settings.Address, CertFile: certificate}} {
		if _, err := bad.Connect("test", slog.New(slog.DiscardHandler)); !fault.Is(err, fault.InvalidInput) {
			t.Errorf("%+v: got %v", bad, err)
		}
	}
}
