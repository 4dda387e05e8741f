package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
)

// codexFormat is the TOML that Codex reads. JSON's strings and lists of strings are also TOML's.
type codexFormat struct{}

func (codexFormat) local(server localServer) string {
	// Codex passes a server only the variables that are named here. One that is missing, such as READ_ONLY, has no effect.
	usedByGo := []string{
		"HTTPS_PROXY",
		"https_proxy",
		"HTTP_PROXY",
		"http_proxy",
		"NO_PROXY",
		"no_proxy",
		"SSL_CERT_FILE",
		"SSL_CERT_DIR",
		"XDG_CONFIG_HOME",
	}
	lines := []string{
		"command = " + rawjson.Quote(server.command),
		"args = " + rawjson.Strings(server.arguments),
		"env_vars = " + rawjson.Strings(slices.Concat(server.readable, usedByGo)),
	}
	for _, name := range slices.Sorted(maps.Keys(server.secretFiles)) {
		lines = append(lines, "env."+name+" = "+rawjson.Quote(server.secretFiles[name]))
	}
	return codexTable(server.name, server.timeout, lines)
}

func (codexFormat) remote(server remoteServer) (string, error) {
	lines := []string{"url = " + rawjson.Quote(server.url)}
	for _, header := range server.headers {
		key := "env_http_headers." + rawjson.Quote(header.name)
		if header.isBearer {
			key = "bearer_token_env_var"
		}
		lines = append(lines, key+" = "+rawjson.Quote(header.variable.name))
	}
	// Over HTTP, Codex otherwise speaks an earlier revision, in which a server that keeps no sessions cannot ask.
	const feature = `
# This lets the server ask before an irreversible call. If the file already has this table, add the line to it.
[features]
mcp_2026_07_28 = true
`
	return codexTable(server.name, server.timeout, lines) + feature, nil
}

func (codexFormat) variablesAdvice(names string) string { return adviceToExport(names) }

// codexTable returns a server's table: lines, and the limits that keep Codex from cutting a schema or a call short.
func codexTable(name string, timeout time.Duration, lines []string) string {
	// The server's own error says whether a write went out, so it should come first.
	const timeoutMargin = 10 * time.Second
	return fmt.Sprintf("[mcp_servers.%s]\n%s\ntool_timeout_sec = %.0f\ntool_input_schema_max_bytes = %d\n",
		name, strings.Join(lines, "\n"), (timeout + timeoutMargin).Seconds(), schema.MaxBytes)
}
