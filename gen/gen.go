// Package gen turns a catalog into the files of a server, and then writes them or compares them with a folder.
//
// The steps are [Lock], [Generate], [Output.Compare], [Plan.Apply] and [Output.Build].
// Most programs call openapi2mcp.Generate, which takes them in that order.
package gen

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"slices"
	"sync"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/folder"
	"github.com/openapi2mcp/openapi2mcp/gen/internal/module"
	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
	"github.com/openapi2mcp/openapi2mcp/internal/buildinfo"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Options says where the output goes, and in what form.
type Options struct {
	// Out is the output folder. Inside a Go module it becomes a package of that module, and elsewhere a module.
	Out string
	// Module makes the output a module with this path, wherever it is.
	Module string
	// Package makes the output an importable package with this name, in place of a main.
	Package string
	// Main makes the output a main even if the folder holds a package. Without it, leaving Package out there is refused.
	Main bool
	// Runtime is how the output gets the runtime. The default is RuntimeCopy.
	// If the folder's output imports the runtime, leaving this out is refused.
	Runtime Runtime
	// With and Without name optional parts of the runtime to add and to leave out: "scripts", which a main has
	// by default, and "aws", which a server has if its document asks for AWS signatures.
	// A part that is left out is in neither the runtime's copy nor go.mod.
	With, Without []string
	// FormerNames has, by a tool's name, the one that the first release gave it, as parse.Result.FormerNames returns them.
	// It lets [Output.Compare] report renames against a lock file of that release. openapi2mcp.Generate sets it.
	FormerNames map[string]string
	// Generator is the version that the lock file records. The default is this module's tag or commit.
	Generator string
}

// CheckPackage returns an error if name cannot be that of an importable package.
func CheckPackage(name string) error {
	if !token.IsIdentifier(name) || name == "main" || name == "_" {
		return fmt.Errorf("%q cannot be the name of an importable Go package", name)
	}
	return nil
}

// CheckParts returns an error if With or Without names something that is no optional part, or both name the same.
func (o Options) CheckParts() error {
	_, err := o.parts(&catalog.Catalog{})
	return err
}

func (o Options) parts(c *catalog.Catalog) (runtimecopy.Parts, error) {
	with := o.With
	if c.SignsForAWS() && !slices.Contains(o.Without, runtimecopy.AWS) {
		with = append(slices.Clip(with), runtimecopy.AWS)
	}
	parts, err := runtimecopy.AllParts().Choose(o.Package == "", with, o.Without)
	if err == nil && c.HasScripts() && !parts.Has(runtimecopy.Scripts) {
		return nil, errors.New("the saved scripts in x-mcp's tools need the script engine, which this server would lack; " +
			"generate it --with scripts, or --exclude those tools")
	}
	return parts, err
}

// Generate returns the files of c's server, and writes nothing. They depend on the
// go.mod around options.Out, and on the names that the user's own Go files there declare.
func Generate(c *catalog.Catalog, options Options) (*Output, error) {
	if options.Package != "" {
		if err := CheckPackage(options.Package); err != nil {
			return nil, err
		}
		if options.Main {
			return nil, errors.New("the output cannot be both a package and a main")
		}
	}
	if err := options.Runtime.Check(); err != nil {
		return nil, err
	}
	parts, err := options.parts(c)
	if err != nil {
		return nil, err
	}
	m, err := module.Locate(options.Out, options.Module, c.Binary())
	if err != nil {
		return nil, err
	}
	options.Generator = cmp.Or(options.Generator, buildinfo.Version())
	g := &generator{
		catalog:        c,
		out:            options.Out,
		packageName:    options.form().Package,
		parts:          parts,
		module:         m,
		importsRuntime: options.Runtime == RuntimeImport,
	}
	var tools map[string]folder.Signature
	var signing sync.WaitGroup
	signing.Go(func() { tools = signatures(c, options.FormerNames) })
	files, err := g.files()
	signing.Wait()
	if err != nil {
		return nil, err
	}

	output := &Output{
		Module:  Module{Root: m.Root, Own: m.Own, ImportPath: m.ImportPath, InWorkspace: m.InWorkspace()},
		Remedy:  g.remedy,
		options: options,
		catalog: c,
		tools:   tools,
	}
	for _, file := range files {
		output.Files = append(output.Files, File{Path: file.Path, Content: file.Content, policy: file.Policy})
	}
	return output, nil
}
