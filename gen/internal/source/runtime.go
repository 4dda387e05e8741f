package source

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/openapi2mcp/openapi2mcp/internal/shared"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/templates"
)

// RuntimeFolder is where the output keeps its copy of the runtime.
const RuntimeFolder = "internal/openapi2mcp"

func runtimeImportPath() string { return reflect.TypeFor[runtimeapi.Server]().PkgPath() }

func modulePath() string { return strings.TrimSuffix(runtimeImportPath(), "runtimeapi") }

// eachRuntimeFile calls visit for each file that is copied. Only a main needs the command line.
func (p Package) eachRuntimeFile(visit func(path string, content []byte) error) error {
	if err := p.eachFile(runtimeapi.Source(), "runtimeapi/", visit); err != nil {
		return err
	}
	return p.eachFile(shared.Source(), sharedFolder, visit)
}

const sharedFolder = "internal/shared/"

func (p Package) eachFile(files fs.FS, folder string, visit func(path string, content []byte) error) error {
	return fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path == "source.go" || strings.HasSuffix(path, "_test.go") ||
			p.Name != "main" && strings.HasPrefix(path, "cli/") {
			return err
		}
		content, err := fs.ReadFile(files, path)
		if err != nil {
			return err
		}
		return visit(folder+path, content)
	})
}

func (p Package) copyRuntime() (files []File, err error) {
	err = p.eachRuntimeFile(func(path string, content []byte) error {
		files = append(files, File{RuntimeFolder + "/" + path, func() ([]byte, error) {
			moved := bytes.ReplaceAll(content, []byte(`"`+modulePath()), []byte(`"`+p.ImportPath+"/"+RuntimeFolder+"/"))
			return append([]byte("// "+templates.Marker+"\n\n"), moved...), nil
		}})
		return nil
	})
	return files, err
}

// Imports returns the packages outside the standard library that the runtime imports.
func (p Package) Imports() ([]string, error) {
	imports := map[string]bool{}
	err := p.eachRuntimeFile(func(path string, content []byte) error {
		file, err := parser.ParseFile(token.NewFileSet(), path, content, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if host, _, _ := strings.Cut(imported, "/"); strings.Contains(host, ".") && !strings.HasPrefix(imported, modulePath()) {
				imports[imported] = true
			}
		}
		return nil
	})
	return slices.Sorted(maps.Keys(imports)), err
}

// reexport gives each type and constant of the runtime's top package a name that can be used outside internal/.
func (p Package) reexport(f *jen.File) error {
	return p.eachRuntimeFile(func(path string, content []byte) error {
		if strings.Count(path, "/") > 1 {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, content, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, declaration := range file.Decls {
			group, _ := declaration.(*ast.GenDecl)
			for i := 0; group != nil && i < len(group.Specs); i++ {
				switch spec := group.Specs[i].(type) {
				case *ast.TypeSpec:
					p.alias(f, jen.Type(), spec.Name, cmp.Or(spec.Doc, group.Doc))
				case *ast.ValueSpec:
					p.alias(f, jen.Const(), spec.Names[0], cmp.Or(spec.Doc, group.Doc))
				}
			}
		}
		return nil
	})
}

func (p Package) alias(f *jen.File, keyword *jen.Statement, name *ast.Ident, doc *ast.CommentGroup) {
	if !name.IsExported() {
		return
	}
	f.Line()
	for line := range strings.Lines(doc.Text()) {
		f.Comment(strings.TrimSpace(line))
	}
	f.Add(keyword.Id(name.Name).Op("=").Qual(p.runtime(""), name.Name))
}
