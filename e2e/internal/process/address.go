//go:build e2e

package process

import (
	"context"
	"net"
	"strings"
	"testing"
)

// FreeAddress returns a loopback address on which nothing listens.
//
// It leaves a closed connection on the port. For a minute, Linux then gives the port to nobody who asks for any free one,
// but a server that names it can listen there.
func FreeAddress(t *testing.T) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	address := listener.Addr().String()
	outgoing, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	defer outgoing.Close()
	accepted, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	if err := accepted.Close(); err != nil { // the side that closes first is the one that stays
		t.Fatal(err)
	}
	return address
}

// Port returns the port of an address from FreeAddress.
func Port(address string) string { return strings.TrimPrefix(address, "127.0.0.1:") }

func dial(ctx context.Context, address string) error {
	connection, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	return connection.Close()
}
