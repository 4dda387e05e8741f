package cli

import (
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

func TestVariablesThatAreNoMistake(t *testing.T) {
	for _, entry := range strings.Fields(`
		READ_ONLY=1 MAX_MEMORY=1 HEADER=a INBOUND_TOKEN_FILE=a STATE_KEY_FILE=a TOKEN=a TOKEN_FILE=a
		AUTH_LOGIN=a AUTH_LOGIN_FILE=a AUTH_LOGIN_CLIENT_ID=a AUTH_LOGIN_CLIENT_SECRET_FILE=a AUTH_LOGIN_SCOPES=a
		AUTH_LOGIN_TOKEN_URL=a AUTH_LOGIN_REFRESH_TOKEN=a AUTH_LOGIN_REFRESH_TOKEN_FILE=a
		EXCHANGE_CLIENT_ID=a EXCHANGE_CLIENT_SECRET_FILE=a
		SERVICE_HOST=10.0.0.7 SERVICE_PORT=80 SERVICE_PORT_HTTP_ALT=80 PORT=tcp://10.0.0.7:80 PORT_53_UDP=udp://10.0.0.7:53
		PORT_80_TCP_PROTO=tcp PORT_80_TCP_PORT=80 PORT_80_SCTP_ADDR=10.0.0.7 PORT_80_TCP_PORT_START=80
		CACHE_SERVICE_HOST=10.0.0.8 CACHE_PORT=tcp://10.0.0.8:1 NAME=/web/t-mcp 1_NAME=/web/t-mcp_1 ENV_LANG=C
		MCP_TOKEN=a ADMIN_MCP_TOKEN=a UNSET=`) {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv("T_MCP_"+name, value)
	}
	t.Setenv("OTHER_T_MCP_READONLY", "1")
	h.Must(t, NewSettings(runtimeapi.Options{}).checkVariableNames(h.Parse(t, h.Document(document)).Catalog))
}

func TestAMistypedVariableIsRefused(t *testing.T) {
	api := h.NewAPI(t, nil)
	for name, want := range map[string]string{
		"T_MCP_READONLY":            "did you mean T_MCP_READ_ONLY?",
		"T_MCP_READ_ONLY_FILE":      "did you mean T_MCP_READ_ONLY?",
		"T_MCP_AUTH_LOGIN_CLIENTID": "did you mean T_MCP_AUTH_LOGIN_CLIENT_ID?",
		"T_MCP_TOKN":                "did you mean T_MCP_TOKEN?",
		"T_MCP_PORT":                "T_MCP_PORT is not a variable",
		"T_MCP_NAME":                "T_MCP_NAME is not a variable",
		"T_MCP_ZZZZZZ":              "correct it or unset it",
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, "secret")
			h.Contains(t, runLine(t, api, "call t_delete_items", nil), want, "exit 2", "!secret")
		})
	}
	if len(api.Requests()) > 0 {
		t.Error("a call was sent")
	}
}

func TestTheEnvironmentIsNotCheckedWhenItIsNotRead(t *testing.T) {
	t.Setenv("T_MCP_READONLY", "1")
	settings := NewSettings(runtimeapi.Options{Getenv: func(string) string { return "" }})
	h.Must(t, settings.checkVariableNames(h.Parse(t, h.Document(document)).Catalog))
}

func TestAFlagWinsOverItsVariable(t *testing.T) {
	api := h.NewAPI(t, nil)
	t.Setenv("T_MCP_READ_ONLY", "1")
	h.Contains(t, runLine(t, api, "tools", nil), "!t_delete_items", "exit 0")
	h.Contains(t, runLine(t, api, "tools --read-only=false", nil), "t_delete_items")
	t.Setenv("T_MCP_TIMEOUT", "soon")
	h.Contains(t, runLine(t, api, "tools", nil), "T_MCP_TIMEOUT: ", "exit 2")
}
