package gen

import (
	"os"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/folder"
	"github.com/openapi2mcp/openapi2mcp/gen/internal/module"
	"github.com/openapi2mcp/openapi2mcp/gen/internal/reexport"
	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
	"github.com/openapi2mcp/openapi2mcp/gen/internal/source"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/templates"
)

// generator composes the files of one server.
type generator struct {
	catalog     *catalog.Catalog
	out         string
	packageName string
	parts       runtimecopy.Parts
	module      *module.Module

	remedy string // set by runtimeFiles
}

// files composes every file, several at a time.
func (g *generator) files() ([]folder.File, error) {
	jobs := []func() ([]folder.File, error){g.runtimeFiles, g.templateFiles}
	if g.module.Own {
		jobs = append(jobs, g.moduleFiles)
	}
	for _, file := range (source.Package{Name: g.packageName, ImportPath: g.module.ImportPath}).Files(g.catalog) {
		jobs = append(jobs, func() ([]folder.File, error) {
			content, err := file.Render()
			return []folder.File{{Path: file.Path, Content: content}}, err
		})
	}

	results := make([][]folder.File, len(jobs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, job := range jobs {
		group.Go(func() (err error) {
			results[i], err = job()
			return err
		})
	}
	err := group.Wait()
	// The runtime's files go last, so that a message which lists the first few names the user's tools.
	return slices.Concat(append(results[1:], results[0])...), err
}

// runtimeFiles returns the runtime's copy, and server.go, which re-exports it.
func (g *generator) runtimeFiles() ([]folder.File, error) {
	copied, err := runtimecopy.Load(runtimecopy.Embedded(), g.parts)
	if err != nil {
		return nil, err
	}
	if g.remedy, err = g.module.Remedy(g.parts.Names(), copied.Imports); err != nil {
		return nil, err
	}
	server, err := reexport.File(copied, reexport.Target{
		Name:       g.packageName,
		ImportPath: g.module.ImportPath,
		HasScripts: g.parts.Has(runtimecopy.Scripts),
		HasAWS:     g.parts.Has(runtimecopy.AWS),
		UserNames:  reexport.UserNames(os.DirFS(g.out), g.packageName),
	})
	files := []folder.File{{Path: "server.go", Content: server}}
	for _, file := range copied.Files(g.module.ImportPath) {
		files = append(files, folder.File{Path: file.Path, Content: file.Content})
	}
	return files, err
}

// templateFiles returns the files that are starting points, which the user may take over.
func (g *generator) templateFiles() ([]folder.File, error) {
	names := []string{"README.md"}
	if g.packageName == "main" {
		names = append(names, "Dockerfile", "server.json", "manifest.json")
	}
	data := templates.Data{Catalog: g.catalog, Package: g.packageName, ImportPath: g.module.ImportPath, Folder: g.module.Folder}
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
	goMod, goSum, err := g.module.Files(g.parts.Names())
	return []folder.File{
		{Path: "go.mod", Content: goMod, Policy: folder.Overwrite},
		{Path: "go.sum", Content: goSum, Policy: folder.Overwrite},
	}, err
}
