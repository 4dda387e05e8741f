package reexport

import (
	"bufio"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"io/fs"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/templates"
)

// UserNames returns the top-level names that the user's own files in folder declare in the named package.
// The runtime gains names from one version to the next, and a user's file may have had them first.
func UserNames(folder fs.FS, packageName string) map[string]bool {
	names := map[string]bool{}
	paths, _ := fs.Glob(folder, "[^._]*.go") // the pattern is well formed
	for _, path := range paths {
		file := parseUserFile(folder, path)
		if file == nil || file.Name.Name != packageName {
			continue
		}
		for _, declaration := range file.Decls {
			for _, name := range declaredNames(declaration) {
				names[name.Name] = true
			}
		}
	}
	return names
}

// parseUserFile returns nil for a generated file. The compiler reports a file that
// cannot be read or parsed, so here it gives what could be parsed, if anything.
func parseUserFile(folder fs.FS, path string) *ast.File {
	opened, err := folder.Open(path)
	if err != nil {
		return nil
	}
	defer opened.Close()
	content := bufio.NewReader(opened)
	firstLine, _ := content.ReadString('\n')
	if strings.Contains(firstLine, templates.Marker) {
		return nil
	}
	whole := io.MultiReader(strings.NewReader(firstLine), content)
	file, _ := parser.ParseFile(token.NewFileSet(), path, whole, parser.SkipObjectResolution)
	return file
}

func declaredNames(declaration ast.Decl) []*ast.Ident {
	var names []*ast.Ident
	switch declaration := declaration.(type) {
	case *ast.FuncDecl:
		if declaration.Recv == nil {
			names = append(names, declaration.Name)
		}
	case *ast.GenDecl:
		for _, spec := range declaration.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				names = append(names, spec.Name)
			case *ast.ValueSpec:
				names = append(names, spec.Names...)
			}
		}
	}
	return names
}
