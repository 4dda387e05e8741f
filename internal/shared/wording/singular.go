package wording

import (
	"slices"
	"strings"
)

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
