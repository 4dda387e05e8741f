// Package shellword writes commands that a person is to paste into this system's usual shell: PowerShell on Windows, and else sh.
package shellword

import (
	"runtime"
	"strings"
)

// Quote returns a word as it is if the shell reads it so, and otherwise in quotes.
func Quote(word string) string { return shellOf(runtime.GOOS).quote(word) }

// Line returns the command that the shell reads as a program and its arguments.
func Line(command []string) string { return shellOf(runtime.GOOS).line(command) }

type shell struct {
	// plain are the characters besides ASCII letters and digits that need no quotes.
	plain string
	// escapes writes what would end a word in quotes.
	escapes *strings.Replacer
	// beforeQuotedProgram makes a program in quotes run.
	beforeQuotedProgram string
}

func shellOf(system string) shell {
	if system == "windows" {
		escapes := strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
		return shell{plain: `_+=:./\-`, escapes: escapes, beforeQuotedProgram: "& "}
	}
	return shell{plain: "_@+=:,./-", escapes: strings.NewReplacer("'", `'\''`)}
}

func (s shell) quote(word string) string {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	isPlain := word != "" && strings.Trim(word, alphanumeric+s.plain) == ""
	if isPlain && word[0] != '=' { // zsh reads =name as the path of a program
		return word
	}
	return "'" + s.escapes.Replace(word) + "'"
}

func (s shell) line(command []string) string {
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = s.quote(word)
	}
	if words[0] != command[0] {
		words[0] = s.beforeQuotedProgram + words[0]
	}
	return strings.Join(words, " ")
}
