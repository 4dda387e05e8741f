package reply_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

// FuzzRedact wants a result to have all of a reply but what is at the paths, and no trace of that.
func FuzzRedact(f *testing.F) {
	h.AddChoices(f, 100)
	f.Fuzz(func(t *testing.T, input []byte) {
		choices := h.Choices{Bytes: input, Keys: []string{"a", "b", "a", "b", "0", "A", "a.b", "*", "", "-a", "data"}, RepeatsKeys: true}
		var written []string
		var paths [][]string
		for range 1 + choices.Below(3) {
			steps, path := choices.Path("a", "b", "a", "b", "0", "1", "*", "-a", "data")
			paths = append(paths, steps)
			written = append(written, path)
		}
		spacing := strings.NewReplacer(",", choices.OneOf(",", " ,\n\t"), ":", choices.OneOf(":", " : "))
		body := spacing.Replace(choices.Object(5))
		if choices.Below(2) == 0 {
			body = "[" + body + "," + choices.Value(3) + "]"
		}

		document := h.Operation("GET /x", "x-mcp: {redact: "+rawjson.Strings(written)+"}")
		server := h.NewDirect(t, h.Parse(t, document).Catalog, runtimeapi.Options{APIHandler: h.Reply("application/json", body)})
		answer := server.CallAs(t, "ann", "t_op", "{}")

		want := h.Prune(h.Decode(t, body), func(place h.Place, value any) bool {
			isRedacted := slices.ContainsFunc(paths, func(path []string) bool { return place.IsAt(path, true) })
			if text, isText := value.(string); isText && isRedacted {
				h.Contains(t, answer.Text, "!"+text)
			}
			return !isRedacted
		})
		if diff := cmp.Diff(want, h.Decode(t, answer.Get("data").Raw)); diff != "" {
			t.Errorf("redacting %q of %s (-want +got):\n%s", written, body, diff)
		}
	})
}
