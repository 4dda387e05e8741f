package main

import (
	"maps"
	"os"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestABadFolderChangesNothing(t *testing.T) {
	workspace(t, map[string]string{"notes/todo.txt": "mine", "program/main.go": "package main", "file": "", "own/go.mod": "module mine"})
	was := snapshot(t, ".")
	for out, says := range map[string]string{
		"notes":          "todo.txt",
		"program":        "main.go",
		"file":           "not a folder",
		"file/below":     "not a directory",
		"own --module m": "go.mod",
	} {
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
