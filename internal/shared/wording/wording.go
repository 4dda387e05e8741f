// Package wording splits, shortens and compares the names and sentences that a model reads.
package wording

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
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

// Nearest returns up to count of the known names that name could be a slip for, nearest first.
func Nearest(name string, known []string, count int) []string {
	type candidate struct {
		name     string
		distance int
	}
	const longestName = 128
	name = strings.ToLower(Clip(name, longestName))
	var near []candidate
	for _, other := range known {
		lower := strings.ToLower(other)
		distance := levenshtein.ComputeDistance(name, lower)
		if 2*distance <= max(len(name), len(lower)) || len(name) > 1 && strings.Contains(lower, name) {
			near = append(near, candidate{other, distance})
		}
	}
	slices.SortStableFunc(near, func(a, b candidate) int { return cmp.Compare(a.distance, b.distance) })
	names := make([]string, min(count, len(near)))
	for i := range names {
		names[i] = near[i].name
	}
	return names
}

// Invisible reports whether r shows nothing or reorders its neighbours, and so
// could tell a model what a person cannot see.
func Invisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.C, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// Singular returns the singular of a regular English plural, and any other word as it is.
func Singular(word string) string {
	switch {
	case word == "people":
		return "person"
	case len(word) < 3 || !strings.HasSuffix(word, "s") || hasEnding(word, "ss", "us", "is"):
		return word
	case hasEnding(word, "ies", "ches") && endsInSilentE(word[:len(word)-1]):
		return word[:len(word)-1]
	case hasEnding(word, "ies"):
		return word[:len(word)-3] + "y"
	case hasEnding(word, "ches", "shes", "sses", "xes", "tuses"):
		return word[:len(word)-2]
	}
	return strings.TrimSuffix(word, "s")
}

// endsInSilentE reports whether a word is one of the common English nouns in -ie or -che.
// Their plurals look like those of nouns in -y or -ch, and no rule of spelling tells them apart.
func endsInSilentE(word string) bool {
	const nouns = " birdie brownie calorie cookie die freebie genie goalie hoodie indie lie movie newbie pie prairie rookie selfie" +
		" smoothie sortie tie veggie zombie ache avalanche cache cliche headache moustache niche quiche tranche "
	return strings.Contains(nouns, " "+word+" ")
}

func hasEnding(word string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}
