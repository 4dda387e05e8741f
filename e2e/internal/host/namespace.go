//go:build e2e

package host

import (
	"net"
	"os"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// Isolated returns a command that runs one top-level test of this test binary again,
// in a new network namespace whose only interface is loopback. It needs root.
func Isolated(t *testing.T, test string) process.Command {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	const withLoopback = `ip link set lo up && exec "$@"`
	return process.New(t, "unshare", "-n", "sh", "-c", withLoopback, "sh", self, "-test.v", "-test.run", "^"+test+"$")
}

// requireOnlyLoopback keeps a host, which would call its maker's servers, from starting where it could reach them.
func requireOnlyLoopback(t *testing.T) {
	t.Helper()
	interfaces, err := net.Interfaces()
	if err != nil {
		t.Fatal(err)
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagLoopback == 0 {
			t.Fatalf("a host may start only where there is nothing but loopback, and here there is %s", i.Name)
		}
	}
}
