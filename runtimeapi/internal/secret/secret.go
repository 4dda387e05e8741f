// Package secret keeps credentials out of results, errors and logs.
package secret

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
)

// Mask replaces a secret. It needs no escaping in JSON, URLs or HTML.
const Mask = "__MASKED_SECRET__"

// minLength keeps a short password from blanking out ordinary words.
const minLength = 8

// Set is some secrets, each in the forms in which an API may echo it.
type Set []form

// form is one spelling of a secret, whose punctuation may be escaped in any common way.
type form struct {
	text    string
	core    string // its longest run of letters and digits, which no escaping changes
	pattern func() *regexp.Regexp
}

// New returns the Set of those values that are long enough to mask.
func New(values ...string) Set {
	var set Set
	for _, value := range values {
		if len(value) < minLength {
			continue
		}
		set = append(set, newForm(value), newForm(base64.RawStdEncoding.EncodeToString([]byte(value))))
		// Inside a longer text, base64 spells a value in one of three ways.
		for offset := range 3 {
			whole := value[offset:]
			whole = whole[:len(whole)/3*3]
			if len(whole) >= 6 {
				set = append(set, newForm(base64.StdEncoding.EncodeToString([]byte(whole))))
			}
		}
	}
	return set
}

func newForm(text string) form {
	var core string
	for run := range strings.FieldsFuncSeq(text, mayBeEscaped) {
		if len(run) > len(core) {
			core = run
		}
	}
	return form{text, core, sync.OnceValue(func() *regexp.Regexp {
		var pattern strings.Builder
		for _, r := range text {
			pattern.WriteString(spellings(r))
		}
		return regexp.MustCompile(pattern.String())
	})}
}

func mayBeEscaped(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// spellings returns a pattern for r as itself, and as JSON, URLs, HTML and base64url write it.
func spellings(r rune) string {
	if !mayBeEscaped(r) {
		return string(r)
	}
	var percent, backslash strings.Builder
	for _, b := range []byte(string(r)) {
		fmt.Fprintf(&percent, "%%(?:25)?%02x", b)
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		fmt.Fprintf(&backslash, `\\+u%04x`, unit)
	}
	other := map[rune]string{' ': `|\+`, '+': "|-", '/': "|_", '&': "|&amp;", '<': "|&lt;", '>': "|&gt;", '"': "|&quot;", '\'': "|&apos;"}[r]
	return fmt.Sprintf(`(?i:%s|%s|&#%d;|&#x%x;%s|\\*%s)`, &percent, &backslash, r, r, other, regexp.QuoteMeta(string(r)))
}

// Hide returns text with every secret masked, and whether there was one.
func (s Set) Hide(text string) (string, bool) {
	found := false
	for _, f := range s {
		if strings.Contains(text, f.core) && f.pattern().MatchString(text) {
			text, found = f.pattern().ReplaceAllLiteralString(text, Mask), true
		}
	}
	return text, found
}

// TrimPartial removes from a text that was cut short an ending that starts a secret.
func (s Set) TrimPartial(text string) string {
	for _, f := range s {
		for length := len(f.text) - 1; length >= minLength/2; length-- {
			text = strings.TrimSuffix(text, f.text[:length])
		}
	}
	return text
}
