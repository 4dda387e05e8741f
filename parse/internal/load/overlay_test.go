package load_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
)

func overlaid(t *testing.T, root, actions string) (*load.Document, error) {
	t.Helper()
	content := files{
		"api.yaml":     root,
		"overlay.yaml": "overlay: 1.0.0\nactions: [" + actions + "]",
		"item.yaml":    "get: {$ref: '#/op'}\nop: {a: 1}",
	}
	return open(t, content, load.Source{Spec: "api.yaml", Overlays: []string{"overlay.yaml"}})
}

func TestOverlay(t *testing.T) {
	for _, c := range []struct{ name, root, actions, want string }{
		{"objects merge", "a: {b: 1, c: [1]}", "{target: $, update: {a: {c: [2], d: 1.10}}}", `{"a":{"b":1,"c":[1,2],"d":1.10}}`},
		{"a list gains items", "a: [1]", "{target: $.a, update: {b: 2}}, {target: $.a, update: [3, 4]}", `{"a":[1,{"b":2},3,4]}`},
		{"a scalar takes its new type", "{a: 1, b: x, c: null, d: x}", "{target: $, update: {a: x, b: 2, c: true, d: null}}", `{"a":"x","b":2,"c":true,"d":null}`},
		{"another kind replaces", "{a: [1], b: {}}", "{target: $, update: {a: {}, b: 1}}", `{"a":{},"b":1}`},
		{"remove", "{a: [1, 2, 1.5, x], b: 1, c: 2}", "{target: '$.a[?@ < 2]', remove: true}, {target: $.b, remove: true, update: 3}", `{"a":[2,"x"],"c":2}`},
		{"copy", "{a: {b: 1}, c: {d: 2}}", "{target: $.c, copy: $.a}", `{"a":{"b":1},"c":{"d":2,"b":1}}`},
		{"a copy into its own source", "a: {b: {}, c: {}}", "{target: $.a.*, copy: $.a}", `{"a":{"b":{"b":{},"c":{}},"c":{"b":{},"c":{}}}}`},
		{"copies are separate", "{a: {}, b: {}}", "{target: $.*, update: {c: {}}}, {target: $.a.c, update: {d: 1}}", `{"a":{"c":{"d":1}},"b":{"c":{}}}`},
		{"aliases are separate", "{a: &a {}, b: *a}", "{target: $.a, update: {c: 1}}", `{"a":{"c":1},"b":{}}`},
		{"the older JSONPath", "paths: {/a: {}}", "{target: $.paths./a, update: {b: 1}}", `{"paths":{"/a":{"b":1}}}`},
		{"a search after an edit", "{a: {b: {c: 1}, d: [{c: 2}]}}", "{target: $.a, update: {d: [3]}}, {target: $..c, remove: true}", `{"a":{"b":{},"d":[{},3]}}`},
		{"an edit beside what no target reads", "{a: {b: {c: [1]}, d: {e: 1}}}", "{target: $.a.d, update: 2}", `{"a":{"b":{"c":[1]},"d":2}}`},
		{"a key as the target", "{a: 1, b: 2}", "{target: $.a~, update: c}, {target: $.b~, remove: true}", `{"c":1}`},
		{"operations of other files", "paths: {/a: {$ref: item.yaml}}", "{target: $.paths.*.get, update: {b: 2}}", `{"paths":{"/a":{"get":{"a":1,"b":2},"op":{"a":1}}}}`},
		{"a path item that is the root", "paths: {/a: {$ref: '#'}}", "", `{"paths":{"/a":{"paths":{"/a":{"$ref":"#"}}}}}`},

		{"a setting for what is hidden", "x-mcp: false", "{target: $, update: {x-mcp: {name: a}}}", `{"x-mcp":{"enabled":false,"name":"a"}}`},
		{"a setting for what is shown", "x-mcp: true", "{target: $, update: {x-mcp: {name: a}}}", `{"x-mcp":{"enabled":true,"name":"a"}}`},
		{"hiding keeps settings", "x-mcp: {name: a}", "{target: $, update: {x-mcp: false}}", `{"x-mcp":{"name":"a","enabled":false}}`},
		{"showing keeps settings", "x-mcp: {enabled: false, name: a}", "{target: $, update: {x-mcp: true}}", `{"x-mcp":{"enabled":true,"name":"a"}}`},
		{"x-mcp as the target", "x-mcp: false", `{target: "$['x-mcp']", update: {name: a}}`, `{"x-mcp":{"enabled":false,"name":"a"}}`},
		{"settings by copy", "{x-mcp: false, b: {name: a}}", `{target: "$['x-mcp']", copy: $.b}`, `{"x-mcp":{"enabled":false,"name":"a"},"b":{"name":"a"}}`},
		{"hiding, then a setting", "{}", "{target: $, update: {x-mcp: false}}, {target: $, update: {x-mcp: {name: a}}}", `{"x-mcp":{"enabled":false,"name":"a"}}`},
		{"one short form over another", "x-mcp: true", "{target: $, update: {x-mcp: false}}", `{"x-mcp":false}`},
		{"hiding where x-mcp is empty", "x-mcp:", "{target: $, update: {x-mcp: false}}", `{"x-mcp":{"enabled":false}}`},
		{"an empty update of what is hidden", "x-mcp: false", "{target: $, update: {x-mcp: null}}", `{"x-mcp":{"enabled":false}}`},
		{"other keys have no short form", "a: false", "{target: $, update: {a: {b: 1}}}", `{"a":{"b":1}}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			d, err := overlaid(t, c.root, c.actions)
			if err != nil {
				t.Fatal(err)
			}
			if got := d.Root.JSON(); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestOverlayProblems(t *testing.T) {
	many := "a: [" + strings.Repeat("{},", 2000) + "]"
	deep := "a: " + strings.Repeat("{a: ", 200) + "{z: {}}" + strings.Repeat("}", 200)
	for _, c := range []struct{ name, root, actions, want string }{
		{"no match", "a: 1", "{target: $.b, remove: true}", "overlay.yaml:2:12: warning: the target $.b matches nothing"},
		{"no JSONPath", "a: 1", "{target: a, remove: true}", `the target "a" is not a JSONPath`},
		{"no source", "a: 1", "{target: $.a, copy: $.b}", "warning: the copy $.b matches nothing"},
		{"two sources", "{a: 1, b: 2}", "{target: $.a, copy: $.*}", "matches 2 values"},
		{"a long string for many targets", many, "{target: $.a.*, update: {b: " + strings.Repeat("x", 20_000) + "}}", "more than 32 MiB"},
		{"many values for many targets", many, "{target: $.a.*, copy: $.a}", "more than 1000000 values"},
		{"a list that doubles", "a: [" + strings.Repeat("x", 1000) + "]", strings.Repeat("{target: $.a, copy: $.a},", 40), "more than 32 MiB"},
		{"too large to search", `{"a":[` + strings.Repeat("0,", 2_000_000) + "0]}", "{target: $..b, remove: true}", "searches more than"},
		{"too deep", deep, "{target: $..z, copy: $.a}", "nested more than 256 deep"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d, err := overlaid(t, c.root, c.actions)
			if err != nil {
				wantText(t, err.Error(), c.want)
				return
			}
			wantText(t, fmt.Sprint(d.Problems.Sorted()), c.want)
		})
	}
}

func TestOverlayKeepsPositions(t *testing.T) {
	d, err := overlaid(t, "a: 1\nb: 1", "{target: $, update: {a: 2}}")
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{"a": "overlay.yaml:2:32", "b": "api.yaml:2:1"} {
		wantText(t, d.Root.Get(key).Position().String(), want)
	}
}
