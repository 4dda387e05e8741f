package module

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/shellword"
)

// Origin is where a module can get the runtime that it imports.
type Origin struct {
	// Version is one that the go command can download, or "" if the generator was built from a clone.
	Version string
	// Clone is the folder of that clone, if it is known.
	Clone string
}

// ImportingGoMod returns the go.mod of an own module that imports the runtime. ImportRemedy adds its requirements.
func (m *Module) ImportingGoMod() ([]byte, error) {
	if m.file != nil {
		err := m.file.AddModuleStmt(m.ImportPath)
		return modfile.Format(m.file.Syntax), err
	}
	tidy, err := tidyGoMod(nil, m.ImportPath)
	if err != nil {
		return nil, err
	}
	return []byte(ownMarker + "\n\nmodule " + modfile.AutoQuote(m.ImportPath) + "\n\ngo " + tidy.Go.Version + "\n"), nil
}

// ImportRemedy is Remedy for an output that imports the runtime.
func (m *Module) ImportRemedy(parts, imports []string, origin Origin) (string, error) {
	if m.holdsRuntime() {
		return "", nil
	}
	required, err := tidyGoMod(parts, m.ImportPath)
	if err != nil {
		return "", err
	}
	folder := ""
	if m.Own { // the person is not in it
		folder = " -C " + shellword.Quote(m.Root)
	}
	lacksProvider := func(imported string) bool {
		needed := provider(required, imported)
		return needed != nil && m.lacks(needed)
	}
	var commands []string
	runtime := &modfile.Require{}
	runtime.Mod.Path = runtimecopy.Module
	runtime.Mod.Version = origin.Version
	switch {
	case m.file != nil && !m.lacks(runtime):
	case origin.Version != "":
		commands = append(commands, "go get"+folder+" "+runtime.Mod.String())
	default:
		// go get would ask the proxy for the module, despite the replacement.
		replacement := shellword.Quote(runtimecopy.Module + "=" + cmp.Or(origin.Clone, "/path/to/your/clone"))
		commands = append(commands, "go mod edit"+folder+" -replace "+replacement+" -require "+runtimecopy.Module+"@v0.0.0")
	}
	if commands != nil || slices.ContainsFunc(imports, lacksProvider) {
		commands = append(commands, "go mod tidy"+folder)
	}
	if !m.Own {
		commands = m.withVendoring(commands, append(slices.Clip(imports), runtimecopy.Module+"/"+runtimecopy.Top))
	}
	return strings.Join(commands, " && "), nil
}

// holdsRuntime reports whether the runtime's module is this one, or is in its workspace.
func (m *Module) holdsRuntime() bool {
	if m.Own {
		return false
	}
	if m.file.Module.Mod.Path == runtimecopy.Module {
		return true
	}
	if !m.InWorkspace() {
		return false
	}
	// The go command reports a file that cannot be read, so here that only counts as no.
	root := above(m.Root, "go.work")
	content, _ := os.ReadFile(filepath.Join(root, "go.work"))
	workspace, err := modfile.ParseWork("go.work", content, nil)
	return err == nil && slices.ContainsFunc(workspace.Use, func(use *modfile.Use) bool {
		folder := use.Path
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(root, folder)
		}
		goMod, _ := os.ReadFile(filepath.Join(folder, "go.mod"))
		return modfile.ModulePath(goMod) == runtimecopy.Module
	})
}
