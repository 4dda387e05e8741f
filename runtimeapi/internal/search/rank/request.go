package rank

import (
	"slices"
	"strings"
	"unicode"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/verb"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

const (
	mostQueryBytes   = 2000
	mostWords        = 64
	mostDigitsInWord = 2 // a token with more is an id, unless the API has that word
	mostKeywords     = 4 // a longer query is a sentence
)

// request is what a query asks for, less its ids and quoted values.
type request struct {
	words []queryWord
	// terms are those of its words that tell something, in order.
	terms []string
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
	term string // "" if it tells nothing
	// isProper marks a capitalized word in mid-sentence, which is more likely a value than a part of the API.
	isProper bool
}

func (x *Index) readRequest(query string) request {
	query, values := cutQuotes(wording.Clip(query, mostQueryBytes))
	r := request{hasName: values != nil, hasID: slices.ContainsFunc(values, looksLikeID)}
	startsSentence := true
	for token := range strings.FieldsSeq(query) {
		r.readToken(token, startsSentence, x.hasWord)
		startsSentence = strings.ContainsAny(token[len(token)-1:], ".?!")
	}
	r.words = r.words[:min(len(r.words), mostWords)]
	isSentence := len(r.words) > mostKeywords || isArticle(r.wordAt(1).text)
	r.isCommand = isSentence && !strings.Contains(query, "?")
	r.readVerb()
	for i, word := range r.words {
		term := stem(word.text)
		r.words[i].term = term
		if term != "" {
			r.terms = append(r.terms, term)
		}
	}
	r.findObject(x.objects)
	return r
}

// readToken reads the text between two spaces. isKnown reports whether the API has a word.
func (r *request) readToken(token string, startsSentence bool, isKnown func(string) bool) {
	bare := strings.TrimFunc(token, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	digits := countDigits(bare)
	isMention := token[0] == '#' || token[0] == '@'
	switch {
	case strings.Contains(token, "://"):
	case strings.Contains(bare, "@"):
		r.words = append(r.words, queryWord{text: "email", isProper: true})
		r.hasName = true
	case digits > 0 && isMention:
		r.hasID = true
	case digits > mostDigitsInWord:
		words := knownWords(bare, isKnown)
		for _, word := range words {
			r.addWord(queryWord{text: word})
		}
		r.hasID = r.hasID || words == nil && looksLikeID(bare)
	case digits == len(bare): // a small number is a count
	default:
		isProper := isMention || isCapitalized(bare) && !startsSentence
		isAcronym := bare == strings.ToUpper(bare)
		r.hasName = r.hasName || isProper && !isAcronym
		for _, word := range wording.Words(bare) {
			r.addWord(queryWord{text: word, isProper: isProper})
		}
	}
}

// knownWords tells a word with digits from an id. It returns the token as the API writes it, such as
// x509 or X.509 for either, or nil if the API does not have it.
func knownWords(token string, isKnown func(string) bool) []string {
	written := wording.Words(token)
	joined := strings.Join(written, "")
	firstDigit := strings.IndexFunc(joined, unicode.IsDigit)
	split := []string{joined[:firstDigit], joined[firstDigit:]}
	for _, words := range [][]string{written, {joined}, split} {
		if !slices.ContainsFunc(words, func(word string) bool { return !isKnown(word) }) {
			return words
		}
	}
	return nil
}

func (r *request) addWord(word queryWord) {
	switch word.text {
	case "id":
		r.hasID = r.hasID || r.hasName // with id "a1"
	case "named", "called", "titled":
		r.hasName = true
	case "like":
		if previous := r.wordAt(len(r.words) - 1).text; previous == "would" || previous == "d" {
			return
		}
	}
	r.words = append(r.words, word)
}

func isArticle(word string) bool { return word == "a" || word == "an" || word == "the" }

func countDigits(text string) int {
	digits := 0
	for _, c := range text {
		if unicode.IsDigit(c) {
			digits++
		}
	}
	return digits
}

func looksLikeID(text string) bool {
	return countDigits(text) > mostDigitsInWord && !isYear(text) && !strings.Contains(text, " ")
}

func isYear(digits string) bool {
	return len(digits) == 4 && (strings.HasPrefix(digits, "19") || strings.HasPrefix(digits, "20"))
}

// isCapitalized reports whether a word starts with a capital and is not the pronoun.
func isCapitalized(word string) bool {
	isPronoun := word == "I" || strings.HasPrefix(word, "I'")
	return strings.IndexFunc(word, unicode.IsUpper) == 0 && !isPronoun
}

// readVerb finds the action, and drops the words that only ask for it, which could be taken for a noun: "show", "view".
func (r *request) readVerb() {
	const latestReadingVerb = 2 // "is" and "get" turn up anywhere in a sentence
	if r.startsWithOtherWrite() {
		r.isCommand = true
		return
	}
	at := slices.IndexFunc(r.words, func(word queryWord) bool { return !word.isProper && actionOf(word.text) != unknown })
	if at < 0 {
		return
	}
	word := r.words[at].text
	next := r.wordAt(at + 1).text
	addressesAnother := (word == "tell" || word == "give") && next != "me" && next != "us"
	r.action = actionOf(word)
	switch {
	case next == "rid":
		r.action = remove
	case word == "set" && next == "up":
		r.action = create
		r.words = slices.Replace(r.words, at, at+2, queryWord{text: "create"})
	case r.action != get:
	case at > latestReadingVerb || addressesAnother:
		r.action = unknown
	case len(r.words) > 1 && !isSpecificRead(word):
		r.words = slices.Delete(r.words, at, at+1)
	}
	if len(r.words) > 1 { // "show me reviews" is not about the caller, but "get me" is
		r.words = slices.DeleteFunc(r.words, func(word queryWord) bool { return word.text == "me" })
	}
}

// startsWithOtherWrite reports whether the first word is a verb that writes, but is none of the four actions: "merge", "restart".
func (r *request) startsWithOtherWrite() bool {
	first := verb.Lookup(r.wordAt(0).text)
	return first.Kind.Writes() && first.Action == unknown && first.AsNoun != verb.Mostly
}

// isSpecificRead reports whether a verb tells one kind of read from another.
func isSpecificRead(word string) bool {
	return slices.Contains([]string{"list", "search", "find", "query", "download", "check", "count"}, word)
}

// findObject takes the last known noun of the first phrase that has one: "tasks" in "the open tasks of a project".
// A noun beside a name only says what is named.
func (r *request) findObject(known map[string]bool) {
	for i, word := range r.words {
		isPartOfName := r.wordAt(i-1).isProper || word.isProper || r.wordAt(i+1).isProper
		switch {
		case known[word.term] && !isPartOfName:
			r.object = word.term
			r.isPlural = word.text != wording.Singular(word.text)
		case word.term == "" && r.object != "":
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
