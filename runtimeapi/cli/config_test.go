package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

// configFor runs config with the rest of a command line, and returns the settings, and the advice or the error.
func configFor(t *testing.T, line string, variables map[string]string) (settings, advice string) {
	t.Helper()
	s := NewSettings(runtimeapi.Options{Getenv: func(name string) string { return variables[name] }})
	h.Must(t, s.Flags.Parse(strings.Fields(line)))
	var stdout, stderr strings.Builder
	if err := s.printConfig(h.Parse(t, h.Document(document)).Catalog, s.Flags.Arg(0), &stdout, &stderr); err != nil {
		fmt.Fprint(&stderr, err)
	}
	return stdout.String(), stderr.String()
}

func TestConfig(t *testing.T) {
	folder := h.Write(t, map[string]string{"token": "a-token"})
	t.Chdir(folder)
	quotedPath := func(prefix, name string) string { return fmt.Sprintf("%q", prefix+filepath.Join(folder, name)) }
	for _, c := range []struct {
		line      string
		variables map[string]string
		want      []string
	}{
		{"claude", nil, []string{`"mcpServers"`, `"T_MCP_AUTH_LOGIN": ""`, "claude_desktop_config.json", "config claude-code"}},
		{"claude-code", nil, []string{`"T_MCP_AUTH_LOGIN": "${T_MCP_AUTH_LOGIN:-}"`, " .mcp.json", "!max-result"}},
		{"cursor", nil, []string{`"${env:T_MCP_AUTH_LOGIN}"`, ".cursor/mcp.json"}},
		{"gemini", nil, []string{`"${T_MCP_AUTH_LOGIN}"`, ".gemini/settings.json", `!"type"`}},
		{"vscode", nil, []string{`"servers"`, `"${input:T_MCP_AUTH_LOGIN}"`, `"id": "T_MCP_AUTH_LOGIN"`, `"password": true`}},
		{"codex", nil, []string{"[mcp_servers.t]", `"T_MCP_READ_ONLY"`, `"T_MCP_AUTH_LOGIN_CLIENT_ID"`, `!"T_MCP_HTTP"`, "--max-result=11000"}},
		{"codex --max-result 30000 --timeout 2m", nil, []string{"--max-result=30000", "!11000", "tool_timeout_sec = 130"}},

		{"vscode", nil, []string{`"${input:T_MCP_BASE_URL}"`, `"password": false`, "names no host"}},
		{"claude --base-url https://example.com", nil, []string{`"--base-url=https://example.com"`, "!T_MCP_BASE_URL"}},
		{"claude --files out --ca-file ca.pem", nil, []string{quotedPath("--files=", "out"), quotedPath("--ca-file=", "ca.pem")}},
		{"claude", map[string]string{"T_MCP_READ_ONLY": "true", "T_MCP_TOOLSETS": "a,b"}, []string{"--read-only=true", "--toolsets=b"}},
		{"claude", map[string]string{"T_MCP_AUTH_LOGIN_FILE": "token"}, []string{quotedPath("", "token"), `!"T_MCP_AUTH_LOGIN"`}},
		{"codex", map[string]string{"T_MCP_AUTH_LOGIN_FILE": "token"}, []string{"env.T_MCP_AUTH_LOGIN_FILE = " + quotedPath("", "token")}},
		{"gemini", map[string]string{"T_MCP_AUTH_LOGIN_CLIENT_ID": "a"}, []string{`"${T_MCP_AUTH_LOGIN_CLIENT_ID}"`}},

		{"claude --http 8080", nil, []string{`"type": "http"`, `"url": "http://127.0.0.1:8080/mcp"`, " .mcp.json", `!"command"`, "!headers"}},
		{"gemini --http [::]:1 --tls-cert a", nil, []string{`"httpUrl": "https://127.0.0.1:1/mcp"`}},
		{"cursor --http :1 --public-url https://example.com/mcp", nil, []string{`"url": "https://example.com/mcp"`}},
		{"vscode --http :1 --inbound-token a", nil, []string{`"Bearer ${input:T_MCP_INBOUND_TOKEN}"`, `"id": "T_MCP_INBOUND_TOKEN"`}},
		{"codex --inbound-token a", map[string]string{"T_MCP_HTTP": ":1"}, []string{`bearer_token_env_var = "T_MCP_INBOUND_TOKEN"`, "11000"}},
		{"codex --http :1 --user-header X-Own", nil, []string{`env_http_headers."X-Own" = "T_API_TOKEN"`, "mcp_2026_07_28 = true"}},

		{"claude-desktop --http :1", nil, []string{"Connectors", "!mcpServers"}},
		{"cursor --http :0", nil, []string{"fixed port", "!mcpServers"}},
		{"cursor --user-header X-Own", nil, []string{"--user-header needs --http", "!mcpServers"}},
		{"cursor --mode quick", nil, []string{"--mode must be", "!mcpServers"}},
	} {
		t.Run(c.line, func(t *testing.T) {
			settings, advice := configFor(t, c.line, c.variables)
			h.Contains(t, settings+advice, c.want...)
			if settings != "" && !strings.HasPrefix(c.line, "codex") && !json.Valid([]byte(settings)) {
				t.Errorf("the settings are not JSON: %s", settings)
			}
		})
	}
}

func TestConfigPrintsNoSecret(t *testing.T) {
	const secret = "a-long-enough-hunter2"
	variables := map[string]string{
		"T_MCP_AUTH_LOGIN": secret, "T_MCP_AUTH_LOGIN_CLIENT_SECRET": secret, "T_MCP_INBOUND_TOKEN": secret,
		"T_MCP_HEADER": "A: " + secret, "T_MCP_STATE_KEY": secret, "T_MCP_BASE_URL": "https://example.com/?key=" + secret,
	}
	command, err := os.Executable()
	h.Must(t, err)
	for _, each := range hosts() {
		onCommandLine := each.name + " --header A:" + secret + " --state-key " + secret + " --base-url https://a:" + secret + "@example.com"
		for _, line := range []string{each.name, onCommandLine} {
			settings, advice := configFor(t, line, variables)
			h.Contains(t, settings+advice, "!"+secret, command, "T_MCP_HEADER", "T_MCP_STATE_KEY", "T_MCP_BASE_URL")
			settings, advice = configFor(t, line+" --http :1", variables)
			h.Contains(t, settings+advice, "!"+secret, "127.0.0.1:1")
		}
	}
}
