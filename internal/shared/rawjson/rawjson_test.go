package rawjson_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

func TestQuoteLargeIntegers(t *testing.T) {
	for given, want := range map[string]string{
		`9007199254740991`:                              `9007199254740991`,
		`9007199254740992`:                              `"9007199254740992"`,
		`[-9007199254740991,-9007199254740992]`:         `[-9007199254740991,"-9007199254740992"]`,
		`{"a":"x:1234567890123456789,"}`:                `{"a":"x:1234567890123456789,"}`,
		`{"a\"":1234567890123456789,"b":1}`:             `{"a\"":"1234567890123456789","b":1}`,
		`[0.1234567890123456789,1234567890123456789.5]`: `[0.1234567890123456789,1234567890123456789.5]`,
		`[1234567890123456789e2]`:                       `[1234567890123456789e2]`,
	} {
		// The quick check looks at every sixteenth byte, so each alignment is tried.
		for padding := range 17 {
			wrap := func(value string) string { return `["` + strings.Repeat("1", padding) + `",` + value + "]" }
			if got := rawjson.QuoteLargeIntegers(wrap(given)); got != wrap(want) {
				t.Errorf("got %s, want %s", got, wrap(want))
			}
		}
		if got := rawjson.QuoteLargeIntegers(given); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestValueEnd(t *testing.T) {
	for _, value := range []string{`"a\\"`, `"\"]"`, `{"a":["}",{}]}`, `[[],[]]`, `-1.5e3`, `null`} {
		text := "[" + value + `,"next"]`
		if got := text[1:rawjson.ValueEnd(text, 1)]; got != value {
			t.Errorf("got %s, want %s", got, value)
		}
	}
}

func TestInteger(t *testing.T) {
	for literal, want := range map[string]string{
		"7": "7", "7.0": "7", "-7e2": "-700", "0.7E1": "7", "0.0": "0", "7.5": "", "1e999999999": "", "70e-1": "7",
	} {
		if got, whole := rawjson.Integer(literal); got != want || whole != (want != "") {
			t.Errorf("%s gives %q, want %q", literal, got, want)
		}
	}
}

func TestSurvey(t *testing.T) {
	type found struct {
		Spaced bool
		Depth  int
	}
	for text, want := range map[string]found{`"a [b"`: {false, 0}, `[{"a\"":[]}]`: {false, 3}, "[ 1]": {true, 1}} {
		spaced, depth := rawjson.Survey(text)
		if diff := cmp.Diff(want, found{spaced, depth}); diff != "" {
			t.Errorf("%s: %s", text, diff)
		}
	}
}

func TestObjectKeepsItsOrderAndLeavesOutEmptyMembers(t *testing.T) {
	object := rawjson.ParseObject(`{"z":1,"a":[2],"m":3}`).Without("m").With("z", "4")
	object = append(object, rawjson.TextMember("note", ""), rawjson.TextMember(`q"`, "<é>"))
	if got, want := object.String(), `{"a":[2],"z":4,"q\"":"<é>"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
