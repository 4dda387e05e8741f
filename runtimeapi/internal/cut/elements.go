package cut

import (
	"strings"
	"unicode/utf8"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// firstElement is the offset after the opening bracket or quote.
const firstElement = 1

// elements is a value in compact JSON, seen as the items of a list, the entries of a map or the characters of a text.
// Any other value has none.
type elements string

func (e elements) isText() bool { return e[0] == '"' }

func (e elements) isScalar() bool { return e[0] != '"' && e[0] != '[' && e[0] != '{' }

// hasMore reports whether an element follows an offset.
func (e elements) hasMore(offset int) bool { return !e.isScalar() && offset < len(e)-1 }

func (e elements) count() int {
	if e.isText() {
		return countCharacters(string(e[1 : len(e)-1]))
	}
	count := 0
	for offset := firstElement; e.hasMore(offset); offset = e.end(offset) {
		count++
	}
	return count
}

// start passes over the comma at an offset, if there is one.
func (e elements) start(offset int) int {
	if !e.isText() && e[offset] == ',' {
		return offset + 1
	}
	return offset
}

// end returns the offset just after the element that follows an offset.
func (e elements) end(offset int) int {
	if e.isText() {
		return offset + characterLength(string(e[offset:]))
	}
	return rawjson.ValueEnd(string(e), e.valueStart(offset))
}

// valueStart returns where the value of the item or entry that follows an offset starts.
func (e elements) valueStart(offset int) int {
	if e[0] == '{' {
		return rawjson.ValueEnd(string(e), e.start(offset)) + len(":")
	}
	return e.start(offset)
}

// enclose puts some elements between the brackets or quotes.
func (e elements) enclose(some string) string { return string(e[:1]) + some + string(e[len(e)-1:]) }

// countCharacters counts the characters of a JSON string's content.
func countCharacters(text string) int {
	count := 0
	for {
		escape := strings.IndexByte(text, '\\')
		if escape < 0 {
			return count + utf8.RuneCountInString(text)
		}
		count += utf8.RuneCountInString(text[:escape]) + 1
		text = text[escape+characterLength(text[escape:]):]
	}
}

// characterLength returns the bytes that the first character of a JSON string's content takes.
func characterLength(text string) int {
	if text[0] != '\\' {
		_, length := utf8.DecodeRuneInString(text)
		return length
	}
	if text[1] != 'u' {
		return len(`\n`)
	}
	code := strings.ToLower(text[2:6])
	startsPair := "d800" <= code && code <= "dbff"
	if startsPair && strings.HasPrefix(text[6:], `\u`) {
		return len(`\ud83d\ude00`)
	}
	return len(`\u00e9`)
}
