// Package runtimecopy chooses the files of the runtime that a server needs, and moves them to the server's import path.
package runtimecopy

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/buildinfo"
	"github.com/openapi2mcp/openapi2mcp/templates"
)

const (
	// Module is the module that the runtime is copied from.
	Module = buildinfo.Module
	// Top is the folder of the package that every server needs.
	Top = "runtimeapi"
	// Folder is where an output keeps its copy, in the layout of Module.
	Folder = "internal/openapi2mcp"
)

// Copy is the runtime's top package and some parts, with all that they import from Module.
type Copy struct {
	// Packages are keyed by their folders in Module.
	Packages map[string]*Package
	// Imports are the packages of other modules that the copy imports, sorted.
	Imports []string
}

// Package is a package of the runtime, less its tests.
type Package struct {
	// GoFiles are for every operating system. Embedded are the files that they name in go:embed lines.
	GoFiles, Embedded []File

	imports []string
}

// File is a file of the runtime.
type File struct {
	Path    string // with slashes
	Content []byte
}

// Load reads the top package and the given parts from source, and follows their imports.
func Load(source Source, parts Parts) (*Copy, error) {
	pending := []string{Top}
	for _, part := range parts {
		pending = append(pending, part.Folder)
	}
	c := &Copy{Packages: map[string]*Package{}}
	for ; len(pending) > 0; pending = pending[1:] {
		folder := pending[0]
		if c.Packages[folder] != nil {
			continue
		}
		loaded, err := source.load(folder)
		if err != nil {
			return nil, fmt.Errorf("copying the runtime's package %s: %w", folder, err)
		}
		c.Packages[folder] = loaded
		for _, imported := range loaded.imports {
			if own, ok := strings.CutPrefix(imported, Module+"/"); ok {
				pending = append(pending, own)
			} else if !IsStandard(imported) {
				c.Imports = append(c.Imports, imported)
			}
		}
	}
	slices.Sort(c.Imports)
	c.Imports = slices.Compact(c.Imports)
	return c, nil
}

// IsStandard reports whether an import path is in Go's standard library.
func IsStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".")
}

// Files returns the copy as it is written below the output that has the given import path.
func (c *Copy) Files(importPath string) []File {
	from := []byte(`"` + Module + "/")
	to := []byte(`"` + path.Join(importPath, Folder) + "/")
	header := []byte("// " + templates.Marker + "\n\n")
	var files []File
	for _, folder := range slices.Sorted(maps.Keys(c.Packages)) {
		for _, file := range c.Packages[folder].GoFiles {
			files = append(files, File{path.Join(Folder, file.Path), slices.Concat(header, bytes.ReplaceAll(file.Content, from, to))})
		}
		for _, file := range c.Packages[folder].Embedded {
			files = append(files, File{path.Join(Folder, file.Path), file.Content})
		}
	}
	return files
}
