// Package source composes the Go files that hold a server's catalog, and its main function.
package source

import (
	"bytes"
	"fmt"
	"path"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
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

// File is a Go file of the package.
type File struct {
	Path    string
	Content []byte
}

// Files returns catalog.go, and for a main, main.go. Beside a copy of the runtime, each toolset has a file of its own.
func (p Package) Files(c *catalog.Catalog) ([]File, error) {
	// One writer serves every file, so that its buffer grows only once.
	w := &literalWriter{}
	if err := p.catalogFile(w, c); err != nil {
		return nil, fmt.Errorf("composing catalog.go: %w", err)
	}
	files := []File{{Path: "catalog.go", Content: w.take()}}
	if p.Name == "main" {
		content, err := p.render(p.main)
		if err != nil {
			return nil, fmt.Errorf("composing main.go: %w", err)
		}
		files = append(files, File{Path: "main.go", Content: content})
	}
	if p.ImportsRuntime {
		return files, nil
	}
	for _, toolset := range tool.Toolsets(c, c.Operations) {
		// The suffix keeps a toolset named "test" or "linux" from being read as a build constraint.
		name := toolset.Name + "_tools.go"
		w.write(fmt.Sprintf("// %s\n\npackage %s\n\nimport %q\n", templates.Marker, p.Name, p.runtime("catalog")))
		if err := table(w, toolset); err != nil {
			return nil, fmt.Errorf("composing %s: %w", name, err)
		}
		files = append(files, File{Path: name, Content: w.take()})
	}
	return files, nil
}

func (p Package) catalogFile(w *literalWriter, c *catalog.Catalog) error {
	code, err := p.render(func(f *jen.File) {
		p.constants(f)
		p.constructor(f, c.Toolsets)
	})
	if err != nil {
		return err
	}
	w.write(string(code))
	w.write("\n// Tables are variables so that the linker lays them out, and start-up builds nothing.\n")
	head := *c
	head.Operations = nil
	if err := w.variable("catalogHead", head); err != nil || !p.ImportsRuntime {
		return err
	}
	for _, toolset := range tool.Toolsets(c, c.Operations) {
		if err := table(w, toolset); err != nil {
			return err
		}
	}
	return nil
}

func table(w *literalWriter, toolset tool.Toolset) error {
	w.write("\n")
	return w.variable(tableName(toolset.Name), toolset.Operations)
}

// runtime returns the import path of one of the runtime's public packages.
func (p Package) runtime(name string) string {
	if p.ImportsRuntime {
		return path.Join(runtimecopy.Module, runtimecopy.Top, name)
	}
	return path.Join(p.ImportPath, runtimecopy.Folder, runtimecopy.Top, name)
}

// render returns a formatted file with the declarations that compose adds.
func (p Package) render(compose func(*jen.File)) ([]byte, error) {
	f := jen.NewFile(p.Name)
	f.HeaderComment(templates.Marker)
	f.ImportNames(map[string]string{p.runtime("catalog"): "catalog", p.runtime("cli"): "cli", "slices": "slices"})
	compose(f)
	var out bytes.Buffer
	if err := f.Render(&out); err != nil {
		return nil, fmt.Errorf("%.500w", err) // the renderer's error quotes the whole file
	}
	return out.Bytes(), nil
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

// constructor declares the function that joins the tables into one catalog.
func (p Package) constructor(f *jen.File, toolsets []catalog.Toolset) {
	tables := make([]jen.Code, len(toolsets))
	for i, toolset := range toolsets {
		tables[i] = jen.Id(tableName(toolset.Name))
	}
	oneLineEach := jen.Options{Open: "(", Close: ")", Separator: ",", Multi: true}
	f.Func().Id("newCatalog").Params().Op("*").Qual(p.runtime("catalog"), "Catalog").Block(
		jen.Id("c").Op(":=").Id("catalogHead"),
		jen.Id("c").Dot("Operations").Op("=").Qual("slices", "Concat").Custom(oneLineEach, tables...),
		jen.Return(jen.Op("&").Id("c")),
	)
}

func (p Package) main(f *jen.File) {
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
}
