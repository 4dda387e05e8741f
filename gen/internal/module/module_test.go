package module

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestLocate(t *testing.T) {
	root := h.Write(t, map[string]string{
		"app/go.mod": "module example.com/app", "own/go.mod": ownMarker + "\n\nmodule example.com/own", "empty/go.mod": "go 1.25",
	})
	for _, c := range []struct {
		folder, chosen string
		want           Module
		says           string
	}{
		{"new", "", Module{Root: "new", Own: true, ImportPath: "fallback", Folder: "."}, ""},
		{"app", "", Module{Root: "app", ImportPath: "example.com/app", Folder: "."}, ""},
		{"app/a/b", "", Module{Root: "app", ImportPath: "example.com/app/a/b", Folder: "./a/b"}, ""},
		{"app/a", "chosen", Module{Root: "app/a", Own: true, ImportPath: "chosen", Folder: "."}, ""},
		{"own", "", Module{Root: "own", Own: true, ImportPath: "example.com/own", Folder: "."}, ""},
		{"own", "chosen", Module{Root: "own", Own: true, ImportPath: "chosen", Folder: "."}, ""},
		{"own/a", "", Module{Root: "own", ImportPath: "example.com/own/a", Folder: "./a"}, ""},
		{"app", "chosen", Module{}, "is yours"},
		{"app/a b", "", Module{}, "cannot be a Go package"},
		{"empty", "", Module{}, "names no module"},
	} {
		got, err := Locate(filepath.Join(root, c.folder), c.chosen, "fallback")
		if err != nil {
			if c.says == "" || !strings.Contains(err.Error(), c.says) {
				t.Errorf("%s: %v", c.folder, err)
			}
			continue
		}
		got.file = nil
		c.want.Root = filepath.Join(root, c.want.Root)
		if *got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.folder, *got, c.want)
		}
	}
}

// regenerate writes the go.mod and go.sum of an own module, and returns them.
func regenerate(t *testing.T, folder string, parts ...string) (goMod, goSum string) {
	t.Helper()
	m, err := Locate(folder, "", "server")
	h.Must(t, err)
	modContent, sumContent, err := m.Files(parts)
	h.Must(t, err)
	h.Must(t, os.WriteFile(filepath.Join(folder, "go.mod"), modContent, 0o644))
	h.Must(t, os.WriteFile(filepath.Join(folder, "go.sum"), sumContent, 0o644))
	return string(modContent), string(sumContent)
}

func TestAPartsModulesComeAndGoWithIt(t *testing.T) {
	folder := t.TempDir()
	for _, step := range []struct {
		parts []string
		want  string
	}{{nil, "!pflag"}, {[]string{"cli"}, "pflag"}, {[]string{"aws"}, "smithy-go"}, {nil, "!smithy-go"}, {nil, "!pflag"}} {
		goMod, goSum := regenerate(t, folder, step.parts...)
		h.Contains(t, goMod, step.want, ownMarker)
		h.Contains(t, goSum, step.want)
	}
}

func TestAnEditedModuleKeepsItsEdits(t *testing.T) {
	folder := h.Write(t, map[string]string{
		"go.mod": ownMarker + `

module server

go 1.21

require (
	example.com/mine v1.0.0 // why
	github.com/spf13/pflag v1.999.0
	github.com/tidwall/gjson v1.0.0 // indirect
)`,
		"go.sum": "example.com/mine v1.0.0 h1:x=\r\n",
	})
	goMod, goSum := regenerate(t, folder, "cli")
	h.Contains(t, goMod, "example.com/mine v1.0.0 // why", "pflag v1.999.0", "!go 1.21", "!gjson v1.0.0", "go-sdk v")
	h.Contains(t, goSum, "example.com/mine v1.0.0 h1:x=\n", "gjson v")
	file, err := modfile.Parse("go.mod", []byte(goMod), nil)
	h.Must(t, err)
	for module, want := range map[string]bool{"github.com/tidwall/gjson": false, "github.com/tidwall/match": true} {
		if provider(file, module).Indirect != want {
			t.Errorf("%s: indirect is not %t", module, want)
		}
	}
	if againMod, againSum := regenerate(t, folder, "cli"); againMod != goMod || againSum != goSum {
		t.Error("a second run changed the files")
	}
	h.Must(t, os.Remove(filepath.Join(folder, "go.sum")))
	_, goSum = regenerate(t, folder, "cli")
	h.Contains(t, goSum, "gjson v")
}

func TestRemedy(t *testing.T) {
	const (
		bare  = "module app\n"
		ready = bare + "require golang.org/x/time v0.999.0\n"
		rate  = "golang.org/x/time/rate"
	)
	for name, c := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"missing": {map[string]string{"go.mod": bare}, []string{"go get " + rate + "@v", "!vendor", "!pflag"}},
		"too old": {map[string]string{"go.mod": bare + "require golang.org/x/time v0.0.1"}, []string{"go get"}},
		"higher through a dependency": {
			map[string]string{"go.mod": bare, "go.sum": "golang.org/x/time v0.0.1 h1:=\ngolang.org/x/time v0.999.0/go.mod h1:=\n"},
			[]string{"go get " + rate + "@v0.999.0"},
		},
		"present":      {map[string]string{"go.mod": ready}, []string{"!go"}},
		"vendored":     {map[string]string{"go.mod": ready, "vendor/modules.txt": rate}, []string{"!go"}},
		"not vendored": {map[string]string{"go.mod": ready, "vendor/modules.txt": ""}, []string{"go mod vendor", "!go get"}},
		"workspace":    {map[string]string{"go.mod": bare, "go.work": "", "vendor/modules.txt": rate}, []string{" && go work vendor"}},
	} {
		t.Run(name, func(t *testing.T) {
			m, err := Locate(filepath.Join(h.Write(t, c.files), "out"), "", "")
			h.Must(t, err)
			remedy, err := m.Remedy(nil, []string{rate})
			h.Must(t, err)
			h.Contains(t, remedy, c.want...)
		})
	}
}

func TestProviderIsTheInnermostModule(t *testing.T) {
	file, err := modfile.Parse("go.mod", []byte("require (\na.com/sdk v1.0.0\na.com/sdk/auth v1.0.0\na.com/s v1.0.0\n)"), nil)
	h.Must(t, err)
	for imported, want := range map[string]string{"a.com/sdk/auth/x": "a.com/sdk/auth", "a.com/sdk/author": "a.com/sdk"} {
		if got := provider(file, imported).Mod.Path; got != want {
			t.Errorf("%s: got %s", imported, got)
		}
	}
}

func TestMergeSums(t *testing.T) {
	got := mergeSums([]byte("a v1.10.0 x\na v1.9.0/go.mod x"), []byte("a/b v1.0.0 x\na v1.9.0 x\na v1.10.0 x\n"))
	if want := "a v1.9.0 x\na v1.9.0/go.mod x\na v1.10.0 x\na/b v1.0.0 x\n"; string(got) != want {
		t.Errorf("got %q", got)
	}
}
