package gen

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/templates"
)

func compare(t *testing.T, c *catalog.Catalog, options Options) (*Plan, error) {
	t.Helper()
	output, err := Generate(c, options)
	h.Must(t, err)
	return output.Compare()
}

func write(t *testing.T, c *catalog.Catalog, options Options) {
	t.Helper()
	plan, err := compare(t, c, options)
	h.Must(t, err)
	h.Must(t, plan.Apply(false))
}

func readFile(t *testing.T, elements ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(elements...))
	h.Must(t, err)
	return string(content)
}

func TestTheFormChangesOnlyWhenAsked(t *testing.T) {
	c := &catalog.Catalog{Prefix: "a"}
	out := t.TempDir()
	write(t, c, Options{Out: out, Package: "p", Runtime: RuntimeImport})
	for _, step := range []struct {
		options Options
		want    string
	}{
		{Options{}, "add --package p --runtime import to keep its form, or --main --runtime copy to change it"},
		{Options{Runtime: RuntimeImport}, "add --package p to keep"},
		{Options{Package: "p"}, "add --runtime import to keep"},
		{Options{Package: "q", Runtime: RuntimeImport}, "<nil>"},
		{Options{Main: true, Runtime: RuntimeCopy}, "<nil>"},
	} {
		step.options.Out = out
		_, err := compare(t, c, step.options)
		h.Contains(t, fmt.Sprint(err), step.want)
	}
}

func TestTheFirstReleasesFormIsReadFromItsSource(t *testing.T) {
	for name, want := range map[string]string{"shop": "add --package shop to keep", "main": "<nil>"} {
		out := h.Write(t, map[string]string{
			"openapi2mcp.lock": "# " + templates.Marker + "\nversion 1\nfile catalog.go\ntool a_old read - 0657b4237dbe id\n",
			"catalog.go":       "// " + templates.Marker + "\n\npackage " + name + "\n",
		})
		_, err := compare(t, &catalog.Catalog{Prefix: "a"}, Options{Out: out})
		h.Contains(t, fmt.Sprint(err), want)
	}
}

func TestAnotherGeneratorAloneChangesNothing(t *testing.T) {
	options := Options{Out: t.TempDir(), Runtime: RuntimeImport, Generator: "commit abc"}
	write(t, &catalog.Catalog{Prefix: "a"}, options)
	options.Generator = "v2.0.0"
	plan, err := compare(t, &catalog.Catalog{Prefix: "a"}, options)
	h.Must(t, err)
	if !plan.Current() || plan.OtherGenerator != "commit abc" {
		t.Errorf("the plan is %+v", plan)
	}
	write(t, &catalog.Catalog{Prefix: "a", Title: "New"}, options)
	h.Contains(t, readFile(t, options.Out, "openapi2mcp.lock"), "generator v2.0.0\nform main import\n")
}

func TestAChangeHasItsReason(t *testing.T) {
	const (
		a = "{name: a, in: query, schema: {type: string}}"
		b = "{name: b, in: query, required: true, schema: {type: string}}"
	)
	parse := func(route, members string) *catalog.Catalog {
		return h.Parse(t, h.Document("paths: {"+route+": {get: {operationId: find, summary: Find, "+members+"}}}")).Catalog
	}
	options := Options{Out: t.TempDir(), Runtime: RuntimeImport}
	write(t, parse("/x", "parameters: ["+a+","+b+"]"), options)
	for want, members := range map[string]string{
		"lost the argument a":               "parameters: [" + b + "]",
		"gained the optional argument c":    "parameters: [" + a + "," + b + ", {name: c, in: query}]",
		"the argument a changed":            "parameters: [{name: a, in: query, schema: {type: integer}}," + b + "]",
		"no longer requires the argument b": "parameters: [" + a + ", {name: b, in: query, schema: {type: string}}]",
		"its description changed":           "description: Finds the nearest shop., parameters: [" + a + "," + b + "]",
		"its redaction changed":             "x-mcp: {redact: [tax_id]}, parameters: [" + a + "," + b + "]",
		"its toolset changed":               "tags: [other], parameters: [" + a + "," + b + "]",
	} {
		plan, err := compare(t, parse("/x", members), options)
		h.Must(t, err)
		h.Contains(t, strings.Join(plan.ToolChanges, "\n"), "changed t_find: "+want)
	}
}

func TestASavedScriptChangesWithWhatItCalls(t *testing.T) {
	withScript := func(source, path string) *catalog.Catalog {
		script := &catalog.Script{Source: source, Callees: []catalog.Callee{{Name: "a_hidden"}}}
		return &catalog.Catalog{
			Prefix:     "a",
			Operations: []*catalog.Operation{{Name: "a_job", Effect: catalog.Read, Script: script}},
			Unlisted:   []*catalog.Operation{{Name: "a_hidden", Path: path}},
		}
	}
	options := Options{Out: t.TempDir(), Runtime: RuntimeImport}
	write(t, withScript("return 1", "/x"), options)
	for want, c := range map[string]*catalog.Catalog{"script": withScript("return 2", "/x"), "operations": withScript("return 1", "/y")} {
		plan, err := compare(t, c, options)
		h.Must(t, err)
		h.Contains(t, strings.Join(plan.ToolChanges, "\n"), "changed a_job: its "+want+" changed")
	}
}

func TestConstantsAvoidOtherNames(t *testing.T) {
	c := &catalog.Catalog{Prefix: "a"}
	for _, name := range []string{"a_list", "a_get_x", "a_get-x", "a_v_1", "a_v1"} {
		c.Operations = append(c.Operations, &catalog.Operation{Name: name})
	}
	out := h.Write(t, map[string]string{"mine.go": "package p\n//go:generate openapi2mcp\nfunc ToolList() {}"})
	write(t, c, Options{Out: out, Package: "p", Runtime: RuntimeImport})
	h.Contains(t, strings.Join(strings.Fields(readFile(t, out, "catalog.go")), " "),
		`ToolList_ = "a_list" ToolGetX = "a_get_x" ToolGetX_ = "a_get-x" ToolV_1 = "a_v_1" ToolV1 = "a_v1"`)
}

func TestACopyCarriesItsNotices(t *testing.T) {
	out := t.TempDir()
	write(t, &catalog.Catalog{Prefix: "a"}, Options{Out: out, Package: "p"})
	h.Contains(t, readFile(t, out, "internal/openapi2mcp/LICENSE"), readFile(t, "../LICENSE"))
	h.Contains(t, readFile(t, out, "internal/openapi2mcp/.gitattributes"), "* linguist-generated gitlab-generated")

	write(t, &catalog.Catalog{Prefix: "a"}, Options{Out: out, Package: "p", Runtime: RuntimeImport})
	if _, err := os.Stat(filepath.Join(out, "internal")); err == nil {
		t.Error("some of the copy is left beside an import")
	}
}
