package wording

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// ContainsWords reports whether text has any of the phrases as whole words, in any case.
// Each phrase must be in lower case and not empty: "date" is in "Start date", but not in "candidate".
func ContainsWords(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	for _, phrase := range phrases {
		for from := 0; ; {
			found := strings.Index(text[from:], phrase)
			if found < 0 {
				break
			}
			start := from + found
			before, _ := utf8.DecodeLastRuneInString(text[:start])
			after, _ := utf8.DecodeRuneInString(text[start+len(phrase):])
			if !isWordCharacter(before) && !isWordCharacter(after) {
				return true
			}
			from = start + 1
		}
	}
	return false
}

func isWordCharacter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// SaysIrreversible reports whether text warns that something cannot be undone.
func SaysIrreversible(text string) bool {
	// Nearly every text lacks the stems of all the phrases, and three searches are quicker than one for each phrase.
	text = strings.ToLower(text)
	hasStem := strings.Contains(text, "undo") || strings.Contains(text, "rever") || strings.Contains(text, "revoca")
	return hasStem && ContainsWords(text,
		"cannot be undone", "can not be undone", "can't be undone", "can’t be undone", "cannot undo", "can't undo", "no way to undo",
		"cannot be reversed", "can not be reversed", "can't be reversed", "cannot be reverted",
		"irreversible", "irreversibly", "not reversible", "non-reversible", "irrevocable", "irrevocably")
}
