package load

import (
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// add appends child to a list, or under a key to an object.
func (e *editor) add(parent *yaml.Node, key string, child *yaml.Node) {
	e.parents[child.Line] = parent
	if parent.Kind == yaml.MappingNode {
		parent.Content = append(parent.Content, yamlKey(key, child))
	}
	parent.Content = append(parent.Content, child)
	if index := e.members[parent]; index != nil {
		index[key] = child
	}
}

// replace gives target another value, in its place.
func (e *editor) replace(target *yaml.Node, value *tree.Node) {
	for _, child := range target.Content {
		e.parents[child.Line] = nil
	}
	delete(e.members, target)
	delete(e.unopened, target)
	parent := e.parents[target.Line]
	*target = *e.plain(value)
	e.parents[target.Line] = parent
	for _, child := range target.Content {
		e.parents[child.Line] = target
	}
}

// remove takes each target, which may be a key, out of its object or list.
func (e *editor) remove(targets []*yaml.Node) {
	byParent := map[*yaml.Node][]*yaml.Node{}
	for _, target := range targets {
		if parent := e.parents[target.Line]; parent != nil { // the root has none, and stays
			byParent[parent] = append(byParent[parent], target)
		}
	}
	for parent, children := range byParent {
		e.removeFrom(parent, children)
	}
}

func (e *editor) removeFrom(parent *yaml.Node, children []*yaml.Node) {
	// Only the entries from start to end are looked at. One child is found much faster by a plain search.
	width := entryWidth(parent)
	start := 0
	end := len(parent.Content)
	if len(children) == 1 {
		start = max(0, slices.Index(parent.Content, children[0])) / width * width
		end = start + width
	}
	removed := make(map[*yaml.Node]bool, len(children))
	for _, child := range children {
		removed[child] = true
	}
	var kept []*yaml.Node
	for entry := range slices.Chunk(parent.Content[start:end], width) {
		value := entry[width-1]
		if removed[entry[0]] || removed[value] {
			e.parents[value.Line] = nil
			delete(e.members[parent], entry[0].Value)
		} else {
			kept = append(kept, entry...)
		}
	}
	parent.Content = slices.Replace(parent.Content, start, end, kept...)
}

// member returns the value of an object's key, or nil.
func (e *editor) member(object *yaml.Node, key string) *yaml.Node {
	const searchedInPlace = 32
	if object.Kind != yaml.MappingNode {
		return nil
	}
	e.open(object, e.shallow)
	if len(object.Content) <= 2*searchedInPlace || e.hasNewKeys {
		for pair := range slices.Chunk(object.Content, 2) {
			if pair[0].Value == key {
				return pair[1]
			}
		}
		return nil
	}
	if e.members[object] == nil {
		e.members[object] = make(map[string]*yaml.Node, len(object.Content)/2)
		for pair := range slices.Chunk(object.Content, 2) {
			e.members[object][pair[0].Value] = pair[1]
		}
	}
	return e.members[object][key]
}
