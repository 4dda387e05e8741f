package rank

import (
	"slices"
	"strings"
	"unicode"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// request is what a query asks for, less its ids and quoted values.
type request struct {
	words []queryWord
	// verb is the first verb of the query, or "get" for a question.
	verb string
	// names says that the query names something, and identifies that it gives an id.
	names, identifies bool
	// commands says that it is a sentence and no question, so that an unknown verb more likely writes.
	commands bool
	// object is the term for what it asks about, and many says that this is in the plural.
	object string
	many   bool
}

type queryWord struct {
	text string
	// proper marks a capitalized word in mid-sentence, which is more likely a value than a part of the API.
	proper bool
}

func readRequest(query string) (r request) {
	const mostWords = 64
	query, r.names = withoutQuotes(wording.Clip(query, 2000))
	startsSentence := true
	for token := range strings.FieldsSeq(query) {
		bare := strings.TrimFunc(token, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
		digits := len(bare) - len(strings.Map(func(c rune) rune {
			if unicode.IsDigit(c) {
				return -1
			}
			return c
		}, bare))
		switch {
		case strings.Contains(token, "://"):
		case strings.Contains(bare, "@"):
			r.words, r.names = append(r.words, queryWord{"email", true}), true
		case digits > 2 || digits > 0 && digits == len(bare):
			r.identifies = r.identifies || !isYear(bare) && len(bare) > 2 || token[0] == '#'
		default:
			capitalized := strings.IndexFunc(bare, unicode.IsUpper) == 0 && bare != "I" && !strings.HasPrefix(bare, "I'")
			proper := capitalized && !startsSentence || token[0] == '#' || token[0] == '@'
			r.names = r.names || proper && bare != strings.ToUpper(bare)
			if kind := map[byte]string{'#': "channel", '@': "user"}[token[0]]; kind != "" {
				r.words = append(r.words, queryWord{kind, true})
			}
			for _, word := range wording.Words(bare) {
				r.words = append(r.words, queryWord{word, proper})
				r.identifies = r.identifies || r.names && (word == "id" || word == "gid") // with id "a1"
				r.names = r.names || word == "named" || word == "called" || word == "titled"
			}
		}
		startsSentence = strings.ContainsAny(token[len(token)-1:], ".?!")
	}
	r.words = r.words[:min(len(r.words), mostWords)]
	const keywordsAtMost = 4
	r.commands = len(r.words) > keywordsAtMost && !strings.Contains(query, "?")
	r.readVerb()
	return r
}

// readVerb finds the action, and drops the words that only ask for it: "show me" is not about shows.
func (r *request) readVerb() {
	at := slices.IndexFunc(r.words, func(word queryWord) bool { return !word.proper && actionOf(word.text) != "" })
	if at < 0 {
		return
	}
	word, next := r.words[at].text, ""
	r.verb = actionOf(word)
	if at+1 < len(r.words) {
		next = r.words[at+1].text
	}
	switch {
	case next == "rid":
		r.verb = remove
	case word == "set" && next == "up":
		r.verb, r.words = create, slices.Replace(r.words, at, at+2, queryWord{text: create})
	case r.verb != get:
	case at > 2, (word == "tell" || word == "give") && next != "me" && next != "us":
		r.verb = "" // "is" and "get" turn up anywhere, and to tell someone else is to write
	case word != "search" && word != "find" && word != "query" && word != "download" && word != "check" && word != "count" && word != "who":
		r.words = slices.Delete(r.words, at, at+1)
	}
	r.words = slices.DeleteFunc(r.words, func(word queryWord) bool { return word.text == "me" })
}

func isYear(digits string) bool {
	return len(digits) == 4 && (strings.HasPrefix(digits, "19") || strings.HasPrefix(digits, "20"))
}

// withoutQuotes removes quoted values, but not the apostrophes within words.
func withoutQuotes(query string) (rest string, found bool) {
	closers := map[rune]rune{'"': '"', '“': '”', '`': '`', '\'': '\'', '‘': '’'}
	runes := []rune(query)
	var kept []rune
	for i := 0; i < len(runes); i++ {
		closer, opens := closers[runes[i]]
		end := i + 1
		for opens && end < len(runes) && (runes[end] != closer || end+1 < len(runes) && unicode.IsLetter(runes[end+1])) {
			end++
		}
		// A query that is all one quotation is not a value.
		if opens && end < len(runes) && (i == 0 || !unicode.IsLetter(runes[i-1])) && end-i+1 < len(runes) {
			i, found = end, true
		} else {
			kept = append(kept, runes[i])
		}
	}
	return string(kept), found
}

// findObject takes the last known noun of the first phrase that has one: "tasks" in "the open tasks of a project".
// A noun beside a name only says what is named.
func (r *request) findObject(known map[string]bool) {
	for i, word := range r.words {
		besideName := i > 0 && r.words[i-1].proper || i+1 < len(r.words) && r.words[i+1].proper
		switch term := stem(word.text); {
		case known[term] && !word.proper && !besideName:
			r.object, r.many = term, word.text != wording.Singular(word.text)
		case term == "" && r.object != "":
			return
		}
	}
}

func (r *request) mentions(text string) bool {
	return slices.ContainsFunc(r.words, func(word queryWord) bool { return word.text == text })
}
