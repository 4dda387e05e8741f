package reexport

import (
	"go/ast"
	"go/doc"
	"go/format"
	"go/parser"
	"strings"
)

// parse returns what a package of the runtime exports.
func (w *writer) parse(folder string) *doc.Package {
	if parsed := w.packages[folder]; parsed != nil {
		return parsed
	}
	var files []*ast.File
	for _, source := range w.runtime.Packages[folder].GoFiles {
		file, err := parser.ParseFile(w.positions, source.Path, source.Content, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			w.faults = append(w.faults, err)
			continue
		}
		w.files[source.Path] = file
		files = append(files, file)
	}
	parsed, err := doc.NewFromFiles(w.positions, files, folder)
	if err != nil {
		w.faults = append(w.faults, err)
		parsed = &doc.Package{}
	}
	w.packages[folder] = parsed
	return parsed
}

// typeSpec returns t's declaration. Package doc gives each type of a group a declaration of its own.
func typeSpec(t *doc.Type) *ast.TypeSpec { return t.Decl.Specs[0].(*ast.TypeSpec) }

// text returns a node as Go, with the comments of its fields.
func (w *writer) text(node ast.Node) string {
	var text strings.Builder
	if err := format.Node(&text, w.positions, node); err != nil {
		w.faults = append(w.faults, err)
	}
	return text.String()
}
