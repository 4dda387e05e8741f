package wording

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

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
		if swapsTwoLetters(name, lower) || reordersWords(name, lower) {
			distance = 1 // each is one slip, and as several it would put the right name far away
		}
		isClose := 2*distance <= max(len(name), len(lower))
		isPart := len(name) > 1 && strings.Contains(lower, name)
		if isClose || isPart {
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

// swapsTwoLetters reports whether two names differ only in the order of two neighbouring bytes.
func swapsTwoLetters(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) - 1 {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

// reordersWords reports whether two names differ only in the order of their words, as get_user and user_get do.
func reordersWords(a, b string) bool {
	if len(a) != len(b) || a == b {
		return false
	}
	wordsOfA := Words(a)
	wordsOfB := Words(b)
	slices.Sort(wordsOfA)
	slices.Sort(wordsOfB)
	return len(wordsOfA) > 1 && slices.Equal(wordsOfA, wordsOfB)
}
