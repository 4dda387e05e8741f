package module

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"
)

// Remedy returns the command that gives the user's module the packages that the runtime with
// the named parts imports. It returns "" if the module has them, or is an own module.
func (m *Module) Remedy(parts, imports []string) (string, error) {
	if m.Own {
		return "", nil
	}
	required, err := tidyGoMod(parts, m.ImportPath)
	if err != nil {
		return "", err
	}
	sums, _ := os.ReadFile(filepath.Join(m.Root, "go.sum")) // a module with no dependencies has none
	var commands, missing []string
	for _, imported := range imports {
		if needed := provider(required, imported); needed != nil && m.lacks(needed) {
			missing = append(missing, imported+"@"+highestVersion(needed, string(sums)))
		}
	}
	if missing != nil {
		commands = append(commands, "go get "+strings.Join(missing, " "))
	}
	return strings.Join(m.withVendoring(commands, imports), " && "), nil
}

// withVendoring adds the command that vendors, if the module does so, and commands change it or an import is not vendored.
func (m *Module) withVendoring(commands, imports []string) []string {
	root := m.Root
	vendor := "go mod vendor"
	if m.InWorkspace() {
		root = above(m.Root, "go.work")
		vendor = "go work vendor"
	}
	if vendored, err := os.ReadFile(filepath.Join(root, "vendor", "modules.txt")); err == nil {
		listed := strings.Fields(string(vendored))
		unlisted := slices.ContainsFunc(imports, func(imported string) bool { return !slices.Contains(listed, imported) })
		if commands != nil || unlisted {
			commands = append(commands, vendor)
		}
	}
	return commands
}

// highestVersion returns the needed version, or a higher one that go.sum shows some dependency of the user's to require.
// To get a lower one, go get would downgrade that dependency.
func highestVersion(needed *modfile.Require, sums string) string {
	highest := needed.Mod.Version
	for line := range strings.Lines(sums) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[0] == needed.Mod.Path {
			if version := strings.TrimSuffix(fields[1], "/go.mod"); semver.Compare(version, highest) > 0 {
				highest = version
			}
		}
	}
	return highest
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
