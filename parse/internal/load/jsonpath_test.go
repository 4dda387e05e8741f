package load_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

const marked = `paths:
  /a:
    get: {operationId: a, x-internal: true, x-oai-traits: [paged], tags: [staff], x-level: 1.5}
    put: {operationId: b, x-public: true, parameters: [{name: q, in: query}]}
  /c:
    x-internal: true
    get: {operationId: c, x-public: true, x-oai-traits: {paged: true}}`

func TestFilterSpellings(t *testing.T) {
	for _, c := range []struct{ head, target, left string }{
		{"overlay: 1.0.0", "$.paths.*[?(@.x-internal == true)]", "b"},
		{"overlay: 1.1.0", "$.paths.*[?(@.x-internal == true)]", "b"},
		{"overlay: 1.0.0", "$.paths.*[?@.x-internal]", "b"},
		{"overlay: 1.0.0", "$..[?(@.x-internal)]", "b"},
		{"overlay: 1.0.0", "$.paths.*.*[?(@.x-internal == true)]", "b c"},
		{"overlay: 1.0.0", "$.paths.*.*[?(@['x-internal'] == true)]", "b c"},
		{"overlay: 1.0.0", "$.paths.*[?(@['x-internal'] == true)]", "b c"},
		{"overlay: 1.0.0", "$.paths.*.*[?(@.operationId == 'b')]", "a c"},
		{"overlay: 1.0.0", `$.paths[*][?@.operationId=="b"]`, "a c"},
		{"overlay: 1.0.0", "$..[?(@.operationId == 'b')]", "a c"},
		{"overlay: 1.0.0", "$.paths.*.*[?(@.operationId =~ /a|b/)]", "c"},
		{"overlay: 1.0.0", "$.paths.*.*[?(@.tags[*] == 'staff')]", "b c"},
		{"overlay: 1.0.0", "$.paths.*[?(@.x-level > 1.25)]", "b c"},
		{"overlay: 1.0.0", "$.paths.*.get[?@.x-oai-traits.paged]", "b"},
		{"overlay: 1.0.0", "$.paths.*.*[?(!@.x-public)]", "b c"},
		{"overlay: 1.0.0", "$.paths.*[?!@.x-public]", "b c"},
		{"overlay: 1.1.0", "$.paths./a.put", "a c"},
		{"overlay: 1.1.0\nx-speakeasy-jsonpath: legacy", "$.paths.*[?(@.x-internal)]", "a b"},

		// No second reading is tried for these.
		{"overlay: 1.1.0", "$.paths.*.*[?(@.operationId == 'b')]", "a b c"},
		{"overlay: 1.0.0\nx-speakeasy-jsonpath: rfc9535", "$.paths.*.*[?(@.operationId == 'b')]", "a b c"},
		{"overlay: 1.0.0", "$.paths['/a'][?(!@.operationId)]", "a b c"},
		{"overlay: 1.0.0", "$.paths.*.*[?(@.x-audience != 'public')]", "a b c"},
	} {
		t.Run(c.target, func(t *testing.T) {
			overlay := fmt.Sprintf("%s\nactions: [{target: %q, remove: true}]", c.head, c.target)
			d, err := open(t, files{"api.yaml": marked, "o.yaml": overlay}, load.Source{Spec: "api.yaml", Overlays: []string{"o.yaml"}})
			if err != nil {
				t.Fatal(err)
			}
			var left []string
			for item := range d.Root.Get("paths").Members {
				for operation := range item.Members {
					left = append(left, operation.Get("operationId").Strings()...)
				}
			}
			if got := strings.Join(left, " "); got != c.left {
				t.Errorf("%s are left, want %s", got, c.left)
			}
		})
	}
}

func TestUnfinishedTargets(t *testing.T) {
	for _, target := range []string{"$[", "$.a[?", "$.a[?(@.b", "$.a[?(@.b ==", "$.a[1:", "$['a"} {
		_, err := overlaid(t, "a: 1", fmt.Sprintf("{target: %q, remove: true}", target))
		wantText(t, fmt.Sprint(err), "is not a JSONPath")
	}
}

// An overlay is searched by indexes that its actions keep up to date. Each action alone starts from new ones.
func TestActionsTogetherAndAlone(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	root := "paths:"
	for i := range 40 {
		root += fmt.Sprintf("\n  /p%d: {get: {id: i%[1]d, list: [{id: i%d}]}}", i, i%3)
	}
	targets := []string{
		"$.paths['/p#']", "$.paths./p#.get", "$.paths.*[?(@.id == 'i#')]", "$.paths.*.*[?(@.id == 'i#')]", "$..[?(@.id == 'i#')]",
		"$.paths.*.get.list[?@.id == 'i#']", "$.paths['/p#'].get.list", "$.paths['/p#'].get.id",
	}
	changes := []string{"remove: true", "update: {id: i#}", "update: {get: {id: i#}}", "update: [{id: i#}]", "update: i#"}
	pick := func(from []string) string {
		return strings.ReplaceAll(from[r.IntN(len(from))], "#", fmt.Sprint(r.IntN(4)))
	}
	for range 30 {
		content := files{"api.yaml": root}
		var actions, alone []string
		for i := range 12 {
			action := fmt.Sprintf("{target: %q, %s}", pick(targets), pick(changes))
			if i%4 == 3 {
				action = pick([]string{"{target: $.paths, update: {/p#: {get: {id: i#}}}}"})
			}
			actions = append(actions, action)
			alone = append(alone, fmt.Sprint(i))
			content[alone[i]] = "overlay: 1.0.0\nactions: [" + action + "]"
		}
		content["all"] = "overlay: 1.0.0\nactions: [" + strings.Join(actions, ",") + "]"
		result := func(overlays ...string) *tree.Node {
			d, err := open(t, content, load.Source{Spec: "api.yaml", Overlays: overlays})
			if err != nil {
				t.Fatal(err)
			}
			return d.Root
		}
		together := result("all").JSON()
		if apart := result(alone...).JSON(); together != apart {
			t.Fatalf("%s\ngive %.600s\nand one at a time %.600s", content["all"], together, apart)
		}
	}
}

func BenchmarkActionForEachOperation(b *testing.B) {
	for name, action := range map[string]string{
		"by path": `{target: "$.paths['/p%d'].get", update: {summary: New}}`,
		"by id":   `{target: "$.paths.*[?(@.operationId == 'op%d')]", update: {summary: New}}`,
		"descent": `{target: "$..[?(@.operationId == 'op%d')]", update: {summary: New}}`,
		"remove":  `{target: "$.paths['/p%d']", remove: true}`,
	} {
		for _, count := range []int{3000, 12000} {
			b.Run(fmt.Sprint(name, " ", count), func(b *testing.B) {
				var root, actions strings.Builder
				for i := range count {
					fmt.Fprintf(&root, "\n  /p%d: {get: {operationId: op%[1]d, responses: {200: {description: OK}}}}", i)
					fmt.Fprintf(&actions, "\n- "+action, i)
				}
				content := files{"api.yaml": "paths:" + root.String(), "o.yaml": "overlay: 1.0.0\nactions:" + actions.String()}
				for b.Loop() {
					if _, err := open(b, content, load.Source{Spec: "api.yaml", Overlays: []string{"o.yaml"}}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
