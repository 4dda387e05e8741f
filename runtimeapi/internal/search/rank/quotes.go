package rank

import "unicode"

// cutQuotes returns a query without its quoted values, and those values. An apostrophe within a word quotes nothing.
func cutQuotes(query string) (rest string, values []string) {
	runes := []rune(query)
	var kept []rune
	for i := 0; i < len(runes); i++ {
		end, isQuote := quoteEnd(runes, i)
		isWholeQuery := i == 0 && end == len(runes)-1
		if isQuote && !isWholeQuery {
			values = append(values, string(runes[i+1:end]))
			i = end
		} else {
			kept = append(kept, runes[i])
		}
	}
	return string(kept), values
}

// quoteEnd returns the position of the mark that closes a quotation, if one opens at start.
func quoteEnd(runes []rune, start int) (end int, found bool) {
	isLetterAt := func(i int) bool { return i >= 0 && i < len(runes) && unicode.IsLetter(runes[i]) }
	closer, opens := closingQuote(runes[start])
	if !opens || isLetterAt(start-1) {
		return 0, false
	}
	for end := start + 1; end < len(runes); end++ {
		if runes[end] == closer && !isLetterAt(end+1) {
			return end, true
		}
	}
	return 0, false
}

func closingQuote(opener rune) (closer rune, opens bool) {
	switch opener {
	case '"', '`', '\'':
		return opener, true
	case '“':
		return '”', true
	case '‘':
		return '’', true
	}
	return 0, false
}
