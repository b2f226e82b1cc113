package server

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"
	"syscall"

	"github.com/majordomus/majordomus/internal/fault"
)

// DefaultAddress is where a server listens unless it is told otherwise.
const DefaultAddress = "127.0.0.1:7717"

// Listen opens the address. The empty one is DefaultAddress, or a free port
// when that is taken.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	var network net.ListenConfig
	if address == "" {
		if listener, err := network.Listen(ctx, "tcp", DefaultAddress); !errors.Is(err, syscall.EADDRINUSE) {
			return listener, err
		}
		address = "127.0.0.1:0"
	}
	if _, _, err := net.SplitHostPort(address); err != nil {
		return nil, fault.New(fault.InvalidInput, "%q is not an address to listen on", address).Suggest("Write HOST:PORT, as in %s.", DefaultAddress)
	}
	listener, err := network.Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fault.New(fault.Unavailable, "%v", err).Suggest("Choose another port with --listen; port 0 picks a free one.")
	}
	return listener, nil
}

// LocalURL returns where programs on this machine reach a listener, and whether only they can.
func LocalURL(listener net.Listener) (url string, private bool) {
	address := *listener.Addr().(*net.TCPAddr)
	private = address.IP.IsLoopback()
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + address.String(), private
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && address.IsLoopback())
}
