//go:build e2e

package e2e

import (
	"crypto/rand"
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/issuer"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// deployment is two replicas of the Notes server behind nginx, with their issuer and their API.
type deployment struct {
	url      string
	issuer   *issuer.Issuer
	api      *ledger
	replicas [2]*process.Server
}

func deploy(t *testing.T, server process.Command) *deployment {
	address := process.FreeAddress(t)
	d := &deployment{url: "http://" + address + "/mcp", api: new(ledger)}
	d.issuer = issuer.Start(t, map[string]issuer.Grant{
		"writer":    {Audience: d.url, Scope: "notes", Lifetime: time.Hour},
		"reader":    {Audience: d.url, Scope: "notes:read", Lifetime: time.Hour},
		"unscoped":  {Audience: d.url, Scope: "calendar", Lifetime: time.Hour},
		"expired":   {Audience: d.url, Scope: "notes", Lifetime: 0},
		"elsewhere": {Audience: "https://other.example/mcp", Scope: "notes", Lifetime: time.Hour},
	})

	server = server.With("--base-url", startAPI(t, d.api), "--rate-limit", "0",
		"--oidc-issuer", d.issuer.URL, "--public-url", d.url, "--oidc-scope", "notes", "--oidc-read-scope", "notes:read")
	server.Env = []string{"NOTES_MCP_STATE_KEY=" + rand.Text()}
	for i := range d.replicas {
		d.replicas[i] = listen(t, server.With("--header", replicaHeader+": "+strconv.Itoa(i)))
	}

	config := configure(t, "nginx.conf", "{{address}}", address, "{{first}}", d.replicas[0].Address, "{{second}}", d.replicas[1].Address)
	process.New(t, "nginx", "-e", "stderr", "-p", filepath.Dir(config), "-c", config).Serve(t, address)
	return d
}

// connect goes through nginx, with a token of the named client.
func (d *deployment) connect(t *testing.T, name string) *mcp.ClientSession {
	t.Helper()
	return client.Go(t, client.Endpoint{URL: d.url, Tokens: d.issuer.Token(t, name)})
}

// outcomes returns how each call ended, by the replica's log.
func (d *deployment) outcomes(t *testing.T, replica int) (outcomes []string) {
	t.Helper()
	for line := range strings.Lines(d.replicas[replica].Output(t)) {
		var record struct{ Msg, Outcome string }
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatalf("the log line %q is not JSON: %v", line, err)
		}
		if record.Msg == "call" {
			outcomes = append(outcomes, record.Outcome)
		}
	}
	return outcomes
}
