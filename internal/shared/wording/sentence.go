package wording

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sentence returns text with a full stop, unless it ends in one or the like.
func Sentence(text string) string {
	if text == "" || strings.TrimRight(text, ".!?:;,。…") != text {
		return text
	}
	return text + "."
}

// Then returns text with one more sentence.
func Then(text, sentence string) string { return strings.TrimSpace(Sentence(text) + " " + sentence) }

// Sentences splits plain text after each full stop and at each line break.
func Sentences(text string) []string {
	var sentences []string
	for text != "" {
		end := sentenceEnd(text)
		if sentence := strings.TrimSpace(text[:end]); sentence != "" {
			sentences = append(sentences, sentence)
		}
		text = text[end:]
	}
	return sentences
}

func sentenceEnd(text string) int {
	for i, r := range text {
		switch r {
		case '\n', '。':
			return i + utf8.RuneLen(r)
		case '.', '!', '?':
			if rest, spaced := strings.CutPrefix(text[i+1:], " "); spaced && !abbreviated(text[:i], rest) {
				return i + 1
			}
		}
	}
	return len(text)
}

// abbreviated reports whether a full stop between before and after only ends a short form.
func abbreviated(before, after string) bool {
	word := strings.ToLower(before[strings.LastIndexAny(before, " (")+1:])
	next, _ := utf8.DecodeRuneInString(after)
	looksShortened := len(word) <= 4 || strings.Contains(word, ".")
	return looksShortened && unicode.IsLower(next) ||
		slices.Contains([]string{"e.g", "eg", "i.e", "ie", "vs", "ex", "cf", "approx", "u.s"}, word)
}

// Shorten cuts text to at most limit bytes: between sentences where it can, else between words.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := 0
	for next := sentenceEnd(text); next <= limit; next += sentenceEnd(text[next:]) {
		end = next
	}
	if whole := strings.TrimSpace(text[:end]); whole != "" {
		return whole
	}
	const ellipsis = "…"
	if limit <= len(ellipsis) {
		return ""
	}
	head := Clip(text, limit-len(ellipsis))
	if space := strings.LastIndexByte(head, ' '); space > limit/2 {
		head = head[:space]
	}
	return strings.TrimRight(head, " ,;:") + ellipsis
}

// Clip cuts text to at most limit bytes, between characters.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:max(limit, 0)]
}

// Line returns text with single spaces, and no invisible characters.
func Line(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case Invisible(r):
			return -1
		}
		return r
	}, text)
	if strings.Contains(text, "  ") {
		return strings.Join(strings.Fields(text), " ")
	}
	return strings.TrimSpace(text)
}
