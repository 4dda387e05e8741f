package cli

import (
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestListingToolsDoesNotSayThatCredentialsAreSent(t *testing.T) {
	t.Setenv("T_MCP_TOKEN", "a-long-token")
	api := h.NewAPI(t, nil)
	h.Contains(t, runLine(t, api, "tools", nil), "t_list_items", "!credentials go to")
	h.Contains(t, runLine(t, api, "call t_list_items", nil), "credentials go to")
}
