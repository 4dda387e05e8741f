package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/inspect"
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
	t.Chdir(h.Write(t, all))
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

func TestWrongUsage(t *testing.T) {
	workspace(t, nil)
	for line, says := range map[string]string{
		"": "Examples:", "make": "the commands are generate, serve", "generate before.yaml": "--out", "generate --out o": "SPEC", "inspect before.yaml --nope": "--nope",
		"generate before.yaml --out o --prefix My-API": "--prefix", "generate before.yaml --out o --package func": "--package",
		"generate before.yaml --out o --package p --build": "--build", "serve before.yaml --mode fast": "--mode", "serve -": "--http",
		"generate before.yaml --out o --without cli": "no optional part", "generate before.yaml --out o --check --build": "--check",
		"generate before.yaml --out o --package p --module m": "--module",
	} {
		h.Contains(t, command(t, 2, line), says)
	}
	h.Contains(t, command(t, 0, "--version"), "openapi2mcp ")
}

func TestABadFolderChangesNothing(t *testing.T) {
	workspace(t, map[string]string{"notes/todo.txt": "mine", "program/main.go": "package main", "file": "", "own/go.mod": "module mine"})
	was := snapshot(t, ".")
	for out, says := range map[string]string{"notes": "todo.txt", "program": "main.go", "file": "not a folder", "file/below": "not a directory", "own --module m": "go.mod"} {
		h.Contains(t, command(t, 1, "generate before.yaml --out "+out), says)
	}
	if diff := cmp.Diff(was, snapshot(t, ".")); diff != "" {
		t.Error(diff)
	}
}

func TestRegeneration(t *testing.T) {
	workspace(t, nil)
	h.Contains(t, command(t, 0, "generate - --out out --exclude clear"), "3 tools (2 read, 1 write, 0 irreversible)",
		"1 by filters", "go build -C out", "SHOP_MCP_BASE_URL")
	command(t, 0, "generate before.yaml --out out")
	goMod := snapshot(t, "out")["go.mod"] + "\nreplace example.com/mine => ../mine\n"
	mine := map[string]string{"mine.go": "package main", "server.json": "{}", "Dockerfile": "FROM mine", "go.mod": goMod}
	for name, content := range mine {
		write(t, "out/"+name, content)
	}
	long := time.Now().Add(-time.Hour).Truncate(time.Second)
	h.Must(t, os.Chtimes("out/main.go", long, long))
	command(t, 0, "generate before.yaml --out out --check")

	was := snapshot(t, "out")
	h.Contains(t, command(t, 1, "generate after.yaml --out out --check"), "removed shop_list_stock", "added   shop_list_users",
		"changed shop_clear: lost its destructive annotation", "changed shop_list_orders: gained the required argument shop")
	if diff := cmp.Diff(was, snapshot(t, "out")); diff != "" {
		t.Errorf("--check wrote: %s", diff)
	}

	h.Contains(t, command(t, 0, "generate after.yaml --out out"), "Kept your own Dockerfile, server.json")
	command(t, 0, "generate after.yaml --out fresh")
	want := snapshot(t, "fresh")
	maps.Copy(want, mine)
	if diff := cmp.Diff(want, snapshot(t, "out")); diff != "" {
		t.Errorf("the output is not a fresh one with the user's files: %s", diff)
	}
	if info, err := os.Stat("out/main.go"); err != nil || !info.ModTime().Equal(long) {
		t.Errorf("an unchanged file was rewritten: %v", err)
	}

	write(t, "out/stock_tools.go", "package main // mine")
	h.Contains(t, command(t, 1, "generate before.yaml --out out"), "stock_tools.go")
	write(t, "out/openapi2mcp.lock", "version 2\n")
	h.Contains(t, command(t, 1, "generate after.yaml --out out"), "newer openapi2mcp")
}

func TestInspectJSON(t *testing.T) {
	workspace(t, nil)
	var report inspect.Report
	h.Must(t, json.Unmarshal([]byte(command(t, 0, "inspect before.yaml --json")), &report))
	want := inspect.Finding{
		Kind: "post-looks-like-read", Tool: "shop_search_stock", Position: "before.yaml:5:43", Fix: "x-mcp: {effect: read}",
		Message: "is a POST that seems only to read, so hosts will ask before each call",
	}
	diff := cmp.Diff(want, report.Findings[len(report.Findings)-1], cmpopts.IgnoreUnexported(want))
	if diff != "" || len(report.Tools) != 4 || len(report.Toolsets) != 2 {
		t.Errorf("%d tools in %d toolsets; %s", len(report.Tools), len(report.Toolsets), diff)
	}
}
