package openapi2mcp_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func isInternal(importPath string) bool { return strings.Contains(importPath+"/", "/internal/") }

func TestFewPackagesAreImportable(t *testing.T) {
	listed, err := exec.CommandContext(t.Context(),
		"go", "list", "-e", "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./...").Output()
	h.Must(t, err)
	importable := slices.DeleteFunc(strings.Fields(string(listed)), isInternal)
	if len(importable) > 12 || !slices.Contains(importable, "github.com/openapi2mcp/openapi2mcp/gen") {
		t.Errorf("%d packages can be imported, and the limit is 12:\n%s", len(importable), strings.Join(importable, "\n"))
	}
}

func TestNoInternalTypeIsExported(t *testing.T) {
	for _, pattern := range []string{"*.go", "gen/*.go", "templates/*.go"} {
		names, err := filepath.Glob(pattern)
		h.Must(t, err)
		for _, name := range names {
			if !strings.HasSuffix(name, "_test.go") {
				checkExports(t, name)
			}
		}
	}
}

func checkExports(t *testing.T, name string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
	h.Must(t, err)
	internal := map[string]bool{}
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		internal[path.Base(importPath)] = isInternal(importPath)
	}
	ast.FileExports(file)
	ast.Inspect(file, func(node ast.Node) bool {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if qualifier, ok := selector.X.(*ast.Ident); ok && internal[qualifier.Name] {
				t.Errorf("%s exports %s.%s", name, qualifier.Name, selector.Sel.Name)
			}
		}
		_, isBody := node.(*ast.BlockStmt)
		return !isBody
	})
}
