package server

import (
	"fmt"
	"net"
	"net/netip"
	"testing"
)

type fakeListener struct {
	net.Listener
	address string
}

func (l fakeListener) Addr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.MustParseAddrPort(l.address))
}

func TestOnlyLoopbackIsPrivate(t *testing.T) {
	for address, want := range map[string]string{
		"127.0.0.1:80": "http://127.0.0.1:80 true", "[::1]:80": "http://[::1]:80 true",
		"0.0.0.0:80": "http://127.0.0.1:80 false", "[::]:80": "http://127.0.0.1:80 false", "192.0.2.1:80": "http://192.0.2.1:80 false",
	} {
		if url, private := LocalURL(fakeListener{address: address}); fmt.Sprint(url, " ", private) != want {
			t.Errorf("%s: got %s %v, want %s", address, url, private, want)
		}
	}
}
