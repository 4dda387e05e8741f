package naming

import (
	"slices"
	"strings"
)

// improve replaces the names that have a hash or FastAPI's suffix, wherever a better one is free. It changes no other name.
func improve(prefix string, requests []Request, names []Name) {
	r := renamer{prefix: prefix, requests: requests, names: names}
	isMechanical := func(i int) bool { return requests[i].functionName() != "" }
	r.rename(isMechanical, func(i int) []string { return requests[i].functionWords(prefix) })
	r.rename(isMechanical, func(i int) []string { return requests[i].functionAndPathWords(prefix) })

	isHashed := func(i int) bool { return names[i].isHashed }
	if !slices.ContainsFunc(names, func(name Name) bool { return name.isHashed }) {
		return
	}
	summaries := map[string]int{}
	for _, request := range requests {
		summaries[strings.ToLower(request.Summary)]++
	}
	r.rename(isHashed, func(i int) []string {
		if summaries[strings.ToLower(requests[i].Summary)] > 1 {
			return nil
		}
		return summaryWords(prefix, requests[i].Summary)
	})
	r.renameByTellingWords(func(request Request) []string {
		request.Chosen = "" // so that choosing one name changes no other
		return request.words(prefix)
	})
	r.renameByTellingWords(Request.pathWords)
}

// renamer gives requests other names, and keeps all names unique.
type renamer struct {
	prefix   string
	requests []Request
	names    []Name
	// taken has every name so far. A former one stays, so that it never comes to mean another operation.
	taken map[string]bool
}

// rename offers a name to each request that wants one and is not renamed yet. A name that two would get goes to neither.
func (r *renamer) rename(wants func(i int) bool, wordsOf func(i int) []string) {
	type offer struct {
		request int
		whole   string
	}
	offers := map[string][]offer{}
	for i, request := range r.requests {
		isSettled := request.Chosen != "" || r.names[i].Former != ""
		if isSettled || !wants(i) {
			continue
		}
		words := wordsOf(i)
		if short := shorten(r.prefix, words); len(short) > 0 && fits(r.prefix, short) {
			text := join(r.prefix, short)
			offers[text] = append(offers[text], offer{request: i, whole: join(r.prefix, words)})
		}
	}
	for text, rivals := range offers {
		if len(rivals) > 1 || !r.take(text) {
			continue
		}
		i := rivals[0].request
		name := Name{Text: text, Whole: r.names[i].Whole, Former: r.names[i].Text}
		if r.requests[i].functionName() != "" {
			name.Whole = rivals[0].whole
		}
		r.names[i] = name
	}
}

// take reserves a name, and reports whether it was free.
func (r *renamer) take(text string) bool {
	if r.taken == nil {
		r.taken = make(map[string]bool, len(r.names))
		for _, name := range r.names {
			r.taken[name.Text] = true
		}
	}
	wasFree := !r.taken[text]
	r.taken[text] = true
	return wasFree
}

// renameByTellingWords offers each hashed name those of its words that matter most.
func (r *renamer) renameByTellingWords(wordsOf func(Request) []string) {
	var all *neighbours // made only if some name is still hashed
	r.rename(func(i int) bool { return r.names[i].isHashed }, func(i int) []string {
		if all == nil {
			all = newNeighbours(r.requests, wordsOf)
		}
		return all.trim(r.prefix, i, r.requests[i].Summary+" "+r.requests[i].Description)
	})
}

// summaryWords returns the words of a summary that can serve as a name: a phrase of plain words, and not a path or a sentence.
func summaryWords(prefix, summary string) []string {
	const mostWords = 16
	phrase := strings.TrimSuffix(strings.TrimSpace(summary), ".")
	words := slices.DeleteFunc(Words(phrase), func(word string) bool { return word == "a" || word == "an" || word == "the" })
	for i := len(words) - 2; i >= 0; i-- {
		if words[i]+words[i+1] == prefix { // as in GitHub
			words = slices.Replace(words, i, i+2, prefix)
		}
	}
	// Words drops other scripts, so what is left of such a summary says little.
	isPlain := !strings.ContainsFunc(phrase, func(r rune) bool { return r > 0x24f && r != '’' || strings.ContainsRune("/.<[{", r) })
	if !isPlain || len(words) < 2 || len(words) > mostWords {
		return nil
	}
	return withoutPrefix(prefix, words)
}
