package rawjson

import "strings"

// Survey reports whether JSON text has white space between its tokens, and how deep it nests.
// Unlike a validator it does not recurse, so it is safe on any text.
func Survey(text string) (spaced bool, deepest int) {
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = StringEnd(text, i) - 1
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			depth--
		case ' ', '\n', '\r', '\t':
			spaced = true
		}
	}
	return spaced, deepest
}

// ValueEnd returns the offset just after the value that starts at start in valid, compact JSON.
func ValueEnd(text string, start int) int {
	switch text[start] {
	case '"':
		return StringEnd(text, start)
	case '{', '[':
		return containerEnd(text, start)
	}
	for i := start; i < len(text); i++ {
		switch text[i] {
		case ',', ']', '}':
			return i
		}
	}
	return len(text)
}

// StringEnd returns the offset just after the string whose opening quote is at start, or the text's length if it has no end.
func StringEnd(text string, start int) int {
	for end := start + 1; ; end++ {
		skipped := strings.IndexByte(text[end:], '"')
		if skipped < 0 {
			return len(text)
		}
		end += skipped
		backslashes := 0
		for text[end-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return end + 1
		}
	}
}

func containerEnd(text string, start int) int {
	depth := 0
	for i := start; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = StringEnd(text, i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}
