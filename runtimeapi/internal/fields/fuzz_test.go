package fields_test

import (
	"slices"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/fields"
)

// FuzzSelect wants each text that the paths ask for to be shown once, and each that they leave out not at all.
func FuzzSelect(f *testing.F) {
	h.AddChoices(f, 200)
	f.Fuzz(func(t *testing.T, input []byte) {
		choices := h.Choices{Bytes: input, Keys: []string{"a", "b", "a", "b", "0", "a.b", "*", ""}}
		var written []string
		var keeps, drops [][]string
		for range 1 + choices.Below(3) {
			steps, path := choices.Path("a", "b", "0", "1", "*")
			switch {
			case choices.Below(2) == 0:
				drops = append(drops, steps)
				path = "-" + path
			case path == "*":
				keeps = append(keeps, nil)
			default:
				keeps = append(keeps, steps)
			}
			written = append(written, path)
		}
		data := choices.Value(5)

		selection, err := fields.Select(t.Context(), data, written)
		h.Must(t, err)
		h.Decode(t, selection.Data)
		h.Prune(h.Decode(t, data), func(place h.Place, value any) bool {
			text, isText := value.(string)
			if !isText {
				return true
			}
			isDropped := isWithin(place, drops)
			isKept := keeps == nil || isWithin(place, keeps)
			_, isItem := place[len(place)-1].(int)
			want := 0
			if isKept && !isDropped {
				want = 1
			}
			mayStay := isItem && !isKept && !isDropped // a list on the way keeps its items that have no fields
			if shown := strings.Count(selection.Data, text); shown != want && !mayStay {
				t.Errorf("%q of %s shows %s %d times: %s", written, data, text, shown, selection.Data)
			}
			return true
		})
	})
}

// isWithin reports whether one of the paths names a place, or something that holds it.
func isWithin(place h.Place, paths [][]string) bool {
	for length := range len(place) + 1 {
		if slices.ContainsFunc(paths, func(path []string) bool { return place[:length].IsAt(path, false) }) {
			return true
		}
	}
	return false
}
