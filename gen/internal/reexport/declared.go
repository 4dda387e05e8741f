package reexport

import (
	"fmt"
	"go/ast"
	"go/doc"
	"path"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
)

// isDeclared reports whether the generated package has a type of its own by this name, and no alias.
func isDeclared(name string) bool { return name == "Server" || name == "Options" || name == "Tool" }

func (w *writer) constructor() {
	w.printf(`
// New returns the server. The zero Options are safe defaults.
// Serve it with [Server.Handler], [Server.ServeStdio] or [Server.AddTo].
func New(options Options) (*Server, error) {
	server, err := %s(newCatalog(), options.runtime())
	return (*Server)(server), err
}
`, w.inRuntime("New"))
}

func (w *writer) server(t *doc.Type) {
	w.printf("\n")
	w.comment(t.Doc)
	w.printf("type Server %s\n", w.inRuntime("Server"))
	for _, method := range t.Methods {
		w.forward(method, "(s *Server) ", fmt.Sprintf("(*%s)(s).%s", w.inRuntime("Server"), method.Name))
	}
}

func (w *writer) options(t *doc.Type) {
	statements := `for _, tool := range o.Tools {
		converted.Tools = append(converted.Tools, tool.runtime())
	}`
	w.structure(t, "o", "Tools", statements+w.partDefaults("converted"))
}

// partDefaults returns the statements that give the optional parts to the runtime's Options in a variable.
func (w *writer) partDefaults(variable string) string {
	var statements string
	if w.HasScripts {
		script := w.importAs(path.Join(w.runtimeRoot, runtimecopy.Top, "script"), "script")
		statements += "\nif o.Scripts == nil {\n" + variable + ".Scripts = " + script + ".Engine{}\n}"
	}
	if w.HasAWS {
		sigv4 := w.importAs(path.Join(w.runtimeRoot, runtimecopy.Top, "sigv4"), "sigv4")
		statements += "\nif o.AWS.Sign == nil {\n" + variable + ".AWS.Sign = " + sigv4 + ".Sign\n}"
	}
	return statements
}

func (w *writer) tool(t *doc.Type) {
	w.structure(t, "t", "Handler", fmt.Sprintf(`if t.Handler != nil {
		converted.Handler = func(ctx %[1]s.Context, server *%[2]s, request *%[3]s.CallToolRequest) (*%[3]s.CallToolResult, error) {
			return t.Handler(ctx, (*Server)(server), request)
		}
	}`, w.importAs("context", "context"), w.inRuntime("Server"), w.importAs("github.com/modelcontextprotocol/go-sdk/mcp", "mcp")))
}

// structure declares a struct with t's exported fields, and a method that converts it to the runtime's.
// The special field mentions a declared type, so the given statement converts it. The other fields are copied.
func (w *writer) structure(t *doc.Type, receiver, special, statement string) {
	fields := typeSpec(t).Type.(*ast.StructType)
	fields.Incomplete = false // the unexported fields are not hidden here, but absent
	for _, field := range fields.Fields.List {
		if field.Names == nil {
			w.faults = append(w.faults, fmt.Errorf("%s embeds %s; give the field a name", t.Name, w.text(field.Type)))
			continue
		}
		if field.Names[0].Name == special {
			w.translate(field.Type, nil, t.Name+"."+special, "Server", "Tool")
		} else {
			w.translate(field.Type, nil, t.Name+"."+field.Names[0].Name)
		}
	}
	copied := slices.DeleteFunc(fieldNames(fields.Fields), func(name string) bool { return name == special })

	w.printf("\n")
	w.comment(t.Doc)
	w.printf("type %s %s\n\n", t.Name, w.text(fields))
	start := w.body.Len()
	w.printf("func (%s %s) runtime() %[3]s {\nconverted := %[3]s{\n", receiver, t.Name, w.inRuntime(t.Name))
	for _, name := range copied {
		w.printf("%[1]s: %[2]s.%[1]s,\n", name, receiver)
	}
	w.printf("}\n%s\nreturn converted\n}\n", statement)
	w.formatFrom(start)
}
