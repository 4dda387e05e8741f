package describe

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
)

// The ways in which prose says that the operation itself is deprecated, in lower case.
const (
	// "Deprecated: use b", "List pods. Deprecated since 2.0", "[Deprecated] List pods"
	deprecatedLabel = `(^|[.!] )\W*((note|warning)\W+)?deprecated( *$| *[^\w -]| -| (and|as|in|please|see|since|use)\b)`
	// "List pods (deprecated)"
	deprecatedSuffix = `([(\[]|- )deprecated\W*$`
	// "This endpoint has been deprecated"
	deprecatedStatement = `\bthis (api|call|endpoint|method|operation|route) (is|was|has been) (now )?\W*deprecated\b`
)

// These are compiled when first needed, as most documents never have the word.
var (
	summaryDeprecation = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(deprecatedLabel + "|" + deprecatedSuffix + "|" + deprecatedStatement)
	})
	// Later lines of a description are often about parameters, so a label counts only in the first.
	descriptionDeprecation = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^.*?` + deprecatedLabel + "|" + deprecatedStatement)
	})
)

// IsDeprecated reports whether the document marks an operation as deprecated, by the keyword or in its prose.
// Prose that says so of something else, such as a parameter, does not count.
func IsDeprecated(op *spec.Operation) bool {
	for line := range strings.Lines(op.Summary) {
		if saysDeprecated(line, summaryDeprecation) {
			return true
		}
	}
	return op.Deprecated || saysDeprecated(op.Description, descriptionDeprecation)
}

// onlyNamesReplacement reports whether a sentence such as "Deprecated; use setRules" says nothing of what the operation does.
func onlyNamesReplacement(sentence string) bool {
	const notice = "deprecated"
	if !strings.EqualFold(wording.Clip(sentence, len(notice)), notice) {
		return false
	}
	words := wording.Words(sentence)
	return len(words) > 2 && slices.Contains([]string{"use", "see", "please"}, words[1])
}

func saysDeprecated(text string, pattern func() *regexp.Regexp) bool {
	text = strings.ToLower(strings.TrimSpace(text))
	return strings.Contains(text, "deprecated") && pattern().MatchString(text)
}
