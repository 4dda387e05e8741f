// Package module works out which Go module an output belongs to, and what that module needs.
package module

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// ownMarker starts a go.mod that we wrote. Unlike the other files it may be edited, as go get does.
const ownMarker = "// Created by openapi2mcp, which keeps what you add."

// Module is the Go module around an output folder.
type Module struct {
	// Root is the absolute path of the folder that holds go.mod, or will.
	Root string
	// Own says that the output is a module by itself. Any other module's go.mod is never edited.
	Own bool
	// ImportPath is the output's, and Folder its path from Root, as "." or "./a/b".
	ImportPath, Folder string

	file *modfile.File // nil if there is none yet
}

// Locate finds the module of folder. chosen, if set, makes it a module of that path; fallback names one where there is none.
func Locate(folder, chosen, fallback string) (*Module, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	m := &Module{Root: folder, Own: true, ImportPath: cmp.Or(chosen, fallback), Folder: "."}
	root := above(folder, "go.mod")
	joinsOuterModule := root != "" && chosen == ""
	if root == folder || joinsOuterModule {
		if err := m.read(root, folder, chosen); err != nil {
			return nil, err
		}
	}
	if err := module.CheckImportPath(m.ImportPath); err != nil {
		return nil, fmt.Errorf("the output cannot be a Go package: %w", err)
	}
	return m, nil
}

// read places folder in the module whose go.mod is in root.
func (m *Module) read(root, folder, chosen string) error {
	name := filepath.Join(root, "go.mod")
	content, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	if m.file, err = modfile.Parse(name, content, nil); err != nil {
		return err
	}
	if m.file.Module == nil {
		return fmt.Errorf("%s names no module", name)
	}
	m.Root = root
	m.Own = root == folder && bytes.HasPrefix(content, []byte(ownMarker))
	if !m.Own && chosen != "" {
		return fmt.Errorf("%s is yours, and --module would overwrite it; leave --module out to generate a package of that module", name)
	}
	relative, _ := filepath.Rel(root, folder) // root is above folder
	m.ImportPath = cmp.Or(chosen, path.Join(m.file.Module.Mod.Path, filepath.ToSlash(relative)))
	m.Folder = strings.TrimSuffix("./"+filepath.ToSlash(relative), "/.")
	return nil
}

// above returns the nearest folder, from this one up, that holds a file of the name, or "".
func above(folder, name string) string {
	for ; ; folder = filepath.Dir(folder) {
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil && !info.IsDir() {
			return folder
		}
		if folder == filepath.Dir(folder) {
			return ""
		}
	}
}

// InWorkspace reports whether a go.work governs the module.
func (m *Module) InWorkspace() bool { return above(m.Root, "go.work") != "" }
