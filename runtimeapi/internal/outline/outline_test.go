package outline

import (
	"strings"
	"testing"
)

func TestID(t *testing.T) {
	huge := strings.Repeat("x", 200_000)
	for _, c := range []struct{ name, message, want string }{
		{"first", `{"id":7,"params":{"a":"` + huge + `"}}`, "7"},
		{"after a huge params", `{"params":{"a":["` + huge + `"]},"id":"a\"b"}`, `"a\"b"`},
		{"after a huge string", `{"params":"` + huge + `\"\\","id":7}`, "7"},
		{"after much space", `{` + strings.Repeat(" ", 200_000) + `"id" : 7 }`, "7"},
		{"after deep nesting", `{"params":` + strings.Repeat("[", 200_000) + strings.Repeat("]", 200_000) + `,"id":7}`, "7"},
		{"not an argument's", `{"params":{"id":1,"b":"\"},\"id\":2"},"id":3}`, "3"},
		{"with every digit", `{"id":9007199254740993}`, "9007199254740993"},
		{"in a message that is cut short", `{"id":7,"params":{"a`, "7"},
		{"that is itself cut short", `{"id":7`, "null"},
		{"that is too long to keep", `{"id":"` + huge + `"}`, "null"},
		{"that is an object", `{"id":{"a":1}}`, "null"},
		{"that is not JSON", `{"id":7x,"a":1}`, "null"},
		{"of a notification", `{"method":"a","params":{"id":1}}`, "null"},
		{"of a batch", `[{"id":1}]`, "null"},
		{"of garbage", huge, "null"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var inPieces Outline
			for i := range len(c.message) {
				_, _ = inPieces.Write([]byte{c.message[i]})
			}
			if whole := Of([]byte(c.message)).ID(); whole != c.want || inPieces.ID() != c.want {
				t.Errorf("got %.50s whole and %.50s in pieces, want %s", whole, inPieces.ID(), c.want)
			}
			if len(inPieces.text) > longestOutline {
				t.Errorf("%d bytes were kept", len(inPieces.text))
			}
		})
	}
}

func TestRefusal(t *testing.T) {
	for message, id := range map[string]string{
		`{"id":7,"method":"ping"}`: "7",
		`{"id":7}`:                 "7",
		`{"id":7,"result":{}}`:     "null",
		`{"id":7,"error":{}}`:      "null",
	} {
		want := `{"jsonrpc":"2.0","id":` + id + `,"error":{"code":-1,"message":"a\nb"}}` + "\n"
		if got := string(Of([]byte(message)).Refusal(-1, "a\nb")); got != want {
			t.Errorf("%s: got %s, want %s", message, got, want)
		}
	}
}
