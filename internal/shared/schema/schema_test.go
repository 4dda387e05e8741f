package schema_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func decoder() *schema.Decoder {
	return schema.NewDecoder([]catalog.Definition{
		{Name: "node", Schema: `{"type":"object","properties":{"next":{"$ref":"node"}}}`},
		{Name: "word", Schema: `{"type":"string"}`},
	})
}

func TestDecodingAndLinkingGiveTheSameText(t *testing.T) {
	const digits = `{"type":"string","pattern":"^-?[0-9]{16,}$"}`
	for text, types := range map[string]string{
		`{"type":"string","enum":["a"],"format":"date","pattern":"a","maxLength":1,"default":"a"}`: "[string] false",
		`{"type":"array","uniqueItems":true,"items":{"$ref":"word"}}`:                              "[array] false",
		`{"type":"object","properties":{"a":{}},"required":["a"],"additionalProperties":false}`:    "[object] false",
		`{"anyOf":[{"$ref":"word"},{"type":"null"}],"description":"A word"}`:                       "[string] true",
		`{"anyOf":[{"type":"integer"},{"type":"string"},{"type":"null"}]}`:                         "[integer string] true",
		`{"anyOf":[{"type":"integer","minimum":1},` + digits + `]}`:                                "[integer] false",
		`{"anyOf":[{"type":"integer"},` + digits + `,{"type":"null"}],"description":"An id"}`:      "[integer] true",
		`{"xml":{"name":"a","prefix":"p","namespace":"urn:p","attribute":true}}`:                   "[] true",
		`{"enum":["a",1]}`: "[] false",
	} {
		s := decoder().Decode(text)
		if got := schema.Link(s, func(*schema.Definition) {}); got != text {
			t.Errorf("got  %s\nwant %s", got, text)
		}
		if got := fmt.Sprint(s.Types(), s.AdmitsNull()); got != types {
			t.Errorf("%s admits %s, want %s", text, got, types)
		}
	}
}

func TestInline(t *testing.T) {
	for _, c := range []struct {
		text  string
		limit int
		fits  bool
	}{{`{"$ref":"word"}`, 17, true}, {`{"$ref":"word"}`, 16, false}, {`{"$ref":"node"}`, 1000, false}} {
		if got, fits := schema.Inline(nil, decoder().Decode(c.text), c.limit); fits != c.fits {
			t.Errorf("%s in %d bytes: got %s, %t", c.text, c.limit, got, fits)
		}
	}
}

func TestFit(t *testing.T) {
	long := strings.Repeat("Some words. ", 20)
	described := `{"type":"object","properties":{"a":{"type":"string","description":"` + long + `"}},"description":"Top"}`
	longName := strings.Repeat("x", 200)
	deep := `{"type":"object","properties":{"a":{"type":"object","properties":{"needed":{},"` + longName + `":{}},"required":["needed"]}}}`
	for _, c := range []struct {
		name, text string
		linked     bool
		budget     int
		want       string
		opened     []string
	}{
		{"what fits stays", described, false, 1000, described, nil},
		{"references cost no description", described, true, 1000, described, nil},
		{"references are followed", `{"$ref":"word"}`, true, 1000, `{"type":"string"}`, nil},
		{"recursion is left open", `{"$ref":"node"}`, true, 1000, `{"type":"object","properties":{"next":{"type":"object"}}}`, []string{"next"}},
		{"nested descriptions go first", described, false, 100, `{"type":"object","properties":{"a":{"type":"string"}},"description":"Top"}`, nil},
		{
			"then what is deep and optional", deep, false, 150,
			`{"type":"object","properties":{"a":{"type":"object","properties":{"needed":{}},"required":["needed"]}}}`, []string{"a"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := decoder().Fit([]string{c.text}, c.linked, c.budget)[0]
			if got.Text != c.want || !slices.Equal(got.Opened, c.opened) {
				t.Errorf("got  %s %q\nwant %s %q", got.Text, got.Opened, c.want, c.opened)
			}
		})
	}
}

func TestAt(t *testing.T) {
	s := decoder().Decode(`{"properties":{"a.b":{"items":{"anyOf":[{"properties":{"c":{"type":"integer"}}},{"$ref":"node"}]}}}}`)
	for path, want := range map[string]schema.Type{"a.b.c": schema.Integer, "a.b.next.next": schema.Object, "a.c": ""} {
		if got := s.At(path).Resolved().Type; got != want {
			t.Errorf("%s has the type %q, want %q", path, got, want)
		}
	}
}
