// Package source composes the Go files that hold a server's catalog, and its main function.
package source

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"reflect"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/templates"
)

// Package is the Go package that is generated.
type Package struct {
	Name       string
	ImportPath string
	// ImportsRuntime says that the package uses the runtime's own module, and has no copy of it.
	ImportsRuntime bool
	// Constants name the tools.
	Constants []Constant
}

// File is a file to be rendered.
type File struct {
	Path   string
	Render func() ([]byte, error)
}

// Files returns catalog.go, and for a main, main.go. Beside a copy of the runtime, each toolset has a file of its own.
// They can be rendered concurrently.
func (p Package) Files(c *catalog.Catalog) []File {
	byToolset := map[string][]*catalog.Operation{}
	for _, op := range c.Operations {
		byToolset[op.Toolset] = append(byToolset[op.Toolset], op)
	}
	inCatalog := []func(*jen.File) error{func(f *jen.File) error { return p.catalog(f, c) }}
	var others []File
	if p.Name == "main" {
		others = append(others, p.file("main.go", p.main))
	}
	for _, toolset := range c.Toolsets {
		table := func(f *jen.File) error {
			f.Line()
			return p.variable(f, tableName(toolset.Name), reflect.ValueOf(byToolset[toolset.Name]))
		}
		if p.ImportsRuntime {
			inCatalog = append(inCatalog, table)
		} else {
			// The suffix keeps a toolset named "test" or "linux" from being read as a build constraint.
			others = append(others, p.file(toolset.Name+"_tools.go", table))
		}
	}
	return append([]File{p.file("catalog.go", inCatalog...)}, others...)
}

// runtime returns the import path of one of the runtime's public packages.
func (p Package) runtime(name string) string {
	if p.ImportsRuntime {
		return path.Join(runtimecopy.Module, runtimecopy.Top, name)
	}
	return path.Join(p.ImportPath, runtimecopy.Folder, runtimecopy.Top, name)
}

func (p Package) file(name string, sections ...func(*jen.File) error) File {
	return File{name, func() ([]byte, error) {
		f := jen.NewFile(p.Name)
		f.HeaderComment(templates.Marker)
		f.ImportNames(map[string]string{p.runtime("catalog"): "catalog", p.runtime("cli"): "cli", "slices": "slices"})
		var out bytes.Buffer
		var err error
		for _, compose := range sections {
			err = errors.Join(err, compose(f))
		}
		if err == nil {
			err = f.Render(&out)
		}
		if err != nil {
			return nil, fmt.Errorf("composing %s: %.500w", name, err) // the renderer's error quotes the whole file
		}
		return out.Bytes(), nil
	}}
}

func (p Package) variable(f *jen.File, name string, value reflect.Value) error {
	literal, err := p.literal(value, true)
	if err == nil {
		f.Var().Id(name).Op("=").Add(literal)
	}
	return err
}

func tableName(toolset string) string { return camelCase("tools_" + toolset) }

// camelCase keeps the underscore before a digit, so that a_1 and a1 stay apart.
func camelCase(snakeCase string) string {
	var name strings.Builder
	for word := range strings.SplitSeq(snakeCase, "_") {
		switch {
		case name.Len() == 0:
			name.WriteString(word)
		case word == "" || word[0] <= '9':
			name.WriteString("_" + word)
		default:
			name.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	return name.String()
}

func (p Package) catalog(f *jen.File, c *catalog.Catalog) error {
	tables := make([]jen.Code, len(c.Toolsets))
	for i, toolset := range c.Toolsets {
		tables[i] = jen.Id(tableName(toolset.Name))
	}
	p.constants(f)
	head := *c
	head.Operations = nil
	f.Func().Id("newCatalog").Params().Op("*").Qual(p.runtime("catalog"), "Catalog").BlockFunc(func(body *jen.Group) {
		body.Id("c").Op(":=").Id("catalogHead")
		body.Id("c").Dot("Operations").Op("=").Qual("slices", "Concat").Custom(lines("(", ")"), tables...)
		body.Return(jen.Op("&").Id("c"))
	})
	f.Line()
	f.Comment("Tables are variables so that the linker lays them out, and start-up builds nothing.")
	return p.variable(f, "catalogHead", reflect.ValueOf(head))
}

func (p Package) main(f *jen.File) error {
	f.PackageComment("This command is an MCP server for an API. Its README lists the tools.")
	f.Comment("options holds the defaults of the flags, and any middleware or hand-written tools.")
	f.Comment("Set it from an init function in a file of your own.")
	f.Var().Id("options").Id("Options")
	f.Line()
	options := jen.Id("options").Dot("runtime").Call()
	if p.ImportsRuntime {
		options = jen.Id("withOptionalParts").Call(jen.Id("options"))
	}
	exitCode := jen.Qual(p.runtime("cli"), "Main").Call(jen.Id("newCatalog").Call(), options)
	f.Func().Id("main").Params().Block(jen.Qual("os", "Exit").Call(exitCode))
	return nil
}
