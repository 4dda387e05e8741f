package gen

import (
	"os"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/folder"
	"github.com/openapi2mcp/openapi2mcp/gen/internal/module"
	"github.com/openapi2mcp/openapi2mcp/gen/internal/reexport"
	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
	"github.com/openapi2mcp/openapi2mcp/gen/internal/source"
	"github.com/openapi2mcp/openapi2mcp/internal/buildinfo"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/templates"
)

// generator composes the files of one server.
type generator struct {
	catalog        *catalog.Catalog
	out            string
	packageName    string
	parts          runtimecopy.Parts
	module         *module.Module
	importsRuntime bool

	constants  []source.Constant // set by files
	takenNames map[string]bool   // by the user's files and the constants; set by files
	remedy     string            // set by runtimeFiles
}

// files composes every file, several at a time.
func (g *generator) files() ([]folder.File, error) {
	g.takenNames = reexport.UserNames(os.DirFS(g.out), g.packageName)
	g.constants = source.Constants(g.catalog, g.takenNames)

	var templated, ofModule, tables, ofRuntime []folder.File
	var group errgroup.Group
	start := func(files *[]folder.File, compose func() ([]folder.File, error)) {
		group.Go(func() (err error) {
			*files, err = compose()
			return err
		})
	}
	start(&templated, g.templateFiles)
	if g.module.Own {
		start(&ofModule, g.moduleFiles)
	}
	start(&tables, g.tableFiles)
	start(&ofRuntime, g.runtimeFiles)
	err := group.Wait()
	// The runtime's files go last, so that a message which lists the first few names the user's tools.
	return slices.Concat(templated, ofModule, tables, ofRuntime), err
}

// tableFiles returns the Go files that hold the catalog, and any main function.
func (g *generator) tableFiles() ([]folder.File, error) {
	generated := source.Package{
		Name:           g.packageName,
		ImportPath:     g.module.ImportPath,
		ImportsRuntime: g.importsRuntime,
		Constants:      g.constants,
	}
	sources, err := generated.Files(g.catalog)
	files := make([]folder.File, len(sources))
	for i, file := range sources {
		files[i] = folder.File{Path: file.Path, Content: file.Content}
	}
	return files, err
}

// runtimeFiles returns server.go, which re-exports the runtime, and any copy of that.
func (g *generator) runtimeFiles() ([]folder.File, error) {
	loaded, err := runtimecopy.Load(runtimecopy.Embedded(), g.parts)
	if err != nil {
		return nil, err
	}
	target := reexport.Target{
		Name:       g.packageName,
		ImportPath: g.module.ImportPath,
		HasScripts: g.parts.Has(runtimecopy.Scripts),
		HasAWS:     g.parts.Has(runtimecopy.AWS),
		UserNames:  g.takenNames,
	}
	if g.importsRuntime {
		return g.importedRuntime(loaded, target)
	}
	return g.copiedRuntime(loaded, target)
}

func (g *generator) importedRuntime(loaded *runtimecopy.Copy, target reexport.Target) (files []folder.File, err error) {
	origin := module.Origin{Version: buildinfo.Published(), Clone: buildinfo.Clone()}
	if g.remedy, err = g.module.ImportRemedy(g.parts.Names(), loaded.Imports, origin); err != nil {
		return nil, err
	}
	server, err := reexport.ImportingFile(loaded, target)
	return []folder.File{{Path: "server.go", Content: server}}, err
}

func (g *generator) copiedRuntime(loaded *runtimecopy.Copy, target reexport.Target) (files []folder.File, err error) {
	if g.remedy, err = g.module.Remedy(g.parts.Names(), loaded.Imports); err != nil {
		return nil, err
	}
	server, err := reexport.File(loaded, target)
	files = []folder.File{{Path: "server.go", Content: server}}
	for _, file := range append(loaded.Files(g.module.ImportPath), runtimecopy.Notices()...) {
		files = append(files, folder.File{Path: file.Path, Content: file.Content})
	}
	return files, err
}

// templateFiles returns the files that are starting points, which the user may take over.
func (g *generator) templateFiles() ([]folder.File, error) {
	names := []string{"README.md"}
	if g.packageName == "main" && !g.importsRuntime {
		names = append(names, "Dockerfile", "server.json", "manifest.json")
	}
	data := templates.Data{
		Catalog:        g.catalog,
		Package:        g.packageName,
		ImportPath:     g.module.ImportPath,
		Folder:         g.module.Folder,
		ImportsRuntime: g.importsRuntime,
	}
	var files []folder.File
	for _, name := range names {
		content, err := templates.Render(name, data)
		if err != nil {
			return nil, err
		}
		files = append(files, folder.File{Path: name, Content: content, Policy: folder.Keep})
	}
	return files, nil
}

func (g *generator) moduleFiles() ([]folder.File, error) {
	if g.importsRuntime {
		goMod, err := g.module.ImportingGoMod()
		return []folder.File{{Path: "go.mod", Content: goMod, Policy: folder.Overwrite}}, err
	}
	goMod, goSum, err := g.module.Files(g.parts.Names())
	return []folder.File{
		{Path: "go.mod", Content: goMod, Policy: folder.Overwrite},
		{Path: "go.sum", Content: goSum, Policy: folder.Overwrite},
	}, err
}
