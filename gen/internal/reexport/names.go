package reexport

import (
	"fmt"
	"go/ast"
	"go/doc"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
)

// translate rewrites the names in a type of the runtime's top package so that they mean the same in the generated package.
// A declared type is not the runtime's, so it is a fault unless the caller converts it. owner names the type in faults.
func (w *writer) translate(node ast.Node, typeParameters *ast.FieldList, owner string, converted ...string) {
	unchanged := slices.Concat(fieldNames(typeParameters), converted)
	ast.Inspect(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field: // its names are no types
			w.translate(node.Type, typeParameters, owner, converted...)
			return false
		case *ast.SelectorExpr:
			w.translateImported(node, owner)
			return false
		case *ast.Ident:
			if !doc.IsPredeclared(node.Name) && !slices.Contains(unchanged, node.Name) {
				w.translateLocal(node, owner)
			}
		}
		return true
	})
}

func (w *writer) translateLocal(name *ast.Ident, owner string) {
	switch {
	case !name.IsExported():
		w.faults = append(w.faults, fmt.Errorf("%s mentions %s, which is not exported", owner, name.Name))
	case isDeclared(name.Name):
		w.faults = append(w.faults, fmt.Errorf("%s mentions %s, which gen/internal/reexport does not convert there", owner, name.Name))
	case w.UserNames[name.Name]:
		name.Name = w.inRuntime(name.Name)
	}
}

func (w *writer) translateImported(selector *ast.SelectorExpr, owner string) {
	qualifier := selector.X.(*ast.Ident)
	importPath := w.importPath(selector)
	if folder, inRuntime := strings.CutPrefix(importPath, runtimecopy.Module+"/"); inRuntime {
		if slices.Contains(strings.Split(folder, "/"), "internal") {
			w.faults = append(w.faults, fmt.Errorf(
				"%s mentions %s, which is internal; give it an alias in the runtime's top package, and write that",
				owner,
				w.text(selector),
			))
		}
		importPath = path.Join(w.runtimeRoot, folder)
	}
	qualifier.Name = w.importAs(importPath, qualifier.Name)
}

// importPath returns the package that a selector such as http.Client is from.
func (w *writer) importPath(selector *ast.SelectorExpr) string {
	qualifier := selector.X.(*ast.Ident).Name
	for _, spec := range w.files[w.positions.File(selector.Pos()).Name()].Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		name := defaultName(importPath)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if name == qualifier {
			return importPath
		}
	}
	w.faults = append(w.faults, fmt.Errorf("no import is plainly that of %s; name the import", w.text(selector)))
	return ""
}

// defaultName returns the last element of an import path, before any major version.
func defaultName(importPath string) string {
	if _, err := strconv.Atoi(strings.TrimPrefix(path.Base(importPath), "v")); err == nil {
		importPath = path.Dir(importPath)
	}
	return path.Base(importPath)
}

// importAs imports a package and returns its name here. That is the preferred one, unless the user or another import has it.
func (w *writer) importAs(importPath, preferred string) string {
	if name, imported := w.imports[importPath]; imported {
		return name
	}
	name := preferred
	for n := 2; w.UserNames[name] || slices.Contains(slices.Collect(maps.Values(w.imports)), name); n++ {
		name = preferred + strconv.Itoa(n)
	}
	w.imports[importPath] = name
	return name
}

func (w *writer) importBlock() string {
	var standard, others string
	for _, importPath := range slices.Sorted(maps.Keys(w.imports)) {
		line := strconv.Quote(importPath) + "\n"
		if name := w.imports[importPath]; name != path.Base(importPath) {
			line = name + " " + line
		}
		if runtimecopy.IsStandard(importPath) && !strings.HasPrefix(importPath, w.ImportPath+"/") {
			standard += "\t" + line
		} else {
			others += "\t" + line
		}
	}
	if standard != "" {
		standard += "\n"
	}
	return "import (\n" + standard + others + ")\n"
}
