package tree_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

func nested(depth int, inner string) string {
	return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
}

// Each case starts with most of one limit used, as if by other files, so that a small text reaches it.
func TestLimits(t *testing.T) {
	values := func(left int) tree.Size { return tree.Size{Values: tree.MaxValues - left} }
	bytes := func(left int) tree.Size { return tree.Size{Bytes: tree.MaxBytes - left} }
	megabyte := strings.Repeat("x", 1<<20)
	thousand := "[" + strings.Repeat("0,", 999) + "]"
	for _, c := range []struct {
		name   string
		read   tree.Size
		copied tree.Size
		text   string
		want   string // in the error, or "" for none
	}{
		{name: "the last JSON values", read: values(4), text: `{"a":[1,"b"]}`},
		{name: "too many JSON values", read: values(3), text: `{"a":[1,"b"]}`, want: "f: the document has more than 3000000 values"},
		{name: "the last YAML values", read: values(5), text: "a: &a [1]\nb: *a"},
		{name: "too many YAML values", read: values(4), text: "a: &a [1]\nb: *a", want: "f:2:4: the document has more than 3000000 values"},
		{name: "JSON that is read as YAML counts once", read: values(2), text: `{"a":1,}`},
		{name: "the last bytes", read: bytes(15), text: "[&a abc, *a]"},
		{name: "too many bytes", read: bytes(3), text: "a: 1", want: "limit of 128 MiB"},
		{name: "too many bytes after expansion", read: bytes(14), text: "[&a abc, *a]", want: "limit of 128 MiB"},
		{name: "a long string, aliased", text: "- &a " + megabyte + strings.Repeat("\n- *a", 33), want: "f:34:3: overlays and YAML aliases expand to more than 32 MiB"},
		{name: "a long key in what is aliased", text: "- &a {? " + megabyte + "}" + strings.Repeat("\n- *a", 33), want: "more than 32 MiB"},
		{name: "a long string, aliased as a key", text: "- &a " + megabyte + strings.Repeat("\n- *a : 1", 33), want: "more than 32 MiB"},
		{name: "a long string, merged", text: "- &a {k: " + megabyte + "}" + strings.Repeat("\n- <<: *a", 33), want: "more than 32 MiB"},
		{name: "the last aliased values", text: "- &a " + thousand + strings.Repeat("\n- *a", 1000)},
		{name: "too many aliased values", text: "- &a " + thousand + strings.Repeat("\n- *a", 1001), want: "more than 1000000 values"},
		{name: "merge keys in merge keys", copied: tree.Size{Values: tree.MaxCopiedValues - 3}, text: "<<: {<<: {a: 1, b: 2}}", want: "more than 1000000 values"},
		{name: "tiny items", text: strings.Repeat("- - - 0\n", tree.MaxYAMLNodes/3), want: "the limit for YAML"},
		{name: "tiny items in brackets", text: "[" + strings.Repeat("0,", tree.MaxYAMLNodes) + "]", want: "the limit for YAML"},
		{name: "the deepest JSON", text: `{"a":` + nested(tree.MaxDepth-1, "1") + "}"},
		{name: "JSON too deep", text: `{"a":` + nested(tree.MaxDepth, "1") + "}", want: "f:1:261: values are nested more than 256 deep"},
		{name: "the deepest YAML", text: nested(tree.MaxDepth, "1")},
		{name: "YAML too deep", text: nested(tree.MaxDepth+1, "1"), want: "nested more than 256 deep"},
		{name: "YAML far too deep", text: nested(1_000_000, "1"), want: "nested more than 256 deep"},
		{name: "too deep by an alias", text: "- &a " + nested(200, "1") + "\n- " + nested(56, "*a"), want: "nested more than 256 deep"},
	} {
		var budget tree.Budget
		if budget.Add(c.read, tree.Position{}) != nil || budget.AddCopy(c.copied, tree.Position{}) != nil {
			t.Fatalf("%s starts over a limit", c.name)
		}
		_, err := tree.Parse("f", nil, []byte(c.text), &budget)
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestABudgetKeepsItsFirstError(t *testing.T) {
	var budget tree.Budget
	first := budget.AddCopy(tree.Size{Values: tree.MaxCopiedValues + 1}, tree.Position{File: "first"})
	for _, size := range []tree.Size{{}, {Bytes: tree.MaxBytes + 1}} {
		if later := budget.Add(size, tree.Position{File: "later"}); later == nil || later.Error() != first.Error() {
			t.Errorf("adding %v gave %v, want %v", size, later, first)
		}
	}
}
