package console_test

import (
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp"
	"github.com/openapi2mcp/openapi2mcp/gen"
	"github.com/openapi2mcp/openapi2mcp/internal/console"
	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestSummary(t *testing.T) {
	parsed := h.Parse(t, h.Operation("GET /a", "summary: A"))
	for name, c := range map[string]struct {
		files   map[string]string
		options openapi2mcp.Options
		says    []string
	}{
		"a main": {
			nil, openapi2mcp.Options{Output: gen.Options{Out: "a|b"}},
			[]string{"1 tool (1 read, 0 write, 0 irreversible)", "Left out: nothing", "  go build -C 'a|b' -o t-mcp", "T_MCP_BASE_URL", "!search"},
		},
		"built":     {nil, openapi2mcp.Options{Output: gen.Options{Out: "."}, Build: true}, []string{"!go build", "./t-mcp config"}},
		"checked":   {nil, openapi2mcp.Options{Output: gen.Options{Out: "o"}, Check: true}, []string{"o is up to date", "!Next"}},
		"workspace": {map[string]string{"go.work": ""}, openapi2mcp.Options{Output: gen.Options{Out: "o"}}, []string{"GOWORK=off go build"}},
		"a module in a workspace": {
			map[string]string{"go.work": "", "go.mod": "module app"}, openapi2mcp.Options{Output: gen.Options{Out: "o"}},
			[]string{"go get ", "pflag", "!GOWORK"},
		},
		"a package": {
			map[string]string{"go.mod": "module app"}, openapi2mcp.Options{Output: gen.Options{Out: "o", Package: "p"}},
			[]string{"go get ", "!pflag", `import "app/o", and call p.New`, "!go build"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(h.Write(t, c.files))
			output, err := gen.Generate(parsed.Catalog, c.options.Output)
			h.Must(t, err)
			var said strings.Builder
			console.Summary(&said, c.options, &openapi2mcp.Report{Parsed: parsed, Output: output, Plan: &gen.Plan{}})
			h.Contains(t, said.String(), c.says...)
		})
	}
}
