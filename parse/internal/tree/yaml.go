package tree

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"
)

// parseYAML fills f.Root from the one YAML document in content that is not empty.
func (f *File) parseYAML(content []byte, budget *Budget) error {
	readable, escaped := forParser(content)
	meter := newYAMLMeter(readable)
	loader, err := yaml.NewLoader(meter, yaml.WithV3Defaults(), yaml.WithPlugin(meter))
	if err != nil {
		return f.brokenYAML(err)
	}
	b := yamlBuilder{file: f, budget: budget, escaped: escaped, anchors: map[*yaml.Node]*anchor{}}
	f.Root = &Node{File: f, line: 1, column: 1}
	for {
		var document yaml.Node
		switch err := loader.Load(&document); {
		case meter.exceeded():
			return budget.Refuse(Position{File: f.Name},
				"the file has about %d keys and values or more, which is the limit for YAML; save it as JSON, or split it", MaxYAMLNodes)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return f.brokenYAML(err)
		}
		if err := budget.Add(Size{Values: countYAML(document.Content[0])}, Position{File: f.Name}); err != nil {
			return err
		}
		switch root, err := b.build(document.Content[0], 0); {
		case err != nil:
			return err
		case root.Kind == Null:
		case f.Root.Kind != Null:
			return root.Errorf("a second YAML document starts here; remove the --- before it, or give it a file of its own")
		default:
			*f.Root = root
		}
	}
}

// countYAML returns the number of values that are written in source. Keys and aliases are not among them.
func countYAML(source *yaml.Node) int {
	if source.Kind == yaml.AliasNode {
		return 0
	}
	values := 1
	for i, child := range source.Content {
		if isKey := source.Kind == yaml.MappingNode && i%2 == 0; !isKey {
			values += countYAML(child)
		}
	}
	return values
}

func (f *File) brokenYAML(err error) error {
	syntax := &yaml.LoadError{Message: err.Error()}
	errors.As(err, &syntax)
	message := "broken YAML: " + syntax.Message
	if line, _ := f.line(syntax.Mark.Line); isIndentedByTab(line) {
		message = "broken YAML: a tab indents this line, where YAML takes only spaces"
	}
	if opening := syntax.ContextMark.Line; opening > 0 && opening != syntax.Mark.Line {
		message += fmt.Sprintf(", in what starts at line %d", opening)
	}
	// Quoting shows what an editor hides, such as a tab or a no-break space.
	if line, found := f.line(syntax.Mark.Line); found {
		message += fmt.Sprintf(": %+.60q", line)
	}
	return &Error{Position: Position{File: f.Name, Line: syntax.Mark.Line, Column: max(syntax.Mark.Column, 1)}, Message: message}
}

func isIndentedByTab(line string) bool {
	return strings.HasPrefix(strings.TrimLeft(line, " -"), "\t")
}

// yamlBuilder turns the parser's nodes into a tree.
type yamlBuilder struct {
	file    *File
	budget  *Budget
	escaped bool // whether forParser changed any character
	anchors map[*yaml.Node]*anchor
	deepest int // the greatest depth within the node that is being built
}

// anchor is a finished node that has a name. Its aliases share its children.
type anchor struct {
	node   Node
	height int
}

func (b *yamlBuilder) build(source *yaml.Node, depth int) (node Node, err error) {
	node = Node{File: b.file, line: int32(source.Line), column: int32(source.Column)}
	if source.Kind == yaml.AliasNode {
		return b.alias(source, node.Position(), depth)
	}
	if depth > MaxDepth {
		return node, TooDeep(node.Position())
	}
	if b.escaped {
		source.Value = unescape(source.Value)
	}
	outerDeepest := b.deepest
	b.deepest = depth
	switch source.Kind {
	case yaml.MappingNode:
		node.Kind = Object
		node.Children, err = b.members(source, depth)
	case yaml.SequenceNode:
		node.Kind = Array
		node.Children, err = b.items(source, depth)
	default:
		node.Kind, node.Text = scalar(source)
	}
	if source.Anchor != "" {
		b.anchors[source] = &anchor{node: node, height: b.deepest - depth}
	}
	b.deepest = max(b.deepest, outerDeepest)
	return node, err
}

func (b *yamlBuilder) alias(source *yaml.Node, at Position, depth int) (Node, error) {
	target := b.anchors[source.Alias]
	if target == nil {
		return Node{}, &Error{
			Position: at,
			Message:  fmt.Sprintf("the alias *%s is inside its own anchor; use $ref for recursion", source.Value),
		}
	}
	b.deepest = max(b.deepest, depth+target.height)
	if b.deepest > MaxDepth {
		return Node{}, TooDeep(at)
	}
	// Measuring visits each value, so the budget bounds its time too.
	return target.node, b.budget.AddCopy(target.node.Size(), at)
}

func (b *yamlBuilder) items(source *yaml.Node, depth int) (items []Node, err error) {
	items = make([]Node, len(source.Content))
	for i, item := range source.Content {
		if items[i], err = b.build(item, depth+1); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (b *yamlBuilder) members(source *yaml.Node, depth int) ([]Node, error) {
	members := make([]Node, 0, len(source.Content)/2)
	var inherited []Node
	for pair := range slices.Chunk(source.Content, 2) {
		member, err := b.member(pair[0], pair[1], depth+1)
		if err != nil {
			return nil, err
		}
		if pair[0].ShortTag() != "!!merge" {
			members = append(members, member)
			continue
		}
		for base := range member.Items {
			// An alias was counted when it was built. A mapping that is written in place is copied at each << above it.
			if pair[1].Kind != yaml.AliasNode {
				if err := b.budget.AddCopy(Size{Values: len(base.Children)}, member.Position()); err != nil {
					return nil, err
				}
			}
			inherited = append(inherited, base.Children...)
		}
	}
	return inherit(b.file.withoutRepeats(members), inherited), nil
}

func (b *yamlBuilder) member(key, value *yaml.Node, depth int) (Node, error) {
	builtKey, err := b.build(key, depth)
	if err != nil {
		return Node{}, err
	}
	member, err := b.build(value, depth)
	member.Key = key.Value
	if key.Kind == yaml.AliasNode {
		member.Key = builtKey.Text
	}
	member.line = int32(key.Line)
	member.column = int32(key.Column)
	return member, err
}

// inherit adds to members the first inherited member of each key that they lack, as a merge key asks.
func inherit(members, inherited []Node) []Node {
	if len(inherited) == 0 {
		return members
	}
	taken := make(map[string]bool, len(members))
	for _, member := range members {
		taken[member.Key] = true
	}
	for _, member := range inherited {
		if !taken[member.Key] {
			taken[member.Key] = true
			members = append(members, member)
		}
	}
	return members
}

// scalar reads dates, 007 and 0x1F as strings: their spelling matters, and a schema that wants a number converts it.
func scalar(source *yaml.Node) (Kind, string) {
	text := source.Value
	switch source.ShortTag() {
	case "!!null":
		return Null, ""
	case "!!bool":
		return Bool, strings.ToLower(text)
	case "!!int", "!!float":
		if literal := strings.TrimPrefix(text, "+"); gjson.Parse(literal).Type == gjson.Number && gjson.Valid(literal) {
			return Number, literal
		}
		if fraction, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, ".") {
			return Number, strconv.FormatFloat(fraction, 'g', -1, 64)
		}
	}
	return String, text
}
