package supply

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// need is an argument that identifies something by a value that a person would not know.
type need struct {
	argument   *catalog.Argument
	things     []string // what it identifies, in the singular, most particular first
	collection string   // the shape of the path before it, if it is in the path
}

func isIDWord(word string) bool {
	return slices.Contains([]string{
		"id", "gid", "sid", "uid", "uuid", "guid", "uri", "arn", "sha", "number", "index", "slug", "key",
		"identifier", "ts",
	}, word)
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

// shape returns a route without its variables' names, its extension or a last slash.
func shape(route string) string {
	unnamed := pathtemplate.Fill(route, nil, func(string) string { return "{}" })
	return strings.TrimSuffix(strings.TrimSuffix(unnamed, ".json"), "/")
}

// lastNoun returns the words of a shape's last literal segment.
func lastNoun(shape string) []string {
	for _, segment := range slices.Backward(strings.Split(shape, "/")) {
		if words := singulars(segment); len(words) > 0 {
			return words
		}
	}
	return nil
}

func needs(op *catalog.Operation) (found []need) {
	for i := range op.Arguments {
		if a := &op.Arguments[i]; a.Fixed == "" && a.Paging == "" && a.In != catalog.Header && a.In != catalog.WholeBody {
			if n, ok := needOf(op, a); ok {
				found = append(found, n)
			}
		}
	}
	return found
}

func needOf(op *catalog.Operation, a *catalog.Argument) (need, bool) {
	words, n := singulars(a.Name), need{argument: a}
	if len(words) == 0 || strings.Contains(a.Schema, `"enum":`) {
		return n, false
	}
	last := words[len(words)-1]
	byName := isIDWord(last) &&
		(a.In == catalog.Path || last != "number" && last != "key" && last != "index" && (last != "uri" || len(words) == 1))
	if byName {
		words = words[:len(words)-1]
	}
	n.things = names(words)
	if a.In == catalog.Path {
		before, _, _ := strings.Cut(op.Route(), "{"+a.WireName()+"}")
		n.collection = shape(before)
		if !strings.HasSuffix(n.collection, "{}") {
			// Stripe's /customers/{customer} is an id, but GitHub's /repos/{owner} is a name.
			holder := names(lastNoun(n.collection))
			byName = byName ||
				len(holder) > 0 && last == holder[len(holder)-1] && !slices.Contains([]string{"org", "user", "repo", "namespace"}, last)
			n.things = append(n.things, holder...)
		}
	}
	byWords := false
	// A write's bare id may be of another thing than its path holds: PUT /favorites/{id} takes that of a book.
	unnamed := len(words) == 0 && op.Effect != catalog.Read || n.things == nil
	if (!byName || unnamed) && (a.Required || strings.Contains(a.Schema, "ID")) {
		about := singulars(wording.Clip(gjson.Get(a.Schema, "description").Str, 60))
		if at := slices.IndexFunc(about, func(word string) bool { return word == "id" || word == "identifier" }); at >= 0 && at < 6 {
			byWords = true
			if unnamed {
				near := about[max(at-1, 0):min(at+4, len(about))]
				n.things = append(n.things, slices.DeleteFunc(near, func(word string) bool { return len(word) <= 3 })...)
			}
		}
	}
	if byName && n.things == nil {
		n.things = names(lastNoun(shape(op.Route())))
	}
	// A required word with no more said of it, like Slack's channel, is an id if some operation lists such things.
	bare := a.In != catalog.Path && len(words) == 1 && gjson.Get(a.Schema, "type").Str == "string" &&
		strings.HasPrefix(strings.ToLower(gjson.Get(a.Schema, "description").Str), last)
	return n, (byName || byWords || bare) && n.things != nil
}
