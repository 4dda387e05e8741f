package rank

import (
	"slices"
	"strings"
	"unicode"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/verb"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

const (
	mostQueryBytes = 2000
	mostWords      = 64
	mostKeywords   = 4 // a longer query is a sentence
)

// request is what a query asks for, less its ids and quoted values.
type request struct {
	words []queryWord
	// action is that of the query's first verb, or get for a question.
	action verb.Action
	// hasName says that the query names a thing, and hasID that it gives an id.
	hasName bool
	hasID   bool
	// isCommand says that it is a sentence and no question, so that an unknown verb more likely writes.
	isCommand bool
	// object is the term for what it asks about, and isPlural says that it asks about several.
	object   string
	isPlural bool
}

type queryWord struct {
	text string
	// isProper marks a capitalized word in mid-sentence, which is more likely a value than a part of the API.
	isProper bool
}

func readRequest(query string) request {
	var r request
	query, r.hasName = withoutQuotes(wording.Clip(query, mostQueryBytes))
	startsSentence := true
	for token := range strings.FieldsSeq(query) {
		r.readToken(token, startsSentence)
		startsSentence = strings.ContainsAny(token[len(token)-1:], ".?!")
	}
	r.words = r.words[:min(len(r.words), mostWords)]
	r.isCommand = len(r.words) > mostKeywords && !strings.Contains(query, "?")
	r.readVerb()
	return r
}

// readToken reads the text between two spaces.
func (r *request) readToken(token string, startsSentence bool) {
	bare := strings.TrimFunc(token, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	digits := countDigits(bare)
	switch {
	case strings.Contains(token, "://"):
	case strings.Contains(bare, "@"):
		r.words = append(r.words, queryWord{text: "email", isProper: true})
		r.hasName = true
	case digits > 2 || digits > 0 && digits == len(bare):
		isID := token[0] == '#' || len(bare) > 2 && !isYear(bare)
		r.hasID = r.hasID || isID
	default:
		isMention := token[0] == '#' || token[0] == '@'
		isProper := isMention || isCapitalized(bare) && !startsSentence
		isAcronym := bare == strings.ToUpper(bare)
		r.hasName = r.hasName || isProper && !isAcronym
		if kind := map[byte]string{'#': "channel", '@': "user"}[token[0]]; kind != "" {
			r.words = append(r.words, queryWord{text: kind, isProper: true})
		}
		for _, word := range wording.Words(bare) {
			r.addWord(queryWord{text: word, isProper: isProper})
		}
	}
}

func (r *request) addWord(word queryWord) {
	r.words = append(r.words, word)
	switch word.text {
	case "id", "gid":
		r.hasID = r.hasID || r.hasName // with id "a1"
	case "named", "called", "titled":
		r.hasName = true
	}
}

func countDigits(text string) int {
	digits := 0
	for _, c := range text {
		if unicode.IsDigit(c) {
			digits++
		}
	}
	return digits
}

func isYear(digits string) bool {
	return len(digits) == 4 && (strings.HasPrefix(digits, "19") || strings.HasPrefix(digits, "20"))
}

// isCapitalized reports whether a word starts with a capital and is not the pronoun.
func isCapitalized(word string) bool {
	isPronoun := word == "I" || strings.HasPrefix(word, "I'")
	return strings.IndexFunc(word, unicode.IsUpper) == 0 && !isPronoun
}

// readVerb finds the action, and drops the words that only ask for it: "show me" is not about shows.
func (r *request) readVerb() {
	const latestReadingVerb = 2 // "is" and "get" turn up anywhere in a sentence
	at := slices.IndexFunc(r.words, func(word queryWord) bool { return !word.isProper && actionOf(word.text) != unknown })
	if at < 0 {
		return
	}
	verb := r.words[at].text
	next := r.wordAt(at + 1).text
	addressesAnother := (verb == "tell" || verb == "give") && next != "me" && next != "us"
	r.action = actionOf(verb)
	switch {
	case next == "rid":
		r.action = remove
	case verb == "set" && next == "up":
		r.action = create
		r.words = slices.Replace(r.words, at, at+2, queryWord{text: "create"})
	case r.action != get:
	case at > latestReadingVerb || addressesAnother:
		r.action = unknown
	case !isSpecificRead(verb):
		r.words = slices.Delete(r.words, at, at+1)
	}
	r.words = slices.DeleteFunc(r.words, func(word queryWord) bool { return word.text == "me" })
}

// isSpecificRead reports whether a verb tells one kind of read from another.
func isSpecificRead(verb string) bool {
	return slices.Contains([]string{"search", "find", "query", "download", "check", "count", "who"}, verb)
}

// findObject takes the last known noun of the first phrase that has one: "tasks" in "the open tasks of a project".
// A noun beside a name only says what is named.
func (r *request) findObject(known map[string]bool) {
	for i, word := range r.words {
		isPartOfName := r.wordAt(i-1).isProper || word.isProper || r.wordAt(i+1).isProper
		switch term := stem(word.text); {
		case known[term] && !isPartOfName:
			r.object = term
			r.isPlural = word.text != wording.Singular(word.text)
		case term == "" && r.object != "":
			return
		}
	}
}

// wordAt returns the word at a position, or the zero word beyond either end.
func (r *request) wordAt(i int) queryWord {
	if i < 0 || i >= len(r.words) {
		return queryWord{}
	}
	return r.words[i]
}

// needsLookup reports whether the request names a thing without giving its id.
func (r *request) needsLookup() bool { return r.hasName && !r.hasID }

func (r *request) mentions(text string) bool {
	return slices.ContainsFunc(r.words, func(word queryWord) bool { return word.text == text })
}
