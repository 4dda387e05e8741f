package rawjson

// ValueEnd returns the offset just after the value that starts at start in valid, compact JSON.
func ValueEnd(text string, start int) int {
	switch text[start] {
	case '"':
		return stringEnd(text, start)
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

func stringEnd(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

func containerEnd(text string, start int) int {
	depth := 0
	for i := start; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = stringEnd(text, i) - 1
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
