package supply

import (
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// need is an argument that identifies something by a value that a person would not know.
type need struct {
	argument   *catalog.Argument
	things     []string // what it identifies, in the singular, most particular first
	collection string   // the shape of the path before it, if it is in the path
}

func singulars(text string) []string {
	words := wording.Words(text)
	for i, word := range words {
		words[i] = wording.Singular(word)
	}
	return words
}

// names returns the ways to name a thing: "pull request" is also "request".
func names(words []string) []string {
	switch len(words) {
	case 0:
		return nil
	case 1:
		return words
	}
	return []string{strings.Join(words, ""), words[len(words)-1]}
}

// anyValue stands for a variable in a shape.
const anyValue = "{}"

// shape returns a route without its variables' names, its extension or a last slash.
func shape(route string) string {
	unnamed := pathtemplate.Fill(route, nil, func(string) string { return anyValue })
	return strings.TrimSuffix(strings.TrimSuffix(unnamed, ".json"), "/")
}

func endsInVariable(shape string) bool { return strings.HasSuffix(shape, anyValue) }

// lastNoun returns the words of a shape's last literal segment.
func lastNoun(shape string) []string {
	for _, segment := range slices.Backward(strings.Split(shape, "/")) {
		if words := singulars(segment); len(words) > 0 {
			return words
		}
	}
	return nil
}

// enumValues returns the values to which a schema limits a value or a list's items, in any of its branches.
func enumValues(s *schema.Schema) []string {
	var values []string
	for _, alternative := range s.Alternatives() {
		values = append(values, alternative.Enum...)
		if alternative.Items != nil {
			values = append(values, alternative.Items.Resolved().Enum...)
		}
	}
	return values
}

// needOf reports whether an argument, whose schema is s, takes an id if it goes by a name, and of what.
func needOf(op *catalog.Operation, a *catalog.Argument, name string, s *schema.Schema) (need, bool) {
	isChosen := a.Fixed == "" && a.Paging == ""
	if !isChosen || a.In == catalog.Header || a.In == catalog.WholeBody {
		return need{}, false
	}
	words := singulars(name)
	if len(words) == 0 || enumValues(s) != nil {
		return need{}, false
	}
	last := words[len(words)-1]
	namedAsID := endsInIDWord(words, a.In)
	if namedAsID {
		words = words[:len(words)-1]
	}
	n := need{argument: a, things: names(words)}
	if a.In == catalog.Path {
		n.collection = shapeBefore(op.Route(), a.WireName())
		if !endsInVariable(n.collection) {
			collected := names(lastNoun(n.collection))
			namedAsID = namedAsID || namesMember(last, collected)
			n.things = append(n.things, collected...)
		}
	}

	// A write's bare id may be of another thing than its path holds: PUT /favorites/{id} takes that of a book.
	thingUnknown := n.things == nil || len(words) == 0 && op.Effect != catalog.Read
	nearby, describedAsID := wordsNearID(s.Description, a.Required)
	if thingUnknown {
		n.things = append(n.things, nearby...)
	}
	if namedAsID && n.things == nil {
		n.things = names(lastNoun(shape(op.Route())))
	}
	isBare := len(words) == 1 && isBareNoun(a, s, last)
	isID := namedAsID || describedAsID || isBare
	return n, isID && n.things != nil
}

// endsInIDWord reports whether a name ends as an id's does. Outside a path, a number, a key or an index is seldom one.
func endsInIDWord(words []string, in catalog.Location) bool {
	switch last := words[len(words)-1]; last {
	case "number", "key", "index":
		return in == catalog.Path
	case "uri":
		return in == catalog.Path || len(words) == 1
	default:
		return slices.Contains([]string{"id", "gid", "sid", "uid", "uuid", "guid", "arn", "sha", "slug", "identifier", "ts"}, last)
	}
}

// shapeBefore returns the shape of the part of a route that comes before a variable.
func shapeBefore(route, variable string) string {
	const marker = "\x00"
	marked := pathtemplate.Fill(route, nil, func(text string) string {
		if text == variable {
			return marker
		}
		return anyValue
	})
	before, _, _ := strings.Cut(marked, marker)
	return shape(before)
}

// namesMember reports whether a path variable is named for its collection, as in /customers/{customer}, and so is an id.
// People know some such values by name.
func namesMember(word string, collected []string) bool {
	knownByName := slices.Contains([]string{"org", "user", "repo", "namespace"}, word)
	return len(collected) > 0 && word == collected[len(collected)-1] && !knownByName
}

// wordsNearID reports whether a description starts by calling a value an id, and returns the longer words around that one.
// An optional argument's description must spell it "ID".
func wordsNearID(description string, required bool) (nearby []string, found bool) {
	start := wording.Clip(description, 60)
	if !required && !strings.Contains(start, "ID") {
		return nil, false
	}
	words := singulars(start)
	at := slices.IndexFunc(words, func(word string) bool { return word == "id" || word == "identifier" })
	if at < 0 || at >= 6 {
		return nil, false
	}
	nearby = words[max(at-1, 0):min(at+4, len(words))]
	return slices.DeleteFunc(nearby, func(word string) bool { return len(word) <= 3 }), true
}

// isBareNoun reports whether an argument is a string that its description starts by naming again, as in
// channel: "Channel to post to". It is an id if some operation lists such things.
func isBareNoun(a *catalog.Argument, s *schema.Schema, noun string) bool {
	if a.In == catalog.Path || s.Type != schema.String {
		return false
	}
	// The caller writes such a value, even where the API also lists contents, messages or comments.
	if slices.Contains([]string{"content", "message", "comment", "note", "text", "body", "description"}, noun) {
		return false
	}
	firstWord, _, _ := strings.Cut(s.Description, " ")
	words := singulars(firstWord)
	return len(words) > 0 && words[0] == noun
}
