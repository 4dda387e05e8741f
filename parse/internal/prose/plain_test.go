package prose_test

import (
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/prose"
)

func TestPlain(t *testing.T) {
	for source, want := range map[string]string{
		"Send `Bearer <token>` or Basic <name>":                                             "Send Bearer <token> or Basic <name>.",
		"keeps snake_case, 2 * 3 and a < b":                                                 "keeps snake_case, 2 * 3 and a < b.",
		"## Limits\n* one\n* two":                                                           "Limits: one. two.",
		"Does it.\n\nFor example:\n```sh\ncurl x\n```\nThen stop":                           "Does it. Then stop.",
		"| Code | Means |\n|---|---|\n| 1 | low |":                                          "1 low.",
		"> [!WARNING]\n> Slow. For more information, see [x][1].\n\n[1]: https://x.example": "Warning: Slow.",
		"<note>Careful</note><style>p{}</style> <img src=x>now":                             "Careful now.",
		"hid\u200bden\U000E0041 &#8238;text":                                                "hidden text.",
		"&lt;p&gt;escaped&lt;/p&gt; twice":                                                  "escaped. twice.",
	} {
		if got := prose.NewCleaner().Plain(source); got != want {
			t.Errorf("%q gives %q, want %q", source, got, want)
		}
	}
}
