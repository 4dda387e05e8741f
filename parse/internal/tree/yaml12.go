package tree

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// The parser reads YAML 1.1. It refuses a 1.2 directive and stray control characters, and breaks lines at
// U+0085 and U+2028, all of which real documents hold. Such characters pass through it in a private-use plane.
const privatePlane = 0x100000

var versionDirective = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A((?:\s|#.*)*%YAML\s+1\.)2`)
})

func needsEscape(r rune) bool {
	if r < ' ' {
		isWhitespace := r == '\t' || r == '\n' || r == '\r'
		return r != 0 && !isWhitespace
	}
	isSeparator := r == '\u2028' || r == '\u2029'
	return r > '~' && (unicode.IsControl(r) || isSeparator)
}

// forParser returns content with the same lines and columns, and whether its scalars need unescape.
func forParser(content []byte) (_ []byte, escaped bool) {
	if bytes.Contains(content, []byte("%YAML")) && versionDirective().Match(content) {
		content = versionDirective().ReplaceAll(content, []byte("${1}1"))
	}
	if !bytes.ContainsFunc(content, needsEscape) {
		return content, false
	}
	return bytes.Map(func(r rune) rune {
		if needsEscape(r) {
			return r + privatePlane
		}
		return r
	}, content), true
}

func unescape(text string) string {
	return strings.Map(func(r rune) rune {
		if r > privatePlane && needsEscape(r-privatePlane) {
			return r - privatePlane
		}
		return r
	}, text)
}
