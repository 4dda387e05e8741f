package load

import (
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// The overlay library's own merge is not used. It keeps a scalar's old type when it replaces the value,
// and cannot be told that x-mcp has a short form.

const settingsKey = "x-mcp"

// update applies an action's value to one of its targets. A list gains a value that is not a list as one item.
func (e *editor) update(target *yaml.Node, value *tree.Node) {
	if target.Kind == yaml.SequenceNode && !value.Is(tree.Array) {
		target.Content = append(target.Content, e.plain(value))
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
			*target = *e.plain(longSettings(origin))
		}
		value = longSettings(value)
	}

	switch {
	case target.Kind == yaml.MappingNode && value.Is(tree.Object):
		e.mergeMembers(target, value)
	case target.Kind == yaml.SequenceNode && value.Is(tree.Array):
		for item := range value.Items {
			target.Content = append(target.Content, e.plain(item))
		}
	default:
		replacement := *value
		replacement.Key = origin.Key
		*target = *e.plain(&replacement)
	}
}

func (e *editor) mergeMembers(target *yaml.Node, object *tree.Node) {
	existing := make(map[string]*yaml.Node, len(target.Content)/2)
	for pair := range slices.Chunk(target.Content, 2) {
		existing[pair[0].Value] = pair[1]
	}
	for member := range object.Members {
		if earlier := existing[member.Key]; earlier != nil {
			e.merge(earlier, member)
		} else {
			target.Content = append(target.Content, yamlKey(member.Key), e.plain(member))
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

// remove takes each target out of its object or list.
func (e *editor) remove(targets []*yaml.Node) {
	removed := make(map[*yaml.Node]bool, len(targets))
	for _, target := range targets {
		removed[target] = true
	}
	removeUnder(e.root, removed)
}

func removeUnder(parent *yaml.Node, removed map[*yaml.Node]bool) {
	kept := parent.Content[:0]
	for entry := range slices.Chunk(parent.Content, entryWidth(parent)) {
		value := entry[len(entry)-1]
		if !removed[entry[0]] && !removed[value] {
			removeUnder(value, removed)
			kept = append(kept, entry...)
		}
	}
	parent.Content = kept
}
