package wording_test

import (
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

func TestTextFunctions(t *testing.T) {
	words := func(text string) string { return strings.Join(wording.Words(text), " ") }
	sentences := func(text string) string { return strings.Join(wording.Sentences(text), "|") }
	shorten := func(text string) string { return wording.Shorten(text, 20) }
	clip := func(text string) string { return wording.Clip(text, 3) }
	nearest := func(name string) string {
		return strings.Join(wording.Nearest(name, []string{"toolsets", "title", "toolset", "fields", "out", "otp"}, 2), " ")
	}
	for _, c := range []struct {
		function   func(string) string
		text, want string
	}{
		{words, "listHTTPProxies", "list http proxies"},
		{words, "userIDs OAuth2Token IPv6 3D", "user ids oauth2 token ipv6 3d"},
		{words, "SMSAuth_größe", "sms auth größe"},
		{sentences, "One, e.g. Two. Three! v1.2 is out\nFour。Five", "One, e.g. Two.|Three!|v1.2 is out|Four。|Five"},
		{sentences, "At most 5 sec. each. Finished. then more", "At most 5 sec. each.|Finished.|then more"},
		{shorten, "Exactly twenty bytes", "Exactly twenty bytes"},
		{shorten, "One. Two. Three is too long.", "One. Two."},
		{shorten, "Several words, and no full stop", "Several words…"},
		{clip, "abéc", "ab"},
		{wording.Line, " a\n\tb\u202e\x7f  c ", "a b c"},
		{wording.Sentence, "Done", "Done."},
		{wording.Sentence, "Done?", "Done?"},
		{wording.Singular, "policies", "policy"},
		{wording.Singular, "movies", "movie"},
		{wording.Singular, "calories", "calorie"},
		{wording.Singular, "anchovies", "anchovy"},
		{wording.Singular, "tranches", "tranche"},
		{wording.Singular, "branches", "branch"},
		{wording.Singular, "boxes", "box"},
		{wording.Singular, "status", "status"},
		{wording.Singular, "people", "person"},
		{nearest, "Toolst", "toolset toolsets"},
		{nearest, "otu", "out otp"},
		{nearest, "tuo", ""},
		{nearest, "zzz", ""},
	} {
		if got := c.function(c.text); got != c.want {
			t.Errorf("%q gives %q, want %q", c.text, got, c.want)
		}
	}
}

func TestContainsWords(t *testing.T) {
	for text, want := range map[string]bool{
		"Start Date": true, "candidate, date": true, "x-date-y": true, "The Request ID.": true,
		"candidate": false, "dates": false, "édate": false, "request idea": false, "": false,
	} {
		if got := wording.ContainsWords(text, "date", "request id"); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}
