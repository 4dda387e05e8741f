package argument

import (
	"github.com/openapi2mcp/openapi2mcp/parse/internal/member"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// setting is what x-mcp says of one argument. Each node is nil where it says nothing.
type setting struct {
	// named says that some x-mcp is about the argument, so that "*" is not.
	named                                    bool
	enabled, name, description, defaultValue *tree.Node
}

func (s setting) hides() bool { return s.enabled.False() }

// with returns s with an entry of x-mcp's arguments, or the x-mcp of a parameter or a property, laid over it.
func (f *Flattener) with(s setting, entry *tree.Node) setting {
	problems := f.document.Problems
	entry, err := f.document.Resolve(entry)
	if err != nil {
		problems.Fail(err)
	}
	if entry == nil {
		return s
	}
	s.named = true
	if !entry.Is(tree.Object) {
		s.enabled = entry
	}
	for value := range entry.Members {
		switch value.Key {
		case "enabled":
			s.enabled = value
		case "name":
			s.name = value
		case "description":
			s.description = value
		case "default":
			s.defaultValue = value
		default:
			// This fails, as "hidden: true" would otherwise leave the argument on offer.
			hint := member.Hint(value.Key, []string{"enabled", "name", "description", "default"})
			problems.Fail(value.Errorf("x-mcp has no key %q for an argument%s", value.Key, hint))
		}
	}
	if s.enabled != nil && !s.enabled.True() && !s.enabled.False() {
		problems.Fail(s.enabled.Errorf("x-mcp for an argument must be false, true or an object, not %s", s.enabled.JSON()))
	}
	return s
}
