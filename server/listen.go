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
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fault.New(fault.InvalidInput, "%q is not an address to listen on", address).Suggest("Write HOST:PORT, as in %s.", DefaultAddress)
	}
	if !isLoopback(host) {
		return nil, fault.New(fault.InvalidInput, "%s is beyond loopback, and this server has no authentication: whoever reached it could run commands", address).
			Suggest("Listen on %s, and reach it from elsewhere through an SSH tunnel.", DefaultAddress)
	}
	listener, err := network.Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fault.New(fault.Unavailable, "%v", err).Suggest("Choose another port with --listen; port 0 picks a free one.")
	}
	return listener, nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && address.IsLoopback())
}
