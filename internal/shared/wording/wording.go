// Package wording splits, shortens and compares the names and sentences that a model reads.
package wording

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words splits prose or an identifier in any case convention into lower-case words:
// "listHTTPProxies" gives list, http and proxies.
func Words(text string) []string {
	words := make([]string, 0, len(text)/5+1)
	start := -1
	var previous rune
	for i, r := range text {
		inWord := isWordCharacter(r)
		if start >= 0 {
			startsNext := unicode.IsUpper(r) && startsWord(previous, i-start, text[i+utf8.RuneLen(r):])
			if !inWord || startsNext {
				words = append(words, strings.ToLower(text[start:i]))
				start = -1
			}
		}
		if start < 0 && inWord {
			start = i
		}
		previous = r
	}
	if start >= 0 {
		words = append(words, strings.ToLower(text[start:]))
	}
	return words
}

// startsWord decides at a capital: listHTTPProxies has three words, but IDs, OAuth and IPv6 are one each.
func startsWord(previous rune, lengthSoFar int, rest string) bool {
	if !unicode.IsUpper(previous) {
		return !unicode.IsDigit(previous) || lengthSoFar > 1
	}
	lower := rest[:len(rest)-len(strings.TrimLeftFunc(rest, unicode.IsLower))]
	switch lower {
	case "", "s", "v":
		return false
	case "uth":
		return lengthSoFar > 1
	}
	return true
}

// Snake returns text in snake case.
func Snake(text string) string { return strings.Join(Words(text), "_") }

// Invisible reports whether r shows nothing or reorders its neighbours, and so
// could tell a model what a person cannot see.
func Invisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.C, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
