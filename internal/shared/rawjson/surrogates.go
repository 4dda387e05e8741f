package rawjson

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

const replacementEscape = `\ufffd`

// MendSurrogates replaces each escaped half of a UTF-16 pair that stands alone in valid JSON.
// An API leaves one where it cuts text inside an emoji, and strict clients refuse the whole message for it.
func MendSurrogates(text string) string {
	const escapeLength = len(replacementEscape)
	var mended []byte // stays nil unless there is something to mend
	for at := 0; ; {
		skipped := strings.IndexByte(text[at:], '\\')
		if skipped < 0 {
			break
		}
		at += skipped
		unit := escapedUnit(text[at:])
		switch {
		case !utf16.IsSurrogate(unit):
			at += len(`\\`)
		case utf16.DecodeRune(unit, escapedUnit(text[at+escapeLength:])) != unicode.ReplacementChar:
			at += 2 * escapeLength
		default:
			if mended == nil {
				mended = []byte(text)
			}
			at += copy(mended[at:], replacementEscape)
		}
	}
	if mended == nil {
		return text
	}
	return string(mended)
}

// escapedUnit returns the UTF-16 unit of the \u escape with which a part of valid JSON starts, or 0 if it starts otherwise.
func escapedUnit(text string) rune {
	digits, isEscape := strings.CutPrefix(text, `\u`)
	if !isEscape {
		return 0
	}
	unit, _ := strconv.ParseUint(digits[:4], 16, 16) // the JSON is valid
	return rune(unit)
}
