// Package gen turns a catalog into the files of a server, and then writes them or compares them with a folder.
package gen

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/folder"
	"github.com/openapi2mcp/openapi2mcp/gen/internal/module"
	"github.com/openapi2mcp/openapi2mcp/gen/internal/source"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/templates"
)

// Options says where the output goes, and in what form.
type Options struct {
	// Out is the output folder. Inside a Go module it becomes a package of that module, and elsewhere a module.
	Out string
	// Module makes the output a module with this path, wherever it is.
	Module string
	// Package makes the output an importable package with this name, in place of a main.
	Package string
}

// Output is a server's files, in memory.
type Output struct {
	Files  []folder.File
	Module *module.Module
	// Remedy is the command that gives the surrounding module what the output needs, if it lacks anything.
	Remedy string

	options Options
	catalog *catalog.Catalog
}

// Plan is what would change in the output folder.
type Plan = folder.Plan

// CheckPackage reports whether name can be that of an importable package.
func CheckPackage(name string) error {
	if !token.IsIdentifier(name) || name == "main" || name == "_" {
		return fmt.Errorf("%q cannot be the name of an importable Go package", name)
	}
	return nil
}

// Generate returns the files of c's server. It writes nothing.
func Generate(c *catalog.Catalog, options Options) (*Output, error) {
	if err := CheckPackage(cmp.Or(options.Package, "none")); err != nil {
		return nil, err
	}
	m, err := module.Locate(options.Out, options.Module, c.Binary())
	if err != nil {
		return nil, err
	}
	o := &Output{Module: m, options: options, catalog: c}
	data := templates.Data{Catalog: c, Package: cmp.Or(options.Package, "main"), ImportPath: m.ImportPath, Folder: m.Folder}
	goPackage := source.Package{Name: data.Package, ImportPath: m.ImportPath}
	sources, err := goPackage.Files(c)
	if err != nil {
		return nil, err
	}
	others := []string{"README.md"}
	if options.Package == "" {
		others = append(others, "Dockerfile", "server.json", "manifest.json")
	}

	o.Files = make([]folder.File, len(sources)+len(others))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	render := func(i int, path string, policy folder.Policy, content func() ([]byte, error)) {
		group.Go(func() (err error) {
			o.Files[i] = folder.File{Path: path, Policy: policy}
			o.Files[i].Content, err = content()
			return err
		})
	}
	for i, name := range others {
		render(i, name, folder.Yield, func() ([]byte, error) { return templates.Render(name, data) })
	}
	for i, file := range sources {
		render(len(others)+i, file.Path, folder.Refuse, file.Render)
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return o, o.addDependencies(goPackage)
}

func (o *Output) addDependencies(goPackage source.Package) error {
	if o.Module.Own {
		goMod, goSum, err := o.Module.Files()
		o.Files = append(o.Files, folder.File{Path: "go.mod", Content: goMod, Policy: folder.Merged},
			folder.File{Path: "go.sum", Content: goSum, Policy: folder.Merged})
		return err
	}
	imports, err := goPackage.Imports()
	if err == nil {
		o.Remedy, err = o.Module.Remedy(imports)
	}
	return err
}

// Compare returns what would change in the output folder. Apply the plan to write it.
func (o *Output) Compare() (*folder.Plan, error) {
	return folder.Compare(o.options.Out, o.Files, signatures(o.catalog))
}

// Binary returns where Build leaves the server.
func (o *Output) Binary() string {
	if cmp.Or(os.Getenv("GOOS"), runtime.GOOS) == "windows" {
		return filepath.Join(o.options.Out, o.catalog.Binary()+".exe")
	}
	return filepath.Join(o.options.Out, o.catalog.Binary())
}

// Build compiles an output that has been written.
func (o *Output) Build(ctx context.Context) error {
	if o.Remedy != "" {
		return fmt.Errorf("the module in %s lacks dependencies; run this there, then build again:\n  %s", o.Module.Root, o.Remedy)
	}
	build := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-o", filepath.Base(o.Binary()), ".")
	build.Dir = o.options.Out
	if o.Module.Own {
		build.Env = append(build.Environ(), "GOWORK=off")
	}
	if said, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("the source is written, but go build failed: %w\n%s", err, strings.TrimSpace(string(said)))
	}
	return nil
}
