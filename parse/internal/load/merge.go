package load

import (
	"gopkg.in/yaml.v3"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// The overlay library's own merge is not used. It keeps a scalar's old type when it replaces the value,
// and cannot be told that x-mcp has a short form.

const settingsKey = "x-mcp"

// update applies an action's value to one of its targets. A list gains a value that is not a list as one item.
func (e *editor) update(target *yaml.Node, value *tree.Node) {
	if target.Kind == yaml.SequenceNode && !value.Is(tree.Array) {
		e.open(target, e.shallow)
		e.add(target, "", e.plain(value))
		return
	}
	e.merge(target, value)
}

// merge joins two objects by key, and two lists end to end. Any other value replaces target.
func (e *editor) merge(target *yaml.Node, value *tree.Node) {
	origin := e.origins[target.Line]
	// One short form replaces another, so that a later filter such as @['x-mcp'] == false still matches.
	if origin.Key == settingsKey && (!origin.Scalar() || !value.Scalar()) {
		if target.Kind == yaml.ScalarNode {
			e.replace(target, longSettings(origin))
		}
		value = longSettings(value)
		e.lengthenArguments(target, value)
	}

	switch {
	case target.Kind == yaml.MappingNode && value.Is(tree.Object):
		e.mergeMembers(target, value)
	case target.Kind == yaml.SequenceNode && value.Is(tree.Array):
		e.open(target, e.shallow)
		for item := range value.Items {
			e.add(target, "", e.plain(item))
		}
	default:
		replacement := *value
		replacement.Key = origin.Key
		e.replace(target, &replacement)
	}
}

// lengthenArguments gives the long form to each entry of x-mcp's arguments that value adds a setting to,
// so that a hidden argument stays hidden.
func (e *editor) lengthenArguments(settings *yaml.Node, value *tree.Node) {
	arguments := e.member(settings, "arguments")
	if arguments == nil {
		return
	}
	for entry := range value.Get("arguments").Members {
		if earlier := e.member(arguments, entry.Key); earlier != nil && earlier.Kind == yaml.ScalarNode && entry.Is(tree.Object) {
			long := longSettings(e.origins[earlier.Line])
			long.Key = entry.Key
			e.replace(earlier, long)
		}
	}
}

func (e *editor) mergeMembers(target *yaml.Node, object *tree.Node) {
	for member := range object.Members {
		if earlier := e.member(target, member.Key); earlier != nil {
			e.merge(earlier, member)
		} else {
			e.add(target, member.Key, e.plain(member))
		}
	}
}

// longSettings returns an x-mcp value as an object: false is {enabled: false}, and null is {}.
func longSettings(n *tree.Node) *tree.Node {
	if n.Is(tree.Object) || n.Is(tree.Array) {
		return n
	}
	object := n.Derive(settingsKey, tree.Object, "")
	if n.Scalar() {
		object.Children = []tree.Node{n.Derive("enabled", n.Kind, n.Text)}
	}
	return &object
}
