package load

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// operationDepth is the number of keys that lead from the root to an operation: paths, a path and a method.
const operationDepth = 3

// maxEditedValues is how many values an overlay may search or add. As a YAML node, each takes several times its usual memory.
const maxEditedValues = 2_000_000

// editor holds the root file as YAML nodes, which are what the JSONPath library reads.
// Most overlays reach little of a document, so a node's children are converted only when they are needed.
type editor struct {
	document *Document
	root     *yaml.Node
	// origins has the tree node that each YAML node came from. A YAML node's Line is its index here.
	origins []*tree.Node
	// parents has, at the same index, the node's object or list. It is nil for the root, and for a node that was taken out.
	parents []*yaml.Node
	isFull  bool // whether values were left out, because of maxEditedValues
	dialect dialect

	unopened   map[*yaml.Node]bool // the objects and lists whose children are not converted yet
	searchable map[*yaml.Node]bool // those for which openAll has been called

	members    map[*yaml.Node]map[string]*yaml.Node // of large objects, by key
	values     map[string]*valueIndex               // by key
	hasNewKeys bool                                 // whether an action has renamed a key, which outdates both
}

// newEditor converts the root file, with the path items and operations of other files in place, where a target can match them.
func newEditor(d *Document, declared dialect) (*editor, error) {
	e := &editor{
		document:   d,
		dialect:    declared,
		unopened:   map[*yaml.Node]bool{},
		searchable: map[*yaml.Node]bool{},
		members:    map[*yaml.Node]map[string]*yaml.Node{},
		values:     map[string]*valueIndex{},
	}
	e.root = e.toYAML(d.Root, func(member *tree.Node) *yaml.Node {
		if member.Key == "paths" || member.Key == "x-ms-paths" {
			return e.resolved(member, 1)
		}
		return e.shallow(member)
	})
	return e, e.checkSize()
}

func (e *editor) checkSize() error {
	if !e.isFull {
		return nil
	}
	return e.document.budget.Refuse(tree.Position{File: e.document.Root.File.Name},
		"an overlay searches more than %d values of the file, which is the limit; start its targets with more names", maxEditedValues)
}

// resolved converts n, which is at some depth under the root, and follows its references down to the operations.
func (e *editor) resolved(n *tree.Node, depth int) *yaml.Node {
	if target := e.document.Optional(n); target != nil && target != n {
		inPlace := *target
		inPlace.Key = n.Key
		n = &inPlace
	}
	if depth == operationDepth {
		return e.shallow(n)
	}
	return e.toYAML(n, func(child *tree.Node) *yaml.Node { return e.resolved(child, depth+1) })
}

// plain converts n as it is written.
func (e *editor) plain(n *tree.Node) *yaml.Node { return e.toYAML(n, e.plain) }

// shallow converts n, and leaves its children for open or openAll.
func (e *editor) shallow(n *tree.Node) *yaml.Node {
	node := e.newNode(n)
	if len(n.Children) > 0 {
		e.unopened[node] = true
	}
	return node
}

// open converts a node's children by way of convert, if they are not converted yet. It reports whether it has done so.
func (e *editor) open(node *yaml.Node, convert func(*tree.Node) *yaml.Node) bool {
	if !e.unopened[node] {
		return false
	}
	delete(e.unopened, node)
	e.addChildren(node, convert)
	return true
}

// openAll converts all that is below a node, so that the library can search it.
func (e *editor) openAll(node *yaml.Node) {
	if node.Kind == yaml.ScalarNode || e.searchable[node] {
		return
	}
	e.searchable[node] = true
	if !e.open(node, e.plain) {
		for _, child := range node.Content {
			e.openAll(child)
		}
	}
}

// toYAML converts n, and its children by way of convert.
func (e *editor) toYAML(n *tree.Node, convert func(*tree.Node) *yaml.Node) *yaml.Node {
	node := e.newNode(n)
	e.addChildren(node, convert)
	return node
}

func (e *editor) newNode(n *tree.Node) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: yamlTag(n), Value: n.Text, Line: len(e.origins)}
	e.origins = append(e.origins, n)
	e.parents = append(e.parents, nil)
	switch n.Kind {
	case tree.Null:
		node.Value = "null"
	case tree.Array:
		node.Kind = yaml.SequenceNode
	case tree.Object:
		node.Kind = yaml.MappingNode
	}
	return node
}

// addChildren gives a node the children of its origin. It leaves them out once checkSize would fail.
func (e *editor) addChildren(node *yaml.Node, convert func(*tree.Node) *yaml.Node) {
	n := e.origins[node.Line]
	e.isFull = e.isFull || len(e.origins)+len(n.Children) > maxEditedValues
	if e.isFull {
		return
	}
	node.Content = make([]*yaml.Node, 0, len(n.Children)*entryWidth(node))
	for i := range n.Children {
		e.add(node, n.Children[i].Key, convert(&n.Children[i]))
	}
}

// yamlKey returns a key for value, whose origin and parent it shares.
func yamlKey(name string, value *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: name, Line: value.Line}
}

// yamlTag returns the tag by which a JSONPath filter tells the type of n.
func yamlTag(n *tree.Node) string {
	if n.Kind == tree.Number && strings.ContainsAny(n.Text, ".eE") {
		return "!!float"
	}
	return [...]string{
		tree.Null: "!!null", tree.Bool: "!!bool", tree.Number: "!!int", tree.String: "!!str", tree.Array: "!!seq", tree.Object: "!!map",
	}[n.Kind]
}

// toTree converts node, which is at some depth, back to a tree with the positions of its origins.
func (e *editor) toTree(node *yaml.Node, depth int) (tree.Node, error) {
	origin := e.origins[node.Line]
	if depth > tree.MaxDepth {
		return tree.Node{}, tree.TooDeep(origin.Position())
	}
	switch {
	case node.Tag == "!!str":
		return origin.Derive("", tree.String, node.Value), nil // it may be a key, which has no origin of its own
	case e.isUnchanged(node, origin, depth):
		return origin.Derive("", origin.Kind, origin.Text, origin.Children...), nil
	}
	children, err := e.children(node, depth+1)
	return origin.Derive("", origin.Kind, "", children...), err
}

// isUnchanged reports whether node still says what n says, and fits at its depth. Then n's children need no copy.
func (e *editor) isUnchanged(node *yaml.Node, n *tree.Node, depth int) bool {
	if e.unopened[node] {
		return e.origins[node.Line] == n
	}
	width := entryWidth(node)
	if e.origins[node.Line] != n || len(node.Content) != len(n.Children)*width || depth > tree.MaxDepth {
		return false
	}
	for i := range n.Children {
		child := &n.Children[i]
		isRenamed := node.Kind == yaml.MappingNode && node.Content[i*width].Value != child.Key
		if isRenamed || !e.isUnchanged(node.Content[(i+1)*width-1], child, depth+1) {
			return false
		}
	}
	return true
}

func (e *editor) children(parent *yaml.Node, depth int) ([]tree.Node, error) {
	width := entryWidth(parent)
	children := make([]tree.Node, 0, len(parent.Content)/width)
	for entry := range slices.Chunk(parent.Content, width) {
		child, err := e.toTree(entry[width-1], depth)
		if err != nil {
			return nil, err
		}
		if parent.Kind == yaml.MappingNode {
			child.Key = entry[0].Value
		}
		children = append(children, child)
	}
	return children, nil
}

// entryWidth returns how many of a node's Content make one member or item. The last of them is the value.
func entryWidth(node *yaml.Node) int {
	if node.Kind == yaml.MappingNode {
		return 2
	}
	return 1
}
