package gen

import (
	"fmt"
	"slices"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func TestWhichFilesAnOutputHas(t *testing.T) {
	const cli = "internal/openapi2mcp/runtimeapi/cli/main.go"
	inModule := h.Write(t, map[string]string{"go.mod": "module app"})
	for name, c := range map[string]struct {
		options  Options
		has, not []string
	}{
		"a main":      {Options{Out: t.TempDir()}, []string{"main.go", "server.go", "go.mod", "go.sum", "Dockerfile", cli}, nil},
		"a package":   {Options{Out: t.TempDir(), Package: "p"}, []string{"README.md", "go.mod"}, []string{"main.go", "Dockerfile", cli}},
		"in a module": {Options{Out: inModule + "/out"}, []string{"main.go"}, []string{"go.mod", "go.sum"}},
	} {
		output, err := Generate(&catalog.Catalog{Prefix: "a"}, c.options)
		h.Must(t, err)
		for _, path := range slices.Concat(c.has, c.not) {
			if has := slices.ContainsFunc(output.Files, func(f File) bool { return f.Path == path }); has != slices.Contains(c.has, path) {
				t.Errorf("%s: has %s: %t", name, path, has)
			}
		}
	}
}

func TestWrongOptions(t *testing.T) {
	for says, options := range map[string]Options{
		`"main" cannot`: {Package: "main"}, `"_" cannot`: {Package: "_"}, `"a-b" cannot`: {Package: "a-b"}, "no optional part": {With: []string{"x"}},
	} {
		options.Out = t.TempDir()
		_, err := Generate(&catalog.Catalog{Prefix: "a"}, options)
		if err == nil {
			t.Fatalf("%+v was accepted", options)
		}
		h.Contains(t, err.Error(), says)
	}
}

func TestASignatureCoversTheDefinitionsThatItReaches(t *testing.T) {
	digest := func(reached, unreached string) string {
		return signatures(&catalog.Catalog{
			Operations:  []*catalog.Operation{{Name: "t", Arguments: []catalog.Argument{{Name: "a", Schema: `{"$ref":"A"}`}}}},
			Definitions: []catalog.Definition{{Name: "A", Schema: `{"type":"` + reached + `"}`}, {Name: "B", Schema: `{"type":"` + unreached + `"}`}},
		}, nil)["t"].Digest
	}
	if digest("string", "string") == digest("number", "string") {
		t.Error("a change to a definition that the tool uses is missed")
	}
	if digest("string", "string") != digest("string", "number") {
		t.Error("a change to another definition changes the tool")
	}
}

func TestBuildNamesWhatTheModuleLacks(t *testing.T) {
	output, err := Generate(&catalog.Catalog{Prefix: "a"}, Options{Out: h.Write(t, map[string]string{"go.mod": "module app"}) + "/out"})
	h.Must(t, err)
	h.Contains(t, fmt.Sprint(output.Build(t.Context())), "lacks dependencies", "go get ")
}
