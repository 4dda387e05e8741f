package rank

import "github.com/openapi2mcp/openapi2mcp/internal/shared/verb"

// The actions that most operations of any API are one of.
const (
	unknown verb.Action = ""
	get                 = verb.Get
	create              = verb.Create
	update              = verb.Update
	remove              = verb.Remove
)

// actionOf returns the action that a verb or a question word asks for.
// The words here are those that have an action in a request, but none in the shared list.
func actionOf(word string) verb.Action {
	switch word {
	case "tell", "give", "see", "what", "which", "who", "whom", "whose", "when", "where", "how",
		"is", "are", "am", "does", "do", "did", "has", "have", "was", "any":
		return get
	case "new", "file":
		return create
	case "turn":
		return update
	case "rid", "take", "terminate", "prune":
		return remove
	}
	return verb.Lookup(word).Action
}
