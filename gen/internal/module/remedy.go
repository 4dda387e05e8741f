package module

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// Remedy returns the command that gives the user's module the packages that the runtime with
// the named parts imports. It returns "" if the module has them, or is an own module.
func (m *Module) Remedy(parts, imports []string) (string, error) {
	if m.Own {
		return "", nil
	}
	required, err := tidyGoMod(tidyName(parts)+".mod", m.ImportPath)
	if err != nil {
		return "", err
	}
	var commands, missing []string
	for _, imported := range imports {
		if needed := provider(required, imported); needed != nil && m.lacks(needed) {
			missing = append(missing, imported+"@"+needed.Mod.Version)
		}
	}
	if missing != nil {
		commands = append(commands, "go get "+strings.Join(missing, " "))
	}

	root := m.Root
	vendor := "go mod vendor"
	if m.InWorkspace() {
		root = above(m.Root, "go.work")
		vendor = "go work vendor"
	}
	if vendored, err := os.ReadFile(filepath.Join(root, "vendor", "modules.txt")); err == nil {
		listed := strings.Fields(string(vendored))
		unlisted := slices.ContainsFunc(imports, func(imported string) bool { return !slices.Contains(listed, imported) })
		if missing != nil || unlisted {
			commands = append(commands, vendor)
		}
	}
	return strings.Join(commands, " && "), nil
}

// provider returns the module that holds a package. One module's path may be inside another's, so the longest wins.
func provider(file *modfile.File, importPath string) *modfile.Require {
	var longest *modfile.Require
	for _, r := range file.Require {
		holds := strings.HasPrefix(importPath+"/", r.Mod.Path+"/")
		if holds && (longest == nil || len(r.Mod.Path) > len(longest.Mod.Path)) {
			longest = r
		}
	}
	return longest
}
