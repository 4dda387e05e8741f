package folder

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/templates"
)

// placeholder takes the place of a Go file that is removed under go generate, which
// lists every package's files before it starts, and fails on one that has gone.
const placeholder = "// " + templates.Marker +
	"\n\n//go:build ignore\n\n// This file is no longer needed. Delete it, or the next run will.\npackage gone\n"

func replaceWithPlaceholder(root *os.Root, name string) error {
	const aside = staging + "/placeholder"
	if err := root.WriteFile(aside, []byte(placeholder), 0o644); err != nil {
		return err
	}
	return root.Rename(aside, name)
}

// removePlaceholders looks where Go files are generated: in the folder itself, and below internal.
func removePlaceholders(root *os.Root) error {
	files := os.DirFS(root.Name())
	var faults error
	// What cannot be read holds no placeholder of ours, so the walk never fails.
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		isElsewhere := name != "." && !strings.HasPrefix(name+"/", "internal/")
		if err != nil || entry.IsDir() && isElsewhere {
			return fs.SkipDir
		}
		if isPlaceholder(files, name, entry) {
			faults = errors.Join(faults, remove(root, name))
		}
		return nil
	})
	return faults
}

func isPlaceholder(files fs.FS, name string, entry fs.DirEntry) bool {
	if path.Ext(name) != ".go" {
		return false
	}
	info, err := entry.Info()
	if err != nil || info.Size() > int64(len(placeholder)+strings.Count(placeholder, "\n")) {
		return false
	}
	content, err := fs.ReadFile(files, name)
	return err == nil && string(withUnixLineEnds(content)) == placeholder
}
