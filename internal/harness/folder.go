package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// Write writes files, by path, into a new folder and returns it.
func Write(t testing.TB, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	WriteIn(t, folder, files)
	return folder
}

// WriteIn writes files, by path, into a folder.
func WriteIn(t testing.TB, folder string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(folder, name)
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(t, os.WriteFile(path, []byte(content), 0o644))
	}
}

// BuildFolder is t.TempDir for a test that runs the go command on generated code. The folder has the same path
// each time that it is asked for by the same name, unless another test is using it.
//
// The go command's cache knows a package by its folder and its import path. So in a folder with a new name, each copy
// of the runtime is compiled again, which takes about ten seconds. With -trimpath, every dependency would be.
func BuildFolder(t testing.TB, name string) string {
	t.Helper()
	for number := 1; ; number++ {
		folder := filepath.Join(os.TempDir(), fmt.Sprintf("openapi2mcp-test-%s-%d", name, number))
		err := os.Mkdir(folder, 0o700)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		Must(t, err)
		t.Cleanup(func() { Must(t, os.RemoveAll(folder)) })
		return folder
	}
}
