package module

import (
	"path/filepath"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestImportRemedy(t *testing.T) {
	const (
		runtime  = runtimecopy.Module
		app      = "module app\n"
		requires = app + "require " + runtime + " v1.0.0\n"
	)
	for name, c := range map[string]struct {
		files  map[string]string
		origin Origin
		want   string
	}{
		"a clone": {
			map[string]string{"go.mod": app},
			Origin{Clone: "/my clone"},
			"go mod edit -replace '" + runtime + "=/my clone' -require " + runtime + "@v0.0.0 && go mod tidy",
		},
		"an older version": {map[string]string{"go.mod": requires}, Origin{Version: "v1.1.0"}, "go get " + runtime + "@v1.1.0 && go mod tidy"},
		"already required": {map[string]string{"go.mod": requires}, Origin{}, ""},
		"not vendored":     {map[string]string{"go.mod": requires, "vendor/modules.txt": ""}, Origin{}, "go mod vendor"},
		"in the workspace": {map[string]string{"go.mod": app, "go.work": "use .\nuse ./c\n", "c/go.mod": "module " + runtime}, Origin{}, ""},
	} {
		m, err := Locate(filepath.Join(h.Write(t, c.files), "out"), "", "")
		h.Must(t, err)
		got, err := m.ImportRemedy(nil, nil, c.origin)
		h.Must(t, err)
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
