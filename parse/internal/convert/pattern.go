package convert

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

const longestPattern = 300

// portable reports whether a pattern is valid, and means the same, in Go and in JavaScript with the u flag.
// Go's parser judges the first; the rest is what JavaScript is stricter about.
func portable(pattern string) bool {
	anchoredInside := strings.HasPrefix(pattern, "/^") || strings.Contains(pattern, "$/")
	inSlashes := len(pattern) > 2 && pattern[0] == '/' && anchoredInside // /^a$/ matches nothing
	if inSlashes || len(pattern) > longestPattern || visible(pattern) == "" {
		return false
	}
	if _, err := syntax.Parse(pattern, syntax.Perl); err != nil {
		return false
	}
	for rest := pattern; rest != ""; {
		length := 1
		switch rest[0] {
		case '\\':
			length, _ = escapeLength(rest, false)
		case '[':
			length = classLength(rest)
		case '{':
			length = repeatLength(rest)
		case ']', '}':
			return false
		case '(':
			if strings.HasPrefix(rest, "(?") && !strings.HasPrefix(rest, "(?:") {
				return false
			}
		}
		assertion := slices.Contains([]string{"^", "$", `\b`, `\B`}, rest[:length])
		rest = rest[length:]
		repeated := rest != "" && strings.ContainsAny(rest[:1], "*+?{")
		if length == 0 || assertion && repeated {
			return false
		}
	}
	return true
}

// escapeLength returns the length of the escape that starts text, or 0 if JavaScript lacks it, and whether it is a set.
func escapeLength(text string, inClass bool) (length int, set bool) {
	switch letter := text[1:2]; {
	case strings.Contains("dDwWsS", letter):
		return 2, true
	case strings.Contains(`^$\.*+?()[]{}|/tnrfv`, letter):
		return 2, false
	case inClass && letter == "-", !inClass && strings.Contains("bB", letter):
		return 2, false
	case letter == "x" && text[2] != '{':
		return 4, false
	case letter == "p" || letter == "P":
		// Both know the general categories, such as L and Nd, by their short names.
		name, _, _ := strings.Cut(text[2:], "}")
		if category, braced := strings.CutPrefix(name, "{"); braced && unicode.Categories[category] != nil {
			return len(name) + 3, true
		}
	}
	return 0, false
}

func classLength(text string) int {
	start := len(text) - len(strings.TrimPrefix(text[1:], "^"))
	afterSet := false
	for i := start; i < len(text); {
		length := 1
		set := false
		switch text[i] {
		case ']':
			if i == start {
				return 0
			}
			return i + 1
		case '\\':
			length, set = escapeLength(text[i:], true)
		case '[':
			if strings.HasPrefix(text[i:], "[:") {
				return 0
			}
		case '-':
			if afterSet && !strings.HasPrefix(text[i:], "-]") {
				return 0 // [\w-.]
			}
		}
		endsRange := i > start+1 && text[i-1] == '-' && text[i-2] != '\\'
		if length == 0 || set && endsRange {
			return 0
		}
		i += length
		afterSet = set
	}
	return 0
}

func repeatLength(text string) int {
	counts, _, closed := strings.Cut(text[1:], "}")
	least, most, _ := strings.Cut(counts, ",")
	if !closed || least == "" || strings.Trim(least+most, "0123456789") != "" {
		return 0
	}
	return len(counts) + 2
}
