package load

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/speakeasy-api/openapi/overlay"
	"gopkg.in/yaml.v3"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// apply applies an OpenAPI Overlay to the root file.
func (d *Document) apply(source *tree.Node) error {
	if source.Get("overlay") == nil || !source.Get("actions").Is(tree.Array) {
		return source.Errorf("this is not an OpenAPI Overlay: it needs overlay and actions")
	}
	d.bundleOperations()
	var origins origins
	root := origins.toYAML(d.Root)
	for action := range source.Get("actions").Items {
		target := cmp.Or(action.Get("target"), action)
		step := overlay.Action{Target: target.Text, Remove: action.Get("remove").True(), Copy: action.Get("copy").String()}
		if update := action.Get("update"); update != nil {
			step.Update = *origins.toYAML(update)
		}
		// The library's 1.1.0 follows the specification where its 1.0.0 does not: RFC 9535, and appending to a list.
		o := overlay.Overlay{Version: overlay.Version110, Actions: []overlay.Action{step}}
		path, err := o.NewPath(step.Target, nil)
		if err != nil && source.Get("overlay").Text < overlay.Version110 {
			o.JSONPathVersion = overlay.JSONPathLegacy // 1.0.0 overlays write $.paths./pets
			path, err = o.NewPath(step.Target, nil)
		}
		switch {
		case err != nil || !strings.HasPrefix(step.Target, "$"):
			return target.Errorf("the target %q is not a JSONPath", step.Target)
		case len(path.Query(root)) == 0:
			d.Problems.Warn(target.Errorf("the target %s matches nothing", step.Target), "the action has no effect")
		default:
			if err := o.ApplyTo(root); err != nil {
				return target.Errorf("the action cannot be applied: %v", err)
			}
		}
	}
	*d.Root = origins.toTree(root, d.Root)
	clear(d.targets)
	clear(d.indexes)
	clear(d.schemaID)
	return nil
}

// bundleOperations puts the path items and operations of other files in place, where a target can match them.
func (d *Document) bundleOperations() {
	inline := func(n *tree.Node) {
		if resolved := d.Optional(n); resolved != nil {
			key := n.Key
			*n = *resolved
			n.Key, n.Children = key, slices.Clone(resolved.Children)
		}
	}
	if paths := d.Root.Get("paths"); paths != nil {
		inline(paths)
		for item := range paths.Members {
			inline(item)
			for operation := range item.Members {
				inline(operation)
			}
		}
	}
}

// origins remembers where each YAML node came from. The library keeps only
// comments when it copies a node, so that is where a node's index is written.
type origins []*tree.Node

func (o *origins) toYAML(n *tree.Node) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: n.Text, HeadComment: strconv.Itoa(len(*o))}
	*o = append(*o, n)
	switch n.Kind {
	case tree.Null:
		node.Tag, node.Value = "!!null", "null"
	case tree.Bool:
		node.Tag = "!!bool"
	case tree.Number:
		node.Tag = "!!int"
		if strings.ContainsAny(n.Text, ".eE") {
			node.Tag = "!!float"
		}
	case tree.String:
		node.Tag = "!!str"
	case tree.Array:
		node.Kind, node.Tag = yaml.SequenceNode, "!!seq"
		for item := range n.Items {
			node.Content = append(node.Content, o.toYAML(item))
		}
	case tree.Object:
		node.Kind, node.Tag = yaml.MappingNode, "!!map"
		for member := range n.Members {
			node.Content = append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: member.Key}, o.toYAML(member))
		}
	}
	return node
}

func (o *origins) toTree(node *yaml.Node, origin *tree.Node) tree.Node {
	if i, err := strconv.Atoi(node.HeadComment); err == nil {
		origin = (*o)[i]
	}
	n := origin.Derive("", tree.String, node.Value)
	switch node.Tag {
	case "!!null":
		n.Kind, n.Text = tree.Null, ""
	case "!!bool":
		n.Kind = tree.Bool
	case "!!int", "!!float":
		n.Kind = tree.Number
	case "!!seq":
		n.Kind = tree.Array
		for _, item := range node.Content {
			n.Children = append(n.Children, o.toTree(item, origin))
		}
	case "!!map":
		n.Kind = tree.Object
		for pair := range slices.Chunk(node.Content, 2) {
			member := o.toTree(pair[1], origin)
			member.Key = pair[0].Value
			n.Children = append(n.Children, member)
		}
	}
	return n
}
