package main

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

const (
	before = `openapi: 3.0.3
info: {title: Shop}
paths:
  /orders: {get: {operationId: listOrders}, delete: {operationId: clear}}
  /stock: {get: {operationId: listStock}, post: {operationId: searchStock}}`
	after = `openapi: 3.0.3
info: {title: Shop, version: "2"}
paths:
  /orders:
    get: {operationId: listOrders, parameters: [{name: shop, in: query, required: true}]}
    delete: {operationId: clear, x-mcp: {effect: read}}
  /users: {get: {operationId: listUsers}}`
)

// command runs a command line in this process, and returns what it printed.
func command(t *testing.T, wantCode int, line string) string {
	t.Helper()
	var said bytes.Buffer
	if code := run(t.Context(), strings.Fields(line), streams{strings.NewReader(before), &said, &said}); code != wantCode {
		t.Fatalf("%s: exit %d, want %d\n%s", line, code, wantCode, &said)
	}
	return said.String()
}

// workspace moves to a new folder that holds the two documents and files.
func workspace(t *testing.T, files map[string]string) {
	t.Helper()
	all := map[string]string{"before.yaml": before, "after.yaml": after}
	maps.Copy(all, files)
	folder := h.BuildFolder(t, "command")
	h.WriteIn(t, folder, all)
	t.Chdir(folder)
}

func snapshot(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	h.Must(t, fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = os.ReadFile(filepath.Join(folder, path))
			files[path] = string(content)
		}
		return err
	}))
	return files
}

func write(t *testing.T, path, content string) {
	t.Helper()
	h.Must(t, os.WriteFile(path, []byte(content), 0o644))
}

// shell runs a command line with no quoting, and returns what it printed.
func shell(t *testing.T, line string) string {
	t.Helper()
	words := strings.Fields(line)
	said, err := exec.CommandContext(t.Context(), words[0], words[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, said)
	}
	return string(said)
}

// TestMain makes the test program the command itself when it is started under the command's name.
func TestMain(m *testing.M) {
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") == "openapi2mcp" {
		main()
	}
	m.Run()
}

// install puts the command on the PATH.
func install(t *testing.T) {
	t.Helper()
	self, err := os.Executable()
	h.Must(t, err)
	folder := t.TempDir()
	name := "openapi2mcp"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	h.Must(t, os.Symlink(self, filepath.Join(folder, name)))
	t.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH"))
}
