package cli

import (
	"bufio"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

const document = `
components:
  securitySchemes:
    login: {type: oauth2, flows: {clientCredentials: {tokenUrl: "http://localhost/token", scopes: {}}}}
paths:
  /items:
    get: {operationId: list_items}
    delete: {operationId: delete_items}
`

// runLine runs a command line against api, and returns all that it prints and its exit code.
func runLine(t *testing.T, api *h.API, line string, person *terminal) string {
	t.Helper()
	var out strings.Builder
	options := runtimeapi.Options{BaseURL: api.URL, Logger: slog.New(slog.NewTextHandler(&out, nil))}
	err := run(t.Context(), h.Parse(t, h.Document(document)).Catalog, options, strings.Fields(line), &out, person)
	fmt.Fprintf(&out, "exit %d", ExitCode("t-mcp", err, &out))
	return out.String()
}

func TestCommands(t *testing.T) {
	api := h.NewAPI(t, nil)
	for line, want := range map[string][]string{
		"--version":                            {"t-mcp 1\nexit 0"},
		"--help":                               {"T_MCP_AUTH_LOGIN", "--yes", "exit 0"},
		"tools":                                {"t_delete_items  irreversible", "exit 0"},
		"tools --json --read-only":             {`"name":"t_list_items"`, "!t_delete_items"},
		"call t_list_items":                    {`{"status":200`, "exit 0"},
		"call t_list_items {":                  {"must be JSON", "exit 2"},
		"call t_list_itmes":                    {"t_list_items", "exit 1"},
		"call t_delete_items --dry-run":        {"DELETE " + api.URL + "/items", "!status", "exit 0"},
		"config vscode --read-only":            {`"servers"`, `"type": "stdio"`, "--read-only=true"},
		"config codex --header A:secret":       {"T_MCP_HEADER", "!secret"},
		"config claude --header A:secret":      {`"T_MCP_HEADER": ""`, "!secret"},
		"config emacs":                         {"the clients are", "exit 2"},
		"tools --header A":                     {"'Name: value'", "exit 2"},
		"tools --log loud":                     {"--log must be", "exit 2"},
		"call t_list_items --log on":           {"msg=call"},
		"call t_list_items --log off":          {"!msg=call"},
		"--dry-run":                            {"only with call", "exit 2"},
		"--yes":                                {"only with call", "exit 2"},
		"--user-header X-Own":                  {"needs --http", "exit 2"},
		"--exchange-url https://localhost/one": {"needs --http and --oidc-issuer", "exit 2"},
		"tools more":                           {"expected tools", "exit 2"},
	} {
		t.Run(line, func(t *testing.T) { h.Contains(t, runLine(t, api, line, nil), want...) })
	}
}

func TestCallAsksAtATerminal(t *testing.T) {
	const noTerminal = "no terminal"
	for _, c := range []struct {
		line, typed string
		asks, sends bool
	}{
		{"call t_delete_items", "y\n", true, true},
		{"call t_delete_items", " YES\r\n", true, true},
		{"call t_delete_items", "\n", true, false},
		{"call t_delete_items", "yesterday\n", true, false},
		{"call t_delete_items", "y", true, false},
		{"call t_delete_items --yes", "", false, true},
		{"call t_delete_items --confirm off", "", false, true},
		{"call t_delete_items --dry-run", "", false, false},
		{"call t_list_items", "", false, true},
		{"call t_delete_items", noTerminal, false, true},
		{"call t_delete_items --confirm require", noTerminal, false, false},
		{"call t_delete_items --confirm require --yes", noTerminal, false, true},
	} {
		t.Run(c.line+" "+c.typed, func(t *testing.T) {
			var shown strings.Builder
			person := &terminal{in: bufio.NewReader(strings.NewReader(c.typed)), out: &shown}
			if c.typed == noTerminal {
				person = nil
			}
			api := h.NewAPI(t, nil)
			out := runLine(t, api, c.line, person)
			asks := strings.Contains(shown.String(), "DELETE "+api.URL+"/items")
			if sends := len(api.Requests()) > 0; asks != c.asks || sends != c.sends {
				t.Errorf("asked: %t, sent: %t; %s", asks, sends, out)
			}
		})
	}
}
