package main

import (
	"regexp"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

const oneMiddleware = `package main

import (
	"context"
	"fmt"
	"net/http"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi"

	"example.com/app/depot"
	"example.com/app/shop"
)

func announce(next runtimeapi.Handler) runtimeapi.Handler {
	return func(ctx context.Context, call *shop.Call) (*depot.Result, error) {
		fmt.Println("calling", call.Operation.Name)
		return next(ctx, call)
	}
}

func main() {
	options := runtimeapi.Options{APIHandler: http.NotFoundHandler(), Middleware: []runtimeapi.Middleware{announce}}
	a, _ := shop.New(options)
	b, _ := depot.New(options)
	a.Do(context.Background(), shop.ToolListOrders, nil)
	b.Do(context.Background(), depot.ToolListStock, nil)
	fmt.Println(a.Instructions())
}
`

// followRemedy runs the commands that generate has printed.
func followRemedy(t *testing.T, said string) {
	t.Helper()
	remedy := regexp.MustCompile(`go mod edit .*`).FindString(said)
	if remedy == "" {
		t.Fatalf("there is no remedy in:\n%s", said)
	}
	for line := range strings.SplitSeq(remedy, " && ") {
		shell(t, line)
	}
}

func TestImportingPackagesShareTheirTypes(t *testing.T) {
	workspace(t, map[string]string{"go.mod": "module example.com/app\n\ngo 1.25\n", "main.go": oneMiddleware})
	const shop = "generate before.yaml --runtime import --out shop --package shop"
	command(t, 0, shop)
	followRemedy(t, command(t, 0, "generate before.yaml --runtime import --out depot --package depot --prefix depot"))
	h.Contains(t, shell(t, "go run ."), "calling shop_list_orders", "calling depot_list_stock", "These tools call Shop.")
	h.Contains(t, command(t, 0, shop), "!go mod")
	h.Contains(t, command(t, 0, shop+" --with scripts"), "go mod tidy", "!go mod edit")
}

func TestAnImportingMainOfItsOwn(t *testing.T) {
	workspace(t, nil)
	const line = "generate before.yaml --runtime import --out out"
	said := command(t, 0, line)
	write(t, "out/mine.go", extension)
	followRemedy(t, said)
	command(t, 0, line+" --check")
	if files := snapshot(t, "out"); len(files) > 8 {
		t.Errorf("there are %d files", len(files))
	}
	command(t, 0, line+" --build")
	h.Contains(t, shell(t, "out/shop-mcp call shop_list_orders --dry-run --base-url "+h.NewAPI(t, nil).URL), "X-Effect: read")
}
