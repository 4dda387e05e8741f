package main

import (
	"path/filepath"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

const extension = `package main

import "context"

func init() {
	options.Middleware = []Middleware{func(next Handler) Handler {
		return func(ctx context.Context, call *Call) (*Result, error) {
			call.Request.Header.Set("X-Effect", string(call.Operation.Effect))
			return next(ctx, call)
		}
	}}
}
`

func TestAGeneratedServersCommands(t *testing.T) {
	workspace(t, nil)
	command(t, 0, "generate after.yaml --out out")
	write(t, "out/mine.go", extension)
	command(t, 0, "generate after.yaml --out out --build")
	shell(t, "go mod tidy -C out -diff")

	api := h.NewAPI(t, nil)
	server := filepath.Join("out", "shop-mcp")
	t.Setenv("SHOP_MCP_BASE_URL", api.URL)
	t.Setenv("SHOP_MCP_TOKEN", "a-secret-token")
	h.Contains(t, shell(t, server+" tools --toolsets users"), "shop_list_users  read", "!orders")
	h.Contains(t, shell(t, server+` call shop_list_orders {"shop":1} --dry-run`), "GET "+api.URL+"/orders?shop=1",
		"X-Effect: read", "!a-secret-token")
	h.Contains(t, shell(t, server+` call shop_list_orders {"shop":2}`), `{"status":200,"data":{}}`)
	if got := api.Requests(); len(got) != 1 || got[0].RequestURI != "/orders?shop=2" {
		t.Errorf("the API got %v", got)
	}
	write(t, "list.js", `await call("shop_list_users"); return 6 * 7`)
	h.Contains(t, shell(t, server+" run list.js"), `{"data":42}`)
	for client, section := range map[string]string{"claude": `"mcpServers"`, "cursor": `"mcpServers"`, "vscode": `"servers"`, "codex": "[mcp_servers.shop]"} {
		h.Contains(t, shell(t, server+" config "+client+" --read-only"), section, "shop-mcp", "--read-only", "SHOP_MCP_TOKEN",
			"!a-secret-token")
	}
}
