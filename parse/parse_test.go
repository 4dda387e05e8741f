package parse_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// read parses api.yaml among files.
func read(t *testing.T, files map[string]string, options parse.Options) (*parse.Result, error) {
	t.Helper()
	t.Chdir(h.Write(t, files))
	options.Spec = "api.yaml"
	options.Prefix = "t"
	return parse.Parse(t.Context(), options)
}

func names(r *parse.Result) (all []string) {
	for _, tool := range r.Tools {
		all = append(all, tool.Name)
	}
	return slices.Sorted(slices.Values(all))
}

func TestADocumentAsPeopleSaveItGivesTheSameTools(t *testing.T) {
	for _, name := range []string{"library.yaml", "swagger.json"} {
		content, err := os.ReadFile("../testdata/" + name)
		h.Must(t, err)
		clean := string(content)
		wide, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
		for variant, text := range map[string]string{
			"a byte order mark": "\ufeff" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "UTF-16": wide,
			"blank lines": "\n\n" + clean + "\n\n", "a document marker": "---\n" + clean, "a trailing comma": strings.Replace(clean, `1.10}`, `1.10,}`, 1),
			"a directive": "# Licence\n%YAML 1.2\n---\n" + clean, "empty documents": "---\n# Licence\n---\n" + clean + "\n---\n",
		} {
			if diff := cmp.Diff(h.Parse(t, clean).Catalog, h.Parse(t, text).Catalog); diff != "" {
				t.Errorf("%s with %s: %s", name, variant, diff)
			}
		}
	}
}

func TestStrayCharactersInYAMLStayText(t *testing.T) {
	const stray = "a\u0092b\u0085c\u2028d\fe"
	document := h.Document("paths: {/x: {get: {parameters: [{$ref: '#/p'}]}}}\np:\n  in: query\n  name: |-\n    " + stray)
	if got := h.Parse(t, document).Tools[0].Arguments[0].WireName(); got != stray {
		t.Errorf("the name is %+q, want %+q", got, stray)
	}
}

func TestLimits(t *testing.T) {
	bomb := "x-0: &a0 [1, 2]\n"
	chain := "components:\n  schemas:\n"
	for i := range 40 {
		bomb += fmt.Sprintf("x-%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for i := range 2 * load.MaxRefDepth {
		chain += fmt.Sprintf("    S%d: {$ref: '#/components/schemas/S%d'}\n", i, i+1)
	}
	deep := strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000)
	for _, c := range []struct{ document, says string }{
		{h.Document(bomb), "aliases expand"},
		{h.Document("x-a: &a [*a]"), "its own anchor"},
		{h.Document("x-a: " + deep[len(deep)/2-tree.MaxDepth-9:len(deep)/2+tree.MaxDepth+9]), "nested more than"},
		{`{"x":` + deep + `}`, "nested more than"},
		{h.Operation("GET /x", "parameters: [{name: a, in: query, schema: {$ref: '#/components/schemas/S0'}}]") + chain, "leads through more than"},
		{h.Document("x-a: [" + strings.Repeat("0,", tree.MaxValues) + "]"), "the limit for YAML"},
	} {
		_, err := parse.Parse(t.Context(), parse.Options{Spec: "-", Stdin: strings.NewReader(c.document)})
		h.Contains(t, fmt.Sprint(err), c.says)
	}

	huge := filepath.Join(h.Write(t, map[string]string{"huge": ""}), "huge")
	h.Must(t, os.Truncate(huge, tree.MaxBytes+1))
	_, err := parse.Parse(t.Context(), parse.Options{Spec: huge})
	h.Contains(t, fmt.Sprint(err), "limit of 128 MiB")
}

func TestReferencesAreConfined(t *testing.T) {
	refers := func(ref string) string { return h.Operation("GET /x", "parameters: [{$ref: '"+ref+"'}]") }
	const parameter = "{name: a, in: query}"
	root := h.Write(t, map[string]string{
		"outside.yaml":      parameter,
		"repo/.git/HEAD":    "",
		"repo/shared.yaml":  parameter,
		"repo/api/own.yaml": parameter,
		"repo-2/p.yaml":     parameter,
	})
	h.Must(t, os.Symlink(filepath.Join(root, "outside.yaml"), filepath.Join(root, "repo/api/link.yaml")))
	other := h.NewAPI(t, h.Reply("text/yaml", parameter))
	origin := h.NewAPI(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved.yaml":
			http.Redirect(w, r, other.URL+"/p.yaml", http.StatusFound)
		case "/api.yaml":
			fmt.Fprint(w, refers(r.URL.Query().Get("ref")))
		default:
			fmt.Fprint(w, parameter)
		}
	})
	for _, c := range []struct {
		remote     bool
		ref, allow string
		ok         bool
	}{
		{false, "own.yaml", "", true}, {false, "../shared.yaml", "", true}, {false, "../../outside.yaml", "", false}, {false, "../../repo-2/p.yaml", "", false},
		{false, "link.yaml", "", false}, {false, "../../outside.yaml", root, true}, {false, other.URL + "/ab/p.yaml", other.URL + "/a", false},
		{true, "own.yaml", "", true}, {true, "moved.yaml", "", false}, {true, "file://" + root + "/outside.yaml", "", false}, {true, other.URL + "/p.yaml", "", false},
		{true, other.URL + "/a/p.yaml", other.URL + "/a", true},
	} {
		options := parse.Options{Spec: filepath.Join(root, "repo/api/api.yaml"), AllowRefs: strings.Fields(c.allow)}
		h.Must(t, os.WriteFile(options.Spec, []byte(refers(c.ref)), 0o644))
		if c.remote {
			options.Spec = origin.URL + "/api.yaml?ref=" + c.ref
		}
		_, err := parse.Parse(t.Context(), options)
		if c.ok != (err == nil) || err != nil && !strings.Contains(err.Error(), "--allow-ref") {
			t.Errorf("%+v: %v", c, err)
		}
	}
	if got := len(other.Requests()); got != 1 {
		t.Errorf("the other origin got %d requests, want only the allowed one", got)
	}
}

func TestOverlays(t *testing.T) {
	result, err := read(t, map[string]string{
		"api.yaml":  h.Document("paths:\n  /a: {$ref: item.yaml}\n  /b: {get: {operationId: gone}}"),
		"item.yaml": "get:\n  operationId: op\n  parameters: [{name: a, in: query}]\npost:\n  parameters: [{$ref: '#/none'}]",
		"overlay.yaml": `overlay: 1.0.0
actions:
  - {target: "$.paths['/a'].get", update: {x-mcp: {name: renamed, colour: red}}}
  - {target: "$.paths['/a'].get.parameters", update: {name: b, in: query}}
  - {target: "$.paths.*[?(@.operationId == 'gone')]", remove: true}
  - {target: $.paths./c, remove: true}`,
	}, parse.Options{Overlays: []string{"overlay.yaml"}})
	h.Must(t, err)
	if diff := cmp.Diff([]string{"t_renamed"}, names(result)); diff != "" || len(result.Tools[0].Arguments) != 2 {
		t.Errorf("%d arguments; %s", len(result.Tools[0].Arguments), diff)
	}
	h.Contains(t, fmt.Sprint(result.Warnings), "item.yaml:5:17: warning: the reference",
		`overlay.yaml:3:67: warning: x-mcp has no key "colour"`,
		"overlay.yaml:6:6: warning: the target $.paths./c matches nothing")
}

func TestFilters(t *testing.T) {
	files := map[string]string{"api.yaml": h.Document(`x-mcp: false
paths:
  /pets: {x-mcp: true, get: {operationId: listPets, tags: [Pet Shop]}, post: {operationId: addPet, deprecated: true}, put: {x-mcp: false}}
  /pets/{id}/toys: {delete: {operationId: dropToys, x-mcp: {enabled: true, title: Drop}}}
  /hidden: {get: {}}`)}
	for _, c := range []struct{ include, exclude, want string }{
		{"", "", "t_add_pet t_drop_toys t_list_pets"},
		{"pet_shop,dropToys", "", "t_drop_toys t_list_pets"},
		{"/pets/**", "deprecated,delete", "t_list_pets"},
		{"/pets/{id}/*,POST /pets", "", "t_add_pet t_drop_toys"},
		{"", "tag:listPets", `--exclude "tag:listPets" matches no operation`},
		{"listPet", "", `did you mean "listPets"`},
		{"get", "Pet Shop", "leave none"},
	} {
		split := func(list string) []string { return strings.FieldsFunc(list, func(r rune) bool { return r == ',' }) }
		result, err := read(t, files, parse.Options{Include: split(c.include), Exclude: split(c.exclude)})
		if err != nil {
			h.Contains(t, err.Error(), c.want)
		} else if got := strings.Join(names(result), " "); got != c.want {
			t.Errorf("%+v leaves %s", c, got)
		}
	}
}

func TestAFaultCostsOnlyWhatDependsOnIt(t *testing.T) {
	files := map[string]string{"api.yaml": h.Document(`paths:
  /a: {get: {operationId: reply, responses: {200: {content: {application/json: {schema: {$ref: '#/none'}}}}}}}
  /b: {post: {operationId: field, requestBody: {content: {application/json: {schema: {properties: {a: {$ref: '#/none'}}}}}}}}
  /c: {post: {operationId: body, requestBody: {$ref: '#/none'}}}
  /a: {put: {operationId: repeated}}`)}
	result, err := read(t, files, parse.Options{})
	h.Must(t, err)
	if got := strings.Join(names(result), " "); got != "t_field t_repeated t_reply" || result.Unusable != 1 || len(result.Warnings) != 3 {
		t.Errorf("%s, %d unusable, and %v", got, result.Unusable, result.Warnings)
	}
	_, err = read(t, files, parse.Options{Strict: true})
	h.Contains(t, fmt.Sprint(err), "--strict", "api.yaml:4:", "api.yaml:5:", "api.yaml:6:")
}

func TestSuppliers(t *testing.T) {
	const seriesID = "parameters: [{name: id, in: path, required: true, description: ID of the series, schema: {}}]"
	for _, c := range []struct{ name, route, members, others, want string }{
		{"a link", "GET /tickets/{code}", "", `
  /draw: {post: {operationId: draw, responses: {200: {links: {won: {operationId: op, parameters: {code: $response.body#/c}}}}}}}`, "t_draw"},
		{"the collection's own search", "GET /recipes/{id}/steps", "", `
  /site/search: {get: {operationId: searchSite, description: Finds articles and recipes.}}
  /recipes/complexSearch: {get: {operationId: complexSearch}}`, "t_complex_search"},
		{"an id of another thing than its path holds", "PUT /favorites/{id}", seriesID, `
  /search/series: {get: {operationId: searchSeries}}`, "t_search_series"},
	} {
		t.Run(c.name, func(t *testing.T) {
			tools := h.Parse(t, h.Operation(c.route, c.members)+c.others).Tools
			op := tools[slices.IndexFunc(tools, func(tool *parse.Tool) bool { return tool.Name == "t_op" })]
			if got := op.Arguments[0].Suppliers; len(got) == 0 || got[0] != c.want {
				t.Errorf("the suppliers are %q, want %s first", got, c.want)
			}
		})
	}
}
