package load

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// find follows a JSON pointer by way of child, or looks for an $anchor.
func (d *Document) find(n *tree.Node, fragment string, child func(*tree.Node, string) *tree.Node) *tree.Node {
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	if fragment == "" || fragment == "/" {
		return n
	}
	if !strings.Contains(fragment, "/") && n.Get(fragment) == nil {
		return d.anchor(n, fragment)
	}
	rest := strings.TrimPrefix(fragment, "/")
	for n != nil {
		step, after, more := strings.Cut(rest, "/")
		next := child(n, strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~"))
		if !more {
			return next
		}
		if next == nil {
			return child(n, rest) // a last name whose slashes were not escaped
		}
		n = next
		rest = after
	}
	return nil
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

// child returns the member or item of n that one step of a pointer names.
func (d *Document) child(n *tree.Node, step string) *tree.Node {
	const searchedInPlace = 32
	if n.Is(tree.Array) {
		if position, err := strconv.ParseUint(step, 10, 64); err == nil && position < uint64(len(n.Children)) {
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

// anchor returns the first schema under root whose $anchor or $dynamicAnchor is name.
func (d *Document) anchor(root *tree.Node, name string) *tree.Node {
	if d.anchors[root] == nil {
		d.anchors[root] = map[string]*tree.Node{}
		indexAnchors(root, d.anchors[root])
	}
	return d.anchors[root][name]
}

func indexAnchors(n *tree.Node, index map[string]*tree.Node) {
	for _, keyword := range []string{"$anchor", "$dynamicAnchor"} {
		if name := n.Get(keyword).String(); name != "" && index[name] == nil {
			index[name] = n
		}
	}
	for i := range n.Children {
		indexAnchors(&n.Children[i], index)
	}
}
