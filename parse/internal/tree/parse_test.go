package tree_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

func parse(t *testing.T, text string) *tree.File {
	t.Helper()
	file, err := tree.Parse("f", nil, []byte(text), new(tree.Budget))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestParse(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"order and digits", `{"b": 1.10, "a": 12345678901234567890}`, `{"b":1.10,"a":12345678901234567890}`},
		{"each JSON kind", ` {"a":[null,true,false,"x\n",{},[[1],{"":[2,3]}]],"\u0062":{"c":[]}}`, `{"a":[null,true,false,"x\n",{},[[1],{"":[2,3]}]],"b":{"c":[]}}`},
		{"space after scalars", "{\"a\" :1\t,\"b\":[true\r,null\n,-1e2 ],\"c\":2}\n", `{"a":1,"b":[true,null,-1e2],"c":2}`},
		{"escapes", `{"a\\":"\"\\","b":"\ud83d\ude00\ud83d\/"}`, `{"a\\":"\"\\","b":"😀�/"}`},
		{"a trailing comma", `{"a": [1, 2,],}`, `{"a":[1,2]}`},
		{"YAML numbers", "[1, +2, 1.10, .5, 1e3, 007, 0x1F, .inf, !!int '[1]']", `[1,2,1.10,0.5,1e3,"007","0x1F",".inf","[1]"]`},
		{"YAML words", "[~, True, yes, 2020-01-01, '1']", `[null,true,"yes","2020-01-01","1"]`},
		{"aliases", "a: &x {b: &k c}\nd: *x\n*k : e", `{"a":{"b":"c"},"d":{"b":"c"},"c":"e"}`},
		{"merge keys", "- &x {a: 1, b: 1}\n- {<<: [*x, {b: 2, c: 2}], a: 3}", `[{"a":1,"b":1},{"a":3,"b":1,"c":2}]`},
		{"empty documents", "---\n---\na: 1\n---\n", `{"a":1}`},
		{"nothing", "", "null"},
		{"YAML 1.2", "%YAML 1.2\n---\na: b\u0085c\fd", "{\"a\":\"b\u0085c\\fd\"}"},
	} {
		if got := parse(t, c.text).Root.JSON(); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestRepeatedKeys(t *testing.T) {
	var many string
	for i := range 20 {
		many += fmt.Sprintf(`"k%d":0,`, i)
	}
	for _, c := range []struct {
		text, want string
		repeats    int
	}{
		{`{"a":[1],"a":[1]}`, `{"a":[1]}`, 0},
		{`{"a":1,"b":2,"a":"1"}`, `{"a":"1","b":2}`, 1},
		{`{"a":[{"x":1}],"a":[{"y":1}]}`, `{"a":[{"y":1}]}`, 1},
		{`{"a":{"x":1},"b":{"w":0},"a":{"y":2},"a":{"z":3}}`, `{"a":{"x":1,"y":2,"z":3},"b":{"w":0}}`, 0},
		{`{"a":{"x":1},"a":{"y":2},"a":{"y":3},"a":{"x":4}}`, `{"a":{"y":3,"x":4}}`, 1},
		{`{` + many + `"a":1,"a":2}`, `{` + many + `"a":2}`, 1},
		{`{` + strings.Repeat(`"a":1,"a":2,`, 200) + `"a":3}`, `{"a":3}`, 100},
		{"b: &b {x: 1, x: 1}\nc: {a: *b, a: {y: 2}}\nd: {a: *b, a: {z: 3}}", `{"b":{"x":1},"c":{"a":{"x":1,"y":2}},"d":{"a":{"x":1,"z":3}}}`, 0},
	} {
		file := parse(t, c.text)
		if got := file.Root.JSON(); got != c.want || len(file.Repeats) != c.repeats {
			t.Errorf("%.80s: got %s with %d repeats, want %s with %d", c.text, got, len(file.Repeats), c.want, c.repeats)
		}
	}
}

func TestFaults(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"{\"a\": 1\n \"b\": \"}", "f:2:2: broken JSON"},
		{"{}}", "f:1:3: broken JSON"},
		{"a: 1\nb: \xff", "f:2:4: this is not UTF-8"},
		{"a:\r\n\tb: 1\r\n", `"\tb: 1"`},
		{"a: [1,\n\n  2", "in what starts at line 1"},
		{"a: 1\n---\nb: 2", "f:3:1: a second YAML document"},
		{"a: &a [*a]", "f:1:8: the alias *a is inside its own anchor"},
	} {
		if _, err := tree.Parse("f", nil, []byte(c.text), new(tree.Budget)); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestPositions(t *testing.T) {
	long := strings.Repeat("x", 3000)
	for _, c := range []struct{ text, want string }{
		{"{\n  \"a\":\n 1}", "f:2:3"},
		{`{"b":"` + long + `","a":1}`, "f:1:3009"},
		{`{` + strings.Repeat("\n", 2500) + `"b":"` + long + `","a":1}`, "f:2501:3008"},
		{"b: &b 1\n\na:\n  *b", "f:3:1"},
	} {
		if got := parse(t, c.text).Root.Get("a").Position().String(); got != c.want {
			t.Errorf("%.20q: a is at %s, want %s", c.text, got, c.want)
		}
	}
}

func TestDecoded(t *testing.T) {
	for _, saved := range []string{"é", "\xef\xbb\xbfé", "\xff\xfe\xe9\x00", "\xfe\xff\x00\xe9"} {
		if got, err := io.ReadAll(tree.Decoded(strings.NewReader(saved))); err != nil || string(got) != "é" {
			t.Errorf("%q is read as %q (%v)", saved, got, err)
		}
	}
}

func TestNodesReadLeniently(t *testing.T) {
	root := parse(t, "{one: a, many: [a, 1, {}, true], none: null, on: 'Yes', off: off}").Root
	for key, want := range map[string][]string{"one": {"a"}, "many": {"a", "1", "true"}, "none": nil, "absent": nil} {
		if got := root.Get(key).Strings(); !slices.Equal(got, want) {
			t.Errorf("%s has the strings %q, want %q", key, got, want)
		}
	}
	for key, want := range map[string][2]bool{"on": {true, false}, "off": {false, true}, "one": {}, "absent": {}} {
		if got := [2]bool{root.Get(key).True(), root.Get(key).False()}; got != want {
			t.Errorf("%s is true and false: %v, want %v", key, got, want)
		}
	}
	if got := root.Get("many", ""); got != nil {
		t.Errorf("a list has the member %s", got.JSON())
	}
}

func TestOver(t *testing.T) {
	base := parse(t, "{a: 1, b: 1, $ref: far}").Root
	got := parse(t, "{$ref: near, a: 2, c: 2}").Root.Over(base, "$ref").JSON()
	if want := `{"b":1,"$ref":"far","a":2,"c":2}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := base.JSON(); got != `{"a":1,"b":1,"$ref":"far"}` {
		t.Errorf("the base became %s", got)
	}
}
