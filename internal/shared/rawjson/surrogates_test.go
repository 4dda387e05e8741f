package rawjson_test

import (
	"testing"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

func TestMendSurrogates(t *testing.T) {
	for given, want := range map[string]string{
		`"\u00e9\n\\"`:         `"\u00e9\n\\"`,
		`"\ud83d\uDC4D"`:       `"\ud83d\uDC4D"`,
		`"\\ud83d"`:            `"\\ud83d"`,
		`"\\\ud83d"`:           `"\\\ufffd"`,
		`"\uD83D"`:             `"\ufffd"`,
		`"\udc4d\ud83d"`:       `"\ufffd\ufffd"`,
		`"\ud83d\ud83d\udc4d"`: `"\ufffd\ud83d\udc4d"`,
		`"\ud83d\\udc4d"`:      `"\ufffd\\udc4d"`,
		`["\ud83d","\udc4d"]`:  `["\ufffd","\ufffd"]`,
	} {
		if got := rawjson.MendSurrogates(given); got != want {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
	}
}
