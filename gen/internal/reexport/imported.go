package reexport

import (
	"go/doc"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
)

// ImportingFile returns the server.go of a package that imports the runtime. Every name but New is a bare alias,
// so such packages share their types, and code that was written for a copy still compiles.
func ImportingFile(runtime *runtimecopy.Copy, target Target) ([]byte, error) {
	w := newWriter(runtime, target, runtimecopy.Module)
	top := w.parse(runtime.Packages[runtimecopy.Top].GoFiles)
	w.printf(`
// New returns the server. The zero Options are safe defaults.
// Serve it with its method Handler, ServeStdio or AddTo.
func New(options Options) (*Server, error) {
	return %s(newCatalog(), withOptionalParts(options))
}

func withOptionalParts(o Options) Options {%s
	return o
}
`, w.inRuntime("New"), w.partDefaults("o"))

	var types []string
	constants := top.Consts
	variables := top.Vars
	for _, t := range top.Types {
		types = append(types, t.Name)
		constants = append(constants, t.Consts...)
		variables = append(variables, t.Vars...)
	}
	w.bareAliases("type", types)
	w.bareAliases("const", valueNames(constants))
	w.bareAliases("var", valueNames(variables))
	w.formatFrom(0)
	return w.file()
}

func (w *writer) bareAliases(keyword string, names []string) {
	names = slices.DeleteFunc(names, func(name string) bool { return w.UserNames[name] })
	if len(names) == 0 {
		return
	}
	w.printf("\n// These are the same as in package runtimeapi, which documents them.\n%s (\n", keyword)
	for _, name := range names {
		w.printf("%s = %s\n", name, w.inRuntime(name))
	}
	w.printf(")\n")
}

func valueNames(groups []*doc.Value) []string {
	var names []string
	for _, group := range groups {
		names = append(names, group.Names...)
	}
	return names
}
