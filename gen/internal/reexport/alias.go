package reexport

import (
	"go/ast"
	"go/doc"
	"go/token"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
)

// alias writes an alias whose comment holds the type's definition, constants and methods.
func (w *writer) alias(t *doc.Type) {
	if w.UserNames[t.Name] {
		return
	}
	w.printf("\n")
	w.comment(strings.TrimLeft(t.Doc+"\nIts definition is:\n\n", "\n"))
	for line := range strings.Lines(w.definition(t)) {
		w.comment("\t" + line)
	}

	parameters := typeSpec(t).TypeParams
	declaration := t.Name
	if parameters != nil {
		// The printer has no form for type parameters alone, so they are cut from a function type.
		generic := &ast.FuncType{TypeParams: parameters, Params: &ast.FieldList{}}
		w.translate(generic, parameters, t.Name)
		declaration += strings.TrimSuffix(strings.TrimPrefix(w.text(generic), "func"), "()")
	}
	w.printf("type %s = %s%s\n", declaration, w.inRuntime(t.Name), typeArguments(parameters))
}

// definition returns the exported parts of the type that t stands for, under t's name.
func (w *writer) definition(t *doc.Type) string {
	origin := w.origin(t)
	spec := *typeSpec(origin)
	spec.Name = &ast.Ident{Name: t.Name, NamePos: spec.Name.Pos()}
	spec.Doc = nil

	var text strings.Builder
	write := func(comment string, declaration ast.Decl) {
		for line := range strings.Lines(comment) {
			text.WriteString("// " + line)
		}
		text.WriteString(strings.TrimSpace(w.text(declaration)) + "\n\n")
	}
	comment := origin.Doc
	if comment == t.Doc {
		comment = ""
	}
	write(comment, &ast.GenDecl{Tok: token.TYPE, TokPos: spec.Pos(), Specs: []ast.Spec{&spec}})
	for _, constants := range origin.Consts {
		write(constants.Doc, constants.Decl)
	}
	for _, method := range origin.Methods {
		rename(method.Decl.Recv, origin.Name, t.Name)
		write(method.Doc, method.Decl)
	}
	return strings.TrimSpace(text.String())
}

func rename(node ast.Node, from, to string) {
	for node := range ast.Preorder(node) {
		if name, ok := node.(*ast.Ident); ok && name.Name == from {
			name.Name = to
		}
	}
}

// origin follows aliases through the runtime's packages, and returns the last type that it reaches.
func (w *writer) origin(t *doc.Type) *doc.Type {
	importPath, name := w.aliased(t)
	folder, inRuntime := strings.CutPrefix(importPath, runtimecopy.Module+"/")
	if !inRuntime {
		return t
	}
	if target := w.lookUp(folder, name); target != nil {
		return w.origin(target)
	}
	return t
}

// aliased returns the package and name of the type that t is an alias of, or nothing if it is no alias into another package.
func (w *writer) aliased(t *doc.Type) (importPath, name string) {
	spec := typeSpec(t)
	selector, ok := spec.Type.(*ast.SelectorExpr)
	if !ok || !spec.Assign.IsValid() {
		return "", ""
	}
	return w.importPath(selector), selector.Sel.Name
}
