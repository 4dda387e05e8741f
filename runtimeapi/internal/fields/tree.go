package fields

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// node is one step of some paths. Paths that start alike share their nodes, so the work
// for each value of the data does not grow with the number of paths.
type node struct {
	children map[string]*node
	anyKey   *node // the child whose step is *, which is looked for at every key

	keeps, drops             bool // a path ends here
	keepsBelow, dropsBelow   bool // a path ends further down
	hasIndexes               bool // some child's name is a number
	matched, matchedAllBelow bool

	forEachItem *node // made when first needed: this node, less the children that are numbers
}

// add puts a path in the tree, and returns its last node.
func (n *node) add(steps []string, drops bool) *node {
	for _, step := range steps {
		n.keepsBelow = n.keepsBelow || !drops
		n.dropsBelow = n.dropsBelow || drops
		n.hasIndexes = n.hasIndexes || rawjson.IsDigits(step)
		if n.children[step] == nil {
			n.setChild(step, &node{})
		}
		n = n.children[step]
	}
	n.keeps = n.keeps || !drops
	n.drops = n.drops || drops
	return n
}

func (n *node) setChild(step string, child *node) {
	if n.children == nil {
		n.children = map[string]*node{}
	}
	n.children[step] = child
	if step == rawjson.AnyKey {
		n.anyKey = child
	}
}

// withoutIndexes returns the node that applies to every item of a list.
func (n *node) withoutIndexes() *node {
	if !n.hasIndexes {
		return n
	}
	if n.forEachItem == nil {
		n.forEachItem = &node{}
		for name, child := range n.children {
			if !rawjson.IsDigits(name) {
				n.forEachItem.setChild(name, child)
				n.forEachItem.keepsBelow = n.forEachItem.keepsBelow || child.wantsValue()
				n.forEachItem.dropsBelow = n.forEachItem.dropsBelow || child.drops || child.dropsBelow
			}
		}
	}
	return n.forEachItem
}

func (n *node) wantsValue() bool { return n.keeps || n.keepsBelow }

// matchAll counts every path through n as matched.
func (n *node) matchAll() {
	if n.matchedAllBelow {
		return
	}
	n.matched = true
	n.matchedAllBelow = true
	for _, child := range n.children {
		child.matchAll()
	}
}

// nodes are all those that apply to one value of the data.
type nodes []*node

func (all nodes) keep() bool { return slices.ContainsFunc(all, func(n *node) bool { return n.keeps }) }
func (all nodes) drop() bool { return slices.ContainsFunc(all, func(n *node) bool { return n.drops }) }
func (all nodes) keepBelow() bool {
	return slices.ContainsFunc(all, func(n *node) bool { return n.keepsBelow })
}
func (all nodes) dropBelow() bool {
	return slices.ContainsFunc(all, func(n *node) bool { return n.dropsBelow })
}
func (all nodes) wantValue() bool { return slices.ContainsFunc(all, (*node).wantsValue) }
func (all nodes) hasIndexes() bool {
	return slices.ContainsFunc(all, func(n *node) bool { return n.hasIndexes })
}

func (all nodes) matchAll() {
	for _, n := range all {
		n.matchAll()
	}
}

// appendMember appends to below the nodes that apply to an object's member. Its key is given as JSON.
func (all nodes) appendMember(below nodes, quotedKey string) nodes {
	steps := []string{quotedKey[1 : len(quotedKey)-1]}
	if !isPlainKey(steps[0]) {
		steps = rawjson.SplitPath(gjson.Parse(quotedKey).Str)
	}
	for _, n := range all {
		child := n.follow(steps)
		if child != nil {
			below = append(below, child)
		}
		if n.anyKey != nil && n.anyKey != child {
			below = append(below, n.anyKey)
		}
	}
	return below
}

// isPlainKey reports whether a key has no escape, and none of the dots and brackets that make several steps of it.
func isPlainKey(key string) bool {
	for i := range len(key) {
		switch key[i] {
		case '\\', '.', '[', ']':
			return false
		}
	}
	return true
}

func (n *node) follow(steps []string) *node {
	for _, step := range steps {
		if n = n.children[step]; n == nil {
			return nil
		}
	}
	return n
}

// everyItem returns the nodes that apply to all items of a list.
func (all nodes) everyItem() nodes {
	if !all.hasIndexes() {
		return all
	}
	general := make(nodes, len(all))
	for i, n := range all {
		general[i] = n.withoutIndexes()
	}
	return general
}

// item returns the nodes that name one item of a list by its index.
func (all nodes) item(index string) nodes {
	var below nodes
	for _, n := range all {
		if child := n.children[index]; child != nil {
			below = append(below, child)
		}
	}
	return below
}
