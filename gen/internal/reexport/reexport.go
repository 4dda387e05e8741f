// Package reexport writes a generated package's server.go, which makes the runtime's top package usable outside internal/.
//
// Most names become aliases. As go doc shows nothing of an alias but its comment, the comment holds the definition.
// Server is declared, so that go doc finds its methods, and so are Tool and Options, through which a user's code gets a Server.
package reexport

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/doc"
	"go/format"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
	"github.com/openapi2mcp/openapi2mcp/templates"
)

// Target is the generated package.
type Target struct {
	Name       string
	ImportPath string
	// UserNames are the top-level names in the user's own files. The file declares none of them again.
	UserNames map[string]bool
	// HasScripts makes the copy's script engine the default of Options.Scripts.
	HasScripts bool
	// HasAWS makes the copy's signer the default of Options.AWS.Sign.
	HasAWS bool
}

// writer composes one file.
type writer struct {
	Target
	runtime     *runtimecopy.Copy
	runtimeRoot string // the import path below which the runtime is
	positions   *token.FileSet
	parsed      map[string]*doc.Package // by the paths of their files
	files       map[string]*ast.File    // by path, once parsed
	imports     map[string]string       // the local name of each import path
	body        bytes.Buffer
	faults      []error
}

func newWriter(runtime *runtimecopy.Copy, target Target, runtimeRoot string) *writer {
	return &writer{
		Target:      target,
		runtime:     runtime,
		runtimeRoot: runtimeRoot,
		positions:   token.NewFileSet(),
		parsed:      map[string]*doc.Package{},
		files:       map[string]*ast.File{},
		imports:     map[string]string{},
	}
}

// File returns server.go. It fails if the runtime exports something that the generated package cannot name.
func File(runtime *runtimecopy.Copy, target Target) ([]byte, error) {
	w := newWriter(runtime, target, path.Join(target.ImportPath, runtimecopy.Folder))
	top := w.parse(runtime.Packages[runtimecopy.Top].GoFiles)
	w.constructor()
	w.values(slices.Concat(top.Consts, top.Vars))
	w.functions(top.Funcs)
	for _, t := range top.Types {
		switch t.Name {
		case "Server":
			w.server(t)
		case "Options":
			w.options(t)
		case "Tool":
			w.tool(t)
		default:
			w.alias(t)
		}
		w.values(slices.Concat(t.Consts, t.Vars))
		w.functions(t.Funcs)
	}
	return w.file()
}

// file returns what has been written, after its header and imports.
func (w *writer) file() ([]byte, error) {
	if err := errors.Join(w.faults...); err != nil {
		return nil, fmt.Errorf("re-exporting the runtime: %w", err)
	}

	header := "// " + templates.Marker + "\n\n"
	if w.Name != "main" {
		header += "// Package " + w.Name + " is an MCP server for an API. Start with [New]; the README lists the tools.\n"
	}
	// The pieces are written as gofmt would leave them. Formatting the whole file would add a tenth to a small run.
	return fmt.Appendf(nil, "%spackage %s\n\n%s%s", header, w.Name, w.importBlock(), &w.body), nil
}

func (w *writer) printf(format string, operands ...any) { fmt.Fprintf(&w.body, format, operands...) }

// formatFrom formats the declaration that has been written since the offset start.
func (w *writer) formatFrom(start int) {
	formatted, err := format.Source(w.body.Bytes()[start:])
	if err != nil {
		w.faults = append(w.faults, err)
	}
	w.body.Truncate(start)
	w.body.Write(formatted)
}

// comment writes text, whose lines may be indented, as a comment.
func (w *writer) comment(text string) {
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(line, "\t") {
			line = " " + line
		}
		w.printf("//%s\n", strings.TrimRight(line, " \t\n"))
	}
}

// inRuntime returns the expression for a name of the runtime's top package.
func (w *writer) inRuntime(name string) string {
	return w.importAs(path.Join(w.runtimeRoot, runtimecopy.Top), "runtimeapi") + "." + name
}

// values writes constants and variables in their groups, and with their types, so that go doc lists them with the type.
func (w *writer) values(groups []*doc.Value) {
	for _, group := range groups {
		var specs []*ast.ValueSpec
		for _, spec := range group.Decl.Specs {
			if spec := spec.(*ast.ValueSpec); slices.ContainsFunc(spec.Names, w.isReexported) {
				specs = append(specs, spec)
			}
		}
		if specs == nil {
			continue
		}
		w.printf("\n")
		w.comment(group.Doc)
		start := w.body.Len()
		w.printf("%s (\n", group.Decl.Tok)
		for _, spec := range specs {
			w.value(spec)
		}
		w.printf(")\n")
		w.formatFrom(start)
	}
}

func (w *writer) isReexported(name *ast.Ident) bool {
	return name.IsExported() && !w.UserNames[name.Name]
}

func (w *writer) value(spec *ast.ValueSpec) {
	typeName := ""
	if name, ok := spec.Type.(*ast.Ident); ok && w.isReexported(name) {
		typeName = name.Name
	}
	w.comment(spec.Doc.Text() + spec.Comment.Text())
	for i, name := range spec.Names {
		if !w.isReexported(name) {
			continue
		}
		w.printf("%s %s = %s", name.Name, typeName, w.inRuntime(name.Name))
		if i < len(spec.Values) {
			if literal, ok := spec.Values[i].(*ast.BasicLit); ok && !strings.Contains(literal.Value, "\n") {
				w.printf(" // %s", literal.Value)
			}
		}
		w.printf("\n")
	}
}

func (w *writer) functions(functions []*doc.Func) {
	for _, f := range functions {
		if f.Name != "New" && !w.UserNames[f.Name] {
			w.forward(f, "", w.inRuntime(f.Name))
		}
	}
}

// forward writes a function or method that has f's comment and signature, and only calls callee.
// receiver is empty, or ends with a space.
func (w *writer) forward(f *doc.Func, receiver, callee string) {
	signature := f.Decl.Type
	w.translate(signature, signature.TypeParams, f.Name)
	var arguments []string
	for _, parameter := range signature.Params.List {
		if parameter.Names == nil {
			parameter.Names = []*ast.Ident{{Name: "_", NamePos: parameter.Pos()}}
		}
		for _, name := range parameter.Names {
			if name.Name == "_" {
				name.Name = fmt.Sprint("argument", len(arguments)+1)
			}
			arguments = append(arguments, name.Name)
		}
		if _, variadic := parameter.Type.(*ast.Ellipsis); variadic {
			arguments[len(arguments)-1] += "..."
		}
	}
	call := fmt.Sprintf("%s%s(%s)", callee, typeArguments(signature.TypeParams), strings.Join(arguments, ", "))
	if signature.Results != nil {
		call = "return " + call
	}
	w.printf("\n")
	w.comment(f.Doc)
	w.printf("func %s%s%s {\n\t%s\n}\n", receiver, f.Name, strings.TrimPrefix(w.text(signature), "func"), call)
}

// typeArguments returns "[K, V]" for the type parameters K and V, and "" for none.
func typeArguments(parameters *ast.FieldList) string {
	if parameters == nil {
		return ""
	}
	return "[" + strings.Join(fieldNames(parameters), ", ") + "]"
}

func fieldNames(fields *ast.FieldList) []string {
	if fields == nil {
		return nil
	}
	var names []string
	for _, field := range fields.List {
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	return names
}
