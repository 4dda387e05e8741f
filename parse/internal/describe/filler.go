package describe

import (
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// isBanner reports whether a summary is a comment that heads a section of source code, such as "--- Users start ---".
// Generators take it for the summary of whichever operation comes next.
func isBanner(summary string) bool {
	summary = strings.TrimSpace(summary)
	return slices.ContainsFunc([]string{"---", "===", "///"}, func(rule string) bool {
		return strings.HasPrefix(summary, rule) && strings.HasSuffix(summary, rule)
	})
}

// warns reports whether a sentence matters however often it is repeated.
func warns(sentence string) bool {
	namesReplacement := wording.ContainsWords(sentence, "deprecated") && wording.ContainsWords(sentence, "instead")
	return namesReplacement || wording.SaysIrreversible(sentence) || wording.ContainsWords(sentence, "be undone")
}

// aboutScopes reports whether a sentence says what a token needs, which a model cannot change.
func aboutScopes(sentence string) bool {
	return wording.ContainsWords(sentence, "scope", "scopes") &&
		wording.ContainsWords(sentence, "oauth", "oauth2", "access token", "access tokens")
}

// restates reports whether a sentence has no word of substance that the summary lacks.
func restates(sentence, summary string) bool {
	if len(sentence) > 2*len(summary)+40 {
		return false
	}
	known := wording.Words(summary)
	return !slices.ContainsFunc(wording.Words(sentence), func(word string) bool {
		if slices.Contains([]string{
			"a", "an", "the", "of", "for", "to", "in", "this", "all", "specified", "given", "existing", "new",
			"endpoint", "use", "your",
		}, word) {
			return false
		}
		return !slices.ContainsFunc(known,
			func(other string) bool { return strings.TrimRight(other, "es") == strings.TrimRight(word, "es") })
	})
}
