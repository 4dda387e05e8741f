// Package secret keeps credentials out of results, errors and logs.
package secret

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
)

// Mask replaces a secret. It needs no escaping in JSON, URLs or HTML.
const Mask = "__MASKED_SECRET__"

// MinLength keeps a short password from blanking out ordinary words.
const MinLength = 8

// Set is some secrets, each in the forms in which an API may echo it.
type Set []form

// form is one spelling of a secret, whose punctuation may be escaped in any common way.
type form struct {
	text    string
	core    string // its longest run of letters and digits, which no escaping changes
	pattern func() *regexp.Regexp
}

// New returns the Set of those values that are long enough to mask: eight bytes or more.
func New(values ...string) Set {
	var set Set
	for i, value := range values {
		if len(value) < MinLength || slices.Contains(values[:i], value) {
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

// With returns the secrets of both sets, and changes neither.
func (s Set) With(other Set) Set {
	switch {
	case len(other) == 0:
		return s
	case len(s) == 0:
		return other
	}
	return slices.Concat(s, other)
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
	return fmt.Sprintf(`(?i:%s|%s|&#%d;|&#x%x;%s|\\*%s)`, &percent, &backslash, r, r, otherSpelling(r), regexp.QuoteMeta(string(r)))
}

// otherSpelling returns one more alternative of a pattern, for the few characters that have one.
func otherSpelling(r rune) string {
	switch r {
	case ' ':
		return `|\+`
	case '+':
		return "|-"
	case '/':
		return "|_"
	case '&':
		return "|&amp;"
	case '<':
		return "|&lt;"
	case '>':
		return "|&gt;"
	case '"':
		return "|&quot;"
	case '\'':
		return "|&apos;"
	}
	return ""
}

// Hide returns text with every secret masked, and whether there was one.
func (s Set) Hide(text string) (string, bool) {
	var found []span
	for _, f := range s {
		found = f.appendMatches(found, text)
	}
	if found == nil {
		return text, false
	}
	// Secrets may overlap, as when one is the start of another. One mask then covers them all.
	slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var masked strings.Builder
	masked.Grow(len(text) + len(found)*len(Mask))
	done := 0
	for _, match := range found {
		if match.start >= done {
			masked.WriteString(text[done:match.start])
			masked.WriteString(Mask)
		}
		done = max(done, match.end)
	}
	masked.WriteString(text[done:])
	return masked.String(), true
}

// span is where a secret stands in a text.
type span struct{ start, end int }

func (f form) appendMatches(found []span, text string) []span {
	for done := 0; strings.Contains(text[done:], f.core); {
		match := f.pattern().FindStringIndex(text[done:])
		if match == nil {
			break
		}
		found = append(found, span{start: done + match[0], end: done + match[1]})
		done += match[1]
	}
	return found
}

// TrimPartial removes from a text that was cut short an ending that starts a secret.
func (s Set) TrimPartial(text string) string {
	for _, f := range s {
		for length := len(f.text) - 1; length >= MinLength/2; length-- {
			text = strings.TrimSuffix(text, f.text[:length])
		}
	}
	return text
}
