// Package module works out which Go module an output belongs to, and what that module needs.
package module

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/openapi2mcp/openapi2mcp/templates"
)

// ownMarker starts a go.mod that we wrote. Unlike the other files it may be edited, as go get does.
const ownMarker = "// Created by openapi2mcp, which keeps what you add."

// Module is the Go module around an output folder.
type Module struct {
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
	if root == folder || root != "" && chosen == "" {
		name := filepath.Join(root, "go.mod")
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		if m.file, err = modfile.Parse(name, content, nil); err != nil {
			return nil, err
		}
		if m.file.Module == nil {
			return nil, fmt.Errorf("%s names no module", name)
		}
		relative, _ := filepath.Rel(root, folder) // root is above folder
		m.Root, m.Own = root, root == folder && bytes.HasPrefix(content, []byte(ownMarker))
		if !m.Own && chosen != "" {
			return nil, fmt.Errorf(
				"%s is yours, and --module would overwrite it; leave --module out to generate a package of that module", name)
		}
		m.ImportPath = cmp.Or(chosen, path.Join(m.file.Module.Mod.Path, filepath.ToSlash(relative)))
		m.Folder = strings.TrimSuffix("./"+filepath.ToSlash(relative), "/.")
	}
	if err := module.CheckImportPath(m.ImportPath); err != nil {
		return nil, fmt.Errorf("the output cannot be a Go package: %w", err)
	}
	return m, nil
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

// required returns the go.mod that the runtime needs.
func (m *Module) required() (*modfile.File, error) {
	content, err := templates.Render("go.mod", templates.Data{ImportPath: m.ImportPath})
	if err != nil {
		return nil, err
	}
	return modfile.Parse("go.mod", append([]byte(ownMarker+"\n\n"), content...), nil)
}

func (m *Module) lacks(needed *modfile.Require) bool {
	return !slices.ContainsFunc(m.file.Require, func(r *modfile.Require) bool {
		return r.Mod.Path == needed.Mod.Path && semver.Compare(r.Mod.Version, needed.Mod.Version) >= 0
	})
}

// Files returns an own module's go.mod and go.sum, with all that the user has added to them.
func (m *Module) Files() (goMod, goSum []byte, err error) {
	required, err := m.required()
	if err != nil {
		return nil, nil, err
	}
	if goSum, err = templates.Render("go.sum", templates.Data{}); err != nil {
		return nil, nil, err
	}
	if m.file == nil {
		return modfile.Format(required.Syntax), goSum, nil
	}

	err = m.file.AddModuleStmt(m.ImportPath)
	if m.file.Go == nil || version.Compare("go"+m.file.Go.Version, "go"+required.Go.Version) < 0 {
		err = errors.Join(err, m.file.AddGoStmt(required.Go.Version))
	}
	raised := false
	for _, needed := range required.Require {
		if m.lacks(needed) {
			err, raised = errors.Join(err, m.file.AddRequire(needed.Mod.Path, needed.Mod.Version)), true
		}
	}
	sums, readErr := os.ReadFile(filepath.Join(m.Root, "go.sum"))
	if !errors.Is(readErr, fs.ErrNotExist) {
		err = errors.Join(err, readErr)
	}
	if raised || readErr != nil {
		lines := slices.Sorted(strings.Lines(string(sums) + string(goSum)))
		sums = []byte(strings.Join(slices.Compact(lines), ""))
	}
	return modfile.Format(m.file.Syntax), sums, err
}

// Remedy returns the command that gives the user's module the packages in imports, or "" if it has them.
func (m *Module) Remedy(imports []string) (string, error) {
	required, err := m.required()
	if err != nil || m.Own {
		return "", err
	}
	var commands, wanted []string
	for _, imported := range imports {
		for _, needed := range required.Require {
			if strings.HasPrefix(imported+"/", needed.Mod.Path+"/") && m.lacks(needed) {
				wanted = append(wanted, imported+"@"+needed.Mod.Version)
			}
		}
	}
	if wanted != nil {
		commands = append(commands, "go get "+strings.Join(wanted, " "))
	}

	root, vendor := m.Root, "go mod vendor"
	if m.InWorkspace() {
		root, vendor = above(m.Root, "go.work"), "go work vendor"
	}
	if vendored, err := os.ReadFile(filepath.Join(root, "vendor", "modules.txt")); err == nil {
		listed := strings.Fields(string(vendored))
		if wanted != nil || slices.ContainsFunc(imports, func(imported string) bool { return !slices.Contains(listed, imported) }) {
			commands = append(commands, vendor)
		}
	}
	return strings.Join(commands, " && "), nil
}
