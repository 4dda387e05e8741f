package runtimecopy_test

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

// source makes a Source from files, in which OWN stands for this module's path.
func source(files map[string]string) runtimecopy.Source {
	folder := fstest.MapFS{}
	for name, content := range files {
		folder[name] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(content, "OWN", runtimecopy.Module))}
	}
	return runtimecopy.Source{"runtimeapi": folder}
}

func TestTheCopyFollowsImportsAndEmbeds(t *testing.T) {
	runtime := source(map[string]string{
		"top.go":                      `package runtimeapi; import ("OWN/runtimeapi/internal/a"; "os"; "example.com/z")`,
		"source.go":                   "package runtimeapi",
		"top_test.go":                 `package runtimeapi; import "example.com/testonly"`,
		"testdata/case.go":            "package x",
		"internal/a/a_windows.go":     `package a; import "example.com/windows"`,
		"internal/a/source.go":        "//go:build !windows\n\npackage a; import \"example.com/z\"",
		"internal/a/notes.txt":        "not embedded",
		"internal/unused/u.go":        "package unused",
		"script/script.go":            "package script\nimport (\"embed\"; \"example.com/js\")\n//go:embed *.js lib\nvar files embed.FS",
		"script/prelude.js":           `"OWN/"`,
		"script/lib/deep/library.txt": "",
	})
	always := []string{"top.go", "internal/a/a_windows.go", "internal/a/source.go"}
	for _, c := range []struct {
		parts          runtimecopy.Parts
		files, imports []string
	}{
		{nil, always, []string{"example.com/windows", "example.com/z"}},
		{
			runtimecopy.Parts{{Folder: "runtimeapi/script"}},
			append(always, "script/script.go", "script/lib/deep/library.txt", "script/prelude.js"),
			[]string{"example.com/js", "example.com/windows", "example.com/z"},
		},
	} {
		copied, err := runtimecopy.Load(runtime, c.parts)
		h.Must(t, err)
		var names []string
		for _, file := range copied.Files("my/server") {
			name := strings.TrimPrefix(file.Path, "internal/openapi2mcp/runtimeapi/")
			names = append(names, name)
			switch name {
			case "top.go":
				h.Contains(t, string(file.Content), "// Code generated", `"my/server/internal/openapi2mcp/runtimeapi/internal/a"`)
			case "script/prelude.js":
				h.Contains(t, string(file.Content), "!Code generated", runtimecopy.Module)
			}
		}
		if diff := cmp.Diff(c.files, names) + cmp.Diff(c.imports, copied.Imports); diff != "" {
			t.Errorf("with %v: %s", c.parts, diff)
		}
	}
}

func TestARuntimeThatCannotStandAloneIsRefused(t *testing.T) {
	for content, says := range map[string]string{
		`package runtimeapi; import "OWN/parse"`:                                "package parse: the runtime may import",
		"package runtimeapi\nimport _ \"embed\"\n//go:embed a.js\nvar a string": "go:embed a.js",
	} {
		_, err := runtimecopy.Load(source(map[string]string{"top.go": content}), nil)
		if err == nil {
			t.Fatalf("%s was not refused", content)
		}
		h.Contains(t, err.Error(), says)
	}
}

func TestChoose(t *testing.T) {
	all := runtimecopy.Parts{{Name: "cli", InMain: true}, {Name: "scripts", InMain: true, Optional: true}, {Name: "aws", Optional: true}}
	for _, c := range []struct {
		isMain              bool
		with, without, want string
	}{
		{true, "", "", "cli scripts"},
		{false, "", "", ""},
		{true, "aws", "scripts", "cli aws"},
		{false, "aws scripts", "", "scripts aws"},
		{false, "", "scripts", ""},
		{true, "", "cli", `there is no optional part "cli"; the runtime has scripts, aws`},
		{true, "aws", "aws", "a server cannot be both with and without aws"},
	} {
		chosen, err := all.Choose(c.isMain, strings.Fields(c.with), strings.Fields(c.without))
		got := strings.Join(chosen.Names(), " ")
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

// countingFS counts how often each file is opened.
type countingFS struct {
	fs.FS
	opened map[string]int
}

func (c countingFS) Open(name string) (fs.File, error) {
	c.opened[name]++
	return c.FS.Open(name)
}

func TestAPackageIsReadOnceHoweverOftenItIsImported(t *testing.T) {
	files := countingFS{opened: map[string]int{}, FS: source(map[string]string{
		"top.go": `package runtimeapi; import ("OWN/runtimeapi/a"; "OWN/runtimeapi/b")`,
		"a/a.go": `package a; import "OWN/runtimeapi/b"`,
		"b/b.go": "package b",
	})["runtimeapi"]}
	_, err := runtimecopy.Load(runtimecopy.Source{"runtimeapi": files}, nil)
	h.Must(t, err)
	if files.opened["b/b.go"] != files.opened["a/a.go"] || files.opened["a/a.go"] == 0 {
		t.Errorf("opened %v", files.opened)
	}
}
