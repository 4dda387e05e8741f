package runtimecopy

import (
	"errors"
	"go/build"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

// Source holds the folders of Module that may be copied, keyed by their paths.
type Source map[string]fs.FS

// Embedded returns the source that is built into the generator.
func Embedded() Source {
	return Source{Top: runtimeapi.Source(), "internal/shared": shared.Source()}
}

// embeddingFile declares runtimeapi.Source, which a server has no use for.
const embeddingFile = Top + "/source.go"

func (s Source) open(folder string) (fs.FS, error) {
	for root, files := range s {
		if below, ok := strings.CutPrefix(folder+"/", root+"/"); ok {
			return fs.Sub(files, path.Clean(below))
		}
	}
	return nil, errors.New("the runtime may import from this module only what is in " + strings.Join(slices.Sorted(maps.Keys(s)), " or "))
}

func (s Source) load(folder string) (*Package, error) {
	files, err := s.open(folder)
	if err != nil {
		return nil, err
	}
	described, err := describe(files, folder)
	if err != nil {
		return nil, err
	}
	embedded, err := matchEmbedded(files, described.EmbedPatterns)
	if err != nil {
		return nil, err
	}
	p := &Package{imports: described.Imports}
	if p.GoFiles, err = readAll(files, folder, described.GoFiles); err != nil {
		return nil, err
	}
	p.Embedded, err = readAll(files, folder, embedded)
	return p, err
}

// describe lists a package's Go files, imports and go:embed patterns, for every operating system and without its tests.
func describe(files fs.FS, folder string) (*build.Package, error) {
	context := build.Context{
		Compiler:    "gc",
		UseAllFiles: true,
		JoinPath:    path.Join,
		IsDir:       func(string) bool { return true },
		OpenFile:    func(name string) (io.ReadCloser, error) { return files.Open(name) },
		ReadDir: func(string) ([]fs.FileInfo, error) {
			entries, err := fs.ReadDir(files, ".")
			if err != nil {
				return nil, err
			}
			var wanted []fs.FileInfo
			for _, entry := range entries {
				if strings.HasSuffix(entry.Name(), "_test.go") || path.Join(folder, entry.Name()) == embeddingFile {
					continue
				}
				info, err := entry.Info()
				if err != nil {
					return nil, err
				}
				wanted = append(wanted, info)
			}
			return wanted, nil
		},
	}
	return context.ImportDir(".", 0)
}

// matchEmbedded returns the files that go:embed patterns name, directly or by a folder.
func matchEmbedded(files fs.FS, patterns []string) ([]string, error) {
	var names []string
	collect := func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}
	for _, pattern := range patterns {
		matches, err := fs.Glob(files, strings.TrimPrefix(pattern, "all:"))
		if err != nil || matches == nil {
			return nil, errors.New("the generator holds no file that matches go:embed " + pattern)
		}
		for _, match := range matches {
			if err := fs.WalkDir(files, match, collect); err != nil {
				return nil, err
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func readAll(files fs.FS, folder string, names []string) ([]File, error) {
	var all []File
	for _, name := range names {
		content, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		all = append(all, File{path.Join(folder, name), content})
	}
	return all, nil
}
