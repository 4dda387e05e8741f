package pathtemplate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
)

func TestVariables(t *testing.T) {
	for template, want := range map[string][]pathtemplate.Variable{
		"/pets":             nil,
		"/{id}/x/{id}.{f}":  {{"id", "id", false}, {"f", "f", false}},
		"/{id:[0-9]{2}}/x":  {{"id:[0-9]{2}", "id", false}},
		"/{+a}/{b*}/{c...}": {{"+a", "a", true}, {"b*", "b", true}, {"c...", "c", true}},
		"/{n=shelves/*}":    {{"n=shelves/*", "n", true}},
		"/{n=*}/{m=**}":     {{"n=*", "n", false}, {"m=**", "m", true}},
		"/a}/{open":         {{"open", "open", false}},
	} {
		if got := pathtemplate.Variables(template); !slices.Equal(got, want) {
			t.Errorf("%s has %v, want %v", template, got, want)
		}
	}
}

func TestSegments(t *testing.T) {
	for template, want := range map[string][]pathtemplate.Segment{
		"":                   {{}},
		"/pets/":             {{}, {"pets", false, "pets", "pets"}, {}},
		"v{a}-{b}.json/x":    {{"v{a}-{b}.json", true, "v", ".json"}, {"x", false, "x", "x"}},
		"{n=shelves/*}:move": {{"{n=shelves/*}:move", true, "", ":move"}},
	} {
		if got := pathtemplate.Segments(template); !slices.Equal(got, want) {
			t.Errorf("%q has %v, want %v", template, got, want)
		}
	}
}

func TestFill(t *testing.T) {
	bracket := func(text string) string { return "<" + text + ">" }
	if got := pathtemplate.Fill("/a/{b}.c{d:x{2}}", strings.ToUpper, bracket); got != "/A/<b>.C<d:x{2}>" {
		t.Errorf("with escaping: %s", got)
	}
	if got := pathtemplate.Fill("/a/{b}/c", nil, bracket); got != "/a/<b>/c" {
		t.Errorf("without escaping: %s", got)
	}
}
