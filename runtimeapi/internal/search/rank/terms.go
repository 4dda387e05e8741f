package rank

import (
	"github.com/kljensen/snowball/english"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// stem returns a word's term, or "" for a word that tells nothing.
func stem(word string) string {
	switch word {
	case "me", "my", "mine", "myself", "authenticated":
		return self
	case "up", "down", "off", "out", "own", "all", "now":
		return word
	case "please", "want", "need", "would", "could", "let", "us", "ve", "ll", "re", "d", "m", "given",
		"specified", "using", "named", "called", "also", "id", "ids":
		return ""
	}
	if english.IsStopWord(word) {
		return ""
	}
	return english.Stem(wording.Singular(word), true)
}

// spelling returns the term for a word as it is spelled, which tells dependents from dependencies.
func spelling(word string) string { return "=" + wording.Singular(word) }

// self is the term for the person who asks.
const self = "<self>"
