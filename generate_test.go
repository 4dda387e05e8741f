package openapi2mcp

import (
	"path/filepath"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/gen"
)

func TestListedByGoGenerate(t *testing.T) {
	current := t.TempDir()
	t.Chdir(current)
	below := filepath.Join(current, "out")
	for name, c := range map[string]struct {
		goFile string
		module gen.Module
		want   bool
	}{
		"run by hand":             {"", gen.Module{Root: current}, false},
		"the user's module":       {"a.go", gen.Module{Root: current}, true},
		"another module":          {"a.go", gen.Module{Root: below, Own: true}, false},
		"a module of a workspace": {"a.go", gen.Module{Root: below, Own: true, InWorkspace: true}, true},
		"from within the output":  {"a.go", gen.Module{Root: current, Own: true}, true},
	} {
		t.Setenv("GOFILE", c.goFile)
		if got := listedByGoGenerate(c.module); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
