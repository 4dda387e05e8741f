package reexport

import (
	"bytes"
	"go/ast"
	"go/doc"
	"go/format"
	"go/parser"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
)

// lookUp returns an exported type of one of the runtime's packages, or nil.
// To save time, it parses only the files that may declare the type or its methods.
func (w *writer) lookUp(folder, name string) *doc.Type {
	var sources []runtimecopy.File
	var paths string
	for _, source := range w.runtime.Packages[folder].GoFiles {
		if mayDeclare(source.Content, name) {
			sources = append(sources, source)
			paths += source.Path + " "
		}
	}
	if w.parsed[paths] == nil {
		w.parsed[paths] = w.parse(sources)
	}
	for _, t := range w.parsed[paths].Types {
		if t.Name == name {
			return t
		}
	}
	return nil
}

// mayDeclare reports whether formatted Go may hold the declaration of a type, or one of its methods.
func mayDeclare(content []byte, name string) bool {
	if !bytes.Contains(content, []byte(name)) {
		return false
	}
	for line := range bytes.Lines(content) {
		isMethod := bytes.HasPrefix(line, []byte("func ("))
		receiver, _, _ := bytes.Cut(line, []byte(")"))
		if isMethod && bytes.Contains(receiver, []byte(name)) {
			return true
		}
		if rest, isType := bytes.CutPrefix(line, []byte("type ")); isType && (bytes.HasPrefix(rest, []byte(name)) || rest[0] == '(') {
			return true
		}
	}
	return false
}

// parse returns what some files of one package export.
func (w *writer) parse(sources []runtimecopy.File) *doc.Package {
	var files []*ast.File
	for _, source := range sources {
		file, err := parser.ParseFile(w.positions, source.Path, source.Content, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			w.faults = append(w.faults, err)
			continue
		}
		w.files[source.Path] = file
		files = append(files, file)
	}
	parsed, err := doc.NewFromFiles(w.positions, files, "")
	if err != nil {
		w.faults = append(w.faults, err)
		return &doc.Package{}
	}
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
