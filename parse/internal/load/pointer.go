package load

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// find follows a JSON pointer by way of child, or looks for an $anchor.
func find(n *tree.Node, fragment string, child func(*tree.Node, string) *tree.Node) *tree.Node {
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	if fragment == "" || fragment == "/" {
		return n
	}
	if !strings.Contains(fragment, "/") && n.Get(fragment) == nil {
		return anchor(n, fragment)
	}
	for rest, more := strings.TrimPrefix(fragment, "/"), true; more && n != nil; {
		step, after, found := strings.Cut(rest, "/")
		next := child(n, strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~"))
		if next == nil && found {
			return child(n, rest) // a last name whose slashes were not escaped
		}
		n, rest, more = next, after, found
	}
	return n
}

// childThroughRefs also looks behind n if it is a reference, as components/schemas is where it has a file of its own.
func (d *Document) childThroughRefs(n *tree.Node, step string) *tree.Node {
	if child := d.child(n, step); child != nil || Ref(n) == nil || d.nesting >= MaxRefDepth {
		return child
	}
	d.nesting++
	defer func() { d.nesting-- }()
	target, _ := d.target(Ref(n)) // the outer reference reports that it leads nowhere
	return d.childThroughRefs(target, step)
}

func (d *Document) child(n *tree.Node, step string) *tree.Node {
	const searchedInPlace = 32
	if n.Is(tree.Array) {
		if position, err := strconv.Atoi(step); err == nil && position >= 0 && position < len(n.Children) {
			return &n.Children[position]
		}
	}
	if !n.Is(tree.Object) || len(n.Children) <= searchedInPlace {
		return n.Get(step)
	}
	if d.indexes[n] == nil {
		d.indexes[n] = make(map[string]*tree.Node, len(n.Children))
		for member := range n.Members {
			d.indexes[n][member.Key] = member
		}
	}
	return d.indexes[n][step]
}

func anchor(n *tree.Node, name string) *tree.Node {
	if n.Get("$anchor").String() == name || n.Get("$dynamicAnchor").String() == name {
		return n
	}
	for i := range n.Children {
		if found := anchor(&n.Children[i], name); found != nil {
			return found
		}
	}
	return nil
}
