package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

const twoAPIs = `package main

//go:generate openapi2mcp generate api.yaml --out shop --package shop
//go:generate openapi2mcp generate api.yaml --out depot --package depot --prefix depot

import (
	"context"
	"fmt"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/app/depot"
	"example.com/app/shop"
)

func main() {
	api := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Print(r.Header.Get("Authorization"), " for ")
		fmt.Fprint(w, "orders")
	})
	a, _ := shop.New(shop.Options{APIHandler: api})
	b, _ := depot.New(depot.Options{APIHandler: api})
	server := mcp.NewServer(&mcp.Implementation{Name: "both"}, nil)
	a.AddTo(server)
	b.AddTo(server)
	near, far := mcp.NewInMemoryTransports()
	server.Connect(context.Background(), far, nil)
	client, _ := mcp.NewClient(&mcp.Implementation{Name: "client"}, nil).Connect(context.Background(), near, nil)
	for _, name := range []string{"shop_list_orders", "depot_list_orders"} {
		result, _ := client.CallTool(context.Background(), &mcp.CallToolParams{Name: name})
		fmt.Println(name, result.Content[0].(*mcp.TextContent).Text)
	}
}
`

// goGet runs a line that starts with go get. It uses the module cache alone if that is enough, as the go command would
// otherwise wait for seconds while it asks the proxy whether each folder of each package is a module.
func goGet(t *testing.T, line string) {
	t.Helper()
	offline := exec.CommandContext(t.Context(), "go", strings.Fields(line)[1:]...)
	offline.Env = append(os.Environ(), "GOPROXY=off")
	if offline.Run() != nil {
		shell(t, line)
	}
}

func TestTwoPackagesInsideAModule(t *testing.T) {
	install(t)
	const goMod = "module example.com/app\n\ngo 1.25\n"
	workspace(t, map[string]string{"go.mod": goMod, "main.go": twoAPIs, "api.yaml": before})
	remedy := regexp.MustCompile(`go get .*`).FindString(shell(t, "go generate main.go"))
	if snapshot(t, ".")["go.mod"] != goMod || remedy == "" {
		t.Fatal("go.mod was edited, or no remedy was printed")
	}
	goGet(t, remedy)
	t.Setenv("SHOP_MCP_TOKEN", "one")
	t.Setenv("DEPOT_MCP_TOKEN", "two")
	h.Contains(t, shell(t, "go run ."), `Bearer one for shop_list_orders {"status":200,"data":"orders"}`,
		`Bearer two for depot_list_orders {"status":200,"data":"orders"}`)

	write(t, "api.yaml", after) // which drops a toolset, and so a file that go generate has already listed
	h.Contains(t, shell(t, "go generate ./..."), "!go get", "Emptied 1 old files")
	shell(t, "go vet ./...")
	shell(t, "go generate ./...")
	if _, err := os.Stat("shop/stock_tools.go"); err == nil {
		t.Error("a file that is no longer needed is still there")
	}
}
