package main

import (
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

// shell runs a command line with no quoting, and returns what it printed.
func shell(t *testing.T, line string) string {
	t.Helper()
	words := strings.Fields(line)
	said, err := exec.CommandContext(t.Context(), words[0], words[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, said)
	}
	return string(said)
}

// install builds the command onto the PATH.
func install(t *testing.T) {
	t.Helper()
	t.Setenv("GOBIN", t.TempDir())
	t.Setenv("PATH", os.Getenv("GOBIN")+string(os.PathListSeparator)+os.Getenv("PATH"))
	shell(t, "go install .")
}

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
	api := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("Authorization")) })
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

func TestTwoPackagesInsideAModule(t *testing.T) {
	install(t)
	const goMod = "module example.com/app\n\ngo 1.25\n"
	workspace(t, map[string]string{"go.mod": goMod, "main.go": twoAPIs, "api.yaml": before})
	remedy := regexp.MustCompile(`go get .*`).FindString(shell(t, "go generate main.go"))
	if snapshot(t, ".")["go.mod"] != goMod || remedy == "" {
		t.Fatal("go.mod was edited, or no remedy was printed")
	}
	shell(t, remedy)
	t.Setenv("SHOP_MCP_TOKEN", "one")
	t.Setenv("DEPOT_MCP_TOKEN", "two")
	h.Contains(t, shell(t, "go run ."), `shop_list_orders {"status":200,"data":"Bearer one"}`,
		`depot_list_orders {"status":200,"data":"Bearer two"}`)

	write(t, "api.yaml", after) // which drops a toolset, and so a file that go generate has already listed
	h.Contains(t, shell(t, "go generate ./..."), "!go get", "Emptied 1 old files")
	shell(t, "go vet ./...")
	shell(t, "go generate ./...")
	if _, err := os.Stat("shop/stock_tools.go"); err == nil {
		t.Error("a file that is no longer needed is still there")
	}
}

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

func TestKilledAtRandomMoments(t *testing.T) {
	install(t)
	workspace(t, nil)
	// Another module path changes every file, so that most of a run is spent writing.
	lines := []string{"generate before.yaml --module example.com/a --out ", "generate after.yaml --module example.com/b --out "}
	began := time.Now()
	shell(t, "openapi2mcp "+lines[0]+"fresh")
	whole := time.Since(began)
	want := snapshot(t, "fresh")
	command(t, 0, lines[0]+"out")
	write(t, "out/mine.go", extension)
	maps.Copy(want, map[string]string{"mine.go": extension})

	r := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		killed := exec.Command("openapi2mcp", strings.Fields(lines[1]+"out")...)
		h.Must(t, killed.Start())
		time.Sleep(time.Duration(r.Int64N(int64(2 * whole))))
		_ = killed.Process.Kill() // it may have finished
		_ = killed.Wait()
		command(t, 0, lines[0]+"out")
		if diff := cmp.Diff(want, snapshot(t, "out")); diff != "" {
			t.Fatal(diff)
		}
	}
}
