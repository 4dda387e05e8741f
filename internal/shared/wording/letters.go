package wording

import (
	"strings"
	"unicode"
)

// Letters returns a name's letters and digits in lower case, so that next_page, nextPage and Next-Page are spelled alike.
func Letters(name string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
