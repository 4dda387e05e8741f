package rawjson

import "strings"

// largestSafeInteger is 2^53 - 1. Past it, JavaScript gives two integers the same value.
const largestSafeInteger = "9007199254740991"

// QuoteLargeIntegers turns each integer that JavaScript could round into a string. text is valid, compact JSON.
func QuoteLargeIntegers(text string) string {
	if !mayHoldLargeInteger(text) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text) + len(text)/16)
	copied := 0
	for i := 0; i < len(text); {
		startsValue := text[i] == '"' || text[i] == '-' || isDigit(text[i])
		if !startsValue {
			i++
			continue
		}
		end := ValueEnd(text, i)
		if isLargeInteger(text[i:end]) {
			out.WriteString(text[copied:i])
			out.WriteString(`"` + text[i:end] + `"`)
			copied = end
		}
		i = end
	}
	out.WriteString(text[copied:])
	return out.String()
}

// mayHoldLargeInteger looks only at every sixteenth byte, as one of them falls in any run of digits that is long enough.
func mayHoldLargeInteger(text string) bool {
	for i := 0; i < len(text); i += len(largestSafeInteger) {
		if !isDigit(text[i]) {
			continue
		}
		start := i
		for start > 0 && isDigit(text[start-1]) {
			start--
		}
		for i+1 < len(text) && isDigit(text[i+1]) {
			i++
		}
		startsNumber := start == 0 || strings.IndexByte(":,[-", text[start-1]) >= 0
		if startsNumber && isLargeInteger(text[start:i+1]) {
			return true
		}
	}
	return false
}

func isLargeInteger(value string) bool {
	digits := strings.TrimPrefix(value, "-")
	if len(digits) < len(largestSafeInteger) || !IsDigits(digits) {
		return false
	}
	return len(digits) > len(largestSafeInteger) || digits > largestSafeInteger
}

// IsDigits reports whether text is one or more ASCII digits and nothing else.
func IsDigits(text string) bool {
	for i := range len(text) {
		if !isDigit(text[i]) {
			return false
		}
	}
	return text != ""
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
