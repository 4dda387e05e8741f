package module

import (
	"bytes"
	"cmp"
	"errors"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
)

// Files returns an own module's go.mod and go.sum for the runtime with the named parts, with all that the user has added.
func (m *Module) Files(parts []string) (goMod, goSum []byte, err error) {
	required, err := tidyGoMod(parts, m.ImportPath)
	if err != nil {
		return nil, nil, err
	}
	if goSum, err = tidyGoSum(parts); err != nil {
		return nil, nil, err
	}
	if m.file == nil || m.isUneditedForOtherParts(parts) {
		return modfile.Format(required.Syntax), goSum, nil
	}

	raised := slices.ContainsFunc(required.Require, m.lacks)
	if goMod, err = m.merge(required); err != nil {
		return nil, nil, err
	}
	existing, err := os.ReadFile(filepath.Join(m.Root, "go.sum"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	if err == nil && !raised {
		return goMod, bytes.ReplaceAll(existing, []byte("\r\n"), []byte("\n")), nil
	}
	return goMod, mergeSums(existing, goSum), nil
}

// isUneditedForOtherParts reports whether go.mod is exactly what we write for another set of parts.
// It then holds nothing of the user's, and what only those parts needed can go.
func (m *Module) isUneditedForOtherParts(parts []string) bool {
	existing := modfile.Format(m.file.Syntax)
	matches := func(parts []string) bool {
		file, err := tidyGoMod(parts, m.file.Module.Mod.Path)
		return err == nil && bytes.Equal(modfile.Format(file.Syntax), existing)
	}
	matchesSet := func(set runtimecopy.Parts) bool { return matches(set.Names()) }
	return !matches(parts) && slices.ContainsFunc(runtimecopy.AllParts().Subsets(), matchesSet)
}

// lacks reports whether the module does not require needed, or requires an older version.
func (m *Module) lacks(needed *modfile.Require) bool {
	return !slices.ContainsFunc(m.file.Require, func(r *modfile.Require) bool {
		return r.Mod.Path == needed.Mod.Path && semver.Compare(r.Mod.Version, needed.Mod.Version) >= 0
	})
}

// merge adds what is required to the module's go.mod, and returns it. It removes and lowers nothing.
func (m *Module) merge(required *modfile.File) ([]byte, error) {
	err := m.file.AddModuleStmt(m.ImportPath)
	if m.file.Go == nil || version.Compare("go"+m.file.Go.Version, "go"+required.Go.Version) < 0 {
		err = errors.Join(err, m.file.AddGoStmt(required.Go.Version))
	}
	var merged []*modfile.Require
	for _, existing := range m.file.Require {
		merged = append(merged, &modfile.Require{Mod: existing.Mod, Indirect: existing.Indirect})
	}
	changed := false
	for _, needed := range required.Require {
		i := slices.IndexFunc(merged, func(r *modfile.Require) bool { return r.Mod.Path == needed.Mod.Path })
		if i < 0 {
			merged = append(merged, needed)
			changed = true
			continue
		}
		if m.lacks(needed) {
			merged[i].Mod = needed.Mod
			changed = true
		}
		if merged[i].Indirect && !needed.Indirect {
			merged[i].Indirect = false
			changed = true
		}
	}
	if changed { // the user's layout is otherwise kept
		m.file.SetRequireSeparateIndirect(merged)
		m.file.Cleanup()
	}
	return modfile.Format(m.file.Syntax), err
}

// mergeSums returns the lines of two go.sum files, once each and in the go command's order.
func mergeSums(a, b []byte) []byte {
	lines := strings.FieldsFunc(string(a)+"\n"+string(b), func(r rune) bool { return r == '\n' || r == '\r' })
	slices.SortFunc(lines, func(a, b string) int {
		pathA, versionA := sumKey(a)
		pathB, versionB := sumKey(b)
		return cmp.Or(cmp.Compare(pathA, pathB), semver.Compare(versionA, versionB), cmp.Compare(a, b))
	})
	return []byte(strings.Join(slices.Compact(lines), "\n") + "\n")
}

// sumKey returns the module and version of a line of go.sum.
func sumKey(line string) (modulePath, moduleVersion string) {
	modulePath, rest, _ := strings.Cut(line, " ")
	moduleVersion, _, _ = strings.Cut(rest, " ")
	return modulePath, strings.TrimSuffix(moduleVersion, "/go.mod")
}
