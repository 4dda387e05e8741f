package confirm

import (
	"fmt"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// codeSpan returns one line of text as a CommonMark code span, inside which nothing is markup.
// Unlike escapes, its backticks leave the text as it is for a host that shows no Markdown.
func codeSpan(line string) string {
	longestRun := 0
	for run := range strings.FieldsFuncSeq(line, func(r rune) bool { return r != '`' }) {
		longestRun = max(longestRun, len(run))
	}
	if longestRun == 0 {
		return "`" + line + "`"
	}
	// The spaces keep the text's own backticks apart from the fence. Markdown does not show them.
	fence := strings.Repeat("`", longestRun+1)
	return fence + " " + line + " " + fence
}

// inert returns a title or a name from the document on one line, as a code span if it could be markup or a link.
func inert(text string) string {
	line := spellOutInvisible(text)
	// An underscore within a word, as in a tool's name, is not markup.
	mayBeMarkup := strings.ContainsAny(line, "`*~[<&\\:@$") || strings.Contains(" "+line, " _") || strings.Contains(line, "www.")
	if mayBeMarkup {
		return codeSpan(line)
	}
	return line
}

// spellOutInvisible writes each line break and invisible character of text as its JSON escape.
func spellOutInvisible(text string) string {
	var line strings.Builder
	for _, r := range text {
		if wording.Invisible(r) || r == '\n' {
			fmt.Fprintf(&line, `\u%04x`, r)
		} else {
			line.WriteRune(r)
		}
	}
	return line.String()
}
