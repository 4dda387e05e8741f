package rawjson_test

import (
	"encoding/json"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

func FuzzQuotingAndScanningAString(f *testing.F) {
	for _, text := range []string{"", `"`, `\`, `\"`, `\\"\\`, "é\u2028\t<]}", `""""""""`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		quoted := rawjson.Quote(text)
		value := "[" + quoted + `,{"a":1}]`
		if end := rawjson.StringEnd(value, 1); value[1:end] != quoted {
			t.Errorf("the first string of %s is not %s", value, value[1:end])
		}
		if spaced, depth := rawjson.Survey(value); spaced || depth != 2 {
			t.Errorf("%s: spaced is %t, and the depth %d", value, spaced, depth)
		}
		if unended := quoted[:len(quoted)-1]; rawjson.StringEnd(unended, 0) != len(unended) {
			t.Errorf("%s has an end", unended)
		}

		var list []string
		encoded := append(rawjson.AppendQuoteJSON([]byte("["), value), ']')
		if err := json.Unmarshal(encoded, &list); err != nil || list[0] != value {
			t.Errorf("%s does not hold %s: %v", encoded, value, err)
		}
	})
}
