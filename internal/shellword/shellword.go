// Package shellword writes the words of a command that a person is to paste into a shell.
package shellword

import "strings"

// Quote quotes a word where a shell would not read it as one plain word.
func Quote(word string) string {
	if strings.ContainsAny(word, " \t\n'\"`$&;|<>()[]{}*?!#") {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return word
}
