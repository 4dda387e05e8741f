package wording

import "fmt"

// Count returns a number and a noun whose plural ends in s, as in "1 tool" or "2 tools".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
