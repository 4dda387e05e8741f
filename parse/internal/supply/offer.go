package supply

import (
	"path"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// thingScores holds the things whose ids a tool gives, each with a score for how surely.
type thingScores map[string]int

// add scores the names of one thing, the first of which is the most particular.
func (s thingScores) add(things []string, score int) {
	const vaguerPenalty = 4
	for position, thing := range things {
		s[thing] = max(s[thing], score-vaguerPenalty*min(position, 1))
	}
}

// thingsGiven returns the things whose ids a read or a query gives.
func (e *entry) thingsGiven() thingScores {
	scores := thingScores{}
	route := shape(e.Route())
	noun := slices.DeleteFunc(lastNoun(route), isListingWord)
	listNames := listsIn(e.Reply, "", 0, nil)
	mayList := e.Reply == nil || listNames != nil || slices.Contains(e.nameWords(), "list")
	isCurrentUser := path.Base(route) == "me"

	scoreOfLists := replyScore
	switch {
	case e.Searches:
		scoreOfLists = searchScore - 5
		scores.add(names(noun), searchScore+5)
		scores.add(names(searchedCollection(route)), searchScore+3)
		words := e.nameWords()
		if len(noun) == 0 {
			words = append(words, e.searchableWords()...)
		}
		for _, word := range words {
			scores.add([]string{word}, searchScore-12)
		}
	case (mayList || isCurrentUser) && !endsInVariable(route):
		scores.add(names(noun), listScore)
	}
	for _, name := range listNames {
		scores.add(names(slices.DeleteFunc(singulars(name), isTypeWord)), scoreOfLists)
	}
	if isCurrentUser || path.Base(route) == "user" {
		scores.add([]string{"user"}, listScore)
	}
	return scores
}

func (e *entry) nameWords() []string { return singulars(e.Name + " " + e.Route()) }

// searchableWords returns what a search for anything says that it finds: in its description and its arguments' values.
func (e *entry) searchableWords() []string {
	words := singulars(wording.Clip(e.Description, 300))
	for _, s := range e.schemas {
		words = append(words, singulars(strings.Join(enumValues(s), " "))...)
	}
	return words
}

func isListingWord(word string) bool {
	return slices.Contains([]string{"list", "search", "find", "all", "get", "lookup"}, word)
}

// searchedCollection returns the words for what a route such as /recipes/complexSearch searches in general.
func searchedCollection(route string) []string {
	parent, last := path.Split(route)
	words := singulars(last)
	isGeneralSearch := slices.Contains(words, "search") && !slices.Contains(words, "by")
	if !isGeneralSearch || endsInVariable(strings.TrimSuffix(parent, "/")) {
		return nil
	}
	return lastNoun(parent)
}

// isTypeWord reports whether a word of a schema's name says what form a thing has, and not what it is.
func isTypeWord(word string) bool {
	return slices.Contains([]string{
		"object", "simple", "simplified", "compact", "response", "summary", "full", "base", "minimal", "dto",
		"model", "result", "obj",
	}, word) ||
		strings.Trim(word, "0123456789") == ""
}

// listsIn appends the names, by property and by schema, of the lists near the top of a reply.
func listsIn(s *schema.Schema, name string, depth int, found []string) []string {
	const deepestList = 2
	if s == nil {
		return found
	}
	for _, alternative := range s.Alternatives() {
		if alternative.Items != nil {
			found = append(found, name)
			if alternative.Items.Ref != nil {
				found = append(found, alternative.Items.Ref.Name)
			}
		}
		// The lists inside a thing are its details; only an envelope's are what the reply is about.
		if depth >= deepestList || alternative.Property("id") != nil {
			continue
		}
		for _, property := range alternative.Properties {
			if generic := slices.Contains([]string{"items", "data", "results", "value", "values"}, property.Name); generic {
				property.Name = name
			}
			found = listsIn(property.Schema, property.Name, depth+1, found)
		}
	}
	return found
}
