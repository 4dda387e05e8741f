package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/segmentio/encoding/json"
	"go.yaml.in/yaml/v4"
)

func (f *File) parseYAML(content []byte) error {
	// The parser cannot be stopped midway, so its work is estimated first.
	if bytes.Count(content, []byte("\n"))+bytes.Count(content, []byte(",")) > MaxValues {
		return &Error{Position{File: f.Name}, tooMany()}
	}
	readable, disguised := forParser(content)
	b := yamlBuilder{file: f, disguised: disguised, anchors: map[*yaml.Node]*anchored{}}
	f.Root = &Node{File: f, line: 1, column: 1}
	for decoder := yaml.NewDecoder(bytes.NewReader(readable)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return f.brokenYAML(content, err)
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

func (f *File) brokenYAML(content []byte, err error) error {
	syntax := &yaml.LoadError{Message: err.Error()}
	errors.As(err, &syntax)
	message := "broken YAML: " + syntax.Message
	if opening := syntax.ContextMark.Line; opening > 0 && opening != syntax.Mark.Line {
		message += fmt.Sprintf(", in what starts at line %d", opening)
	}
	// Quoting shows what an editor hides, such as a tab or a no-break space.
	if starts := f.lineStarts(); syntax.Mark.Line > 0 && syntax.Mark.Line <= len(starts) {
		line, _, _ := bytes.Cut(content[starts[syntax.Mark.Line-1]:], []byte("\n"))
		message += fmt.Sprintf(": %+.60q", bytes.TrimRight(line, "\r"))
	}
	return &Error{Position{f.Name, syntax.Mark.Line, max(syntax.Mark.Column, 1)}, message}
}

type yamlBuilder struct {
	file      *File
	disguised bool
	anchors   map[*yaml.Node]*anchored
	built     int // values so far, counting each alias as its expansion
	aliased   int
	deepest   int
}

// anchored is a finished anchor. Aliases share its children.
type anchored struct {
	node         Node
	size, height int
}

func (b *yamlBuilder) build(source *yaml.Node, depth int) (node Node, err error) {
	node = Node{File: b.file, line: int32(source.Line), column: int32(source.Column)}
	if source.Kind == yaml.AliasNode {
		return b.alias(source, &node, depth)
	}
	if depth > MaxDepth {
		return node, node.Errorf("%s", tooDeep())
	}
	if b.disguised {
		source.Value = restored(source.Value)
	}
	before, outerDeepest := b.built, b.deepest
	b.built, b.deepest = b.built+1, depth
	switch source.Kind {
	case yaml.MappingNode:
		node.Kind = Object
		node.Children, err = b.members(source, depth)
	case yaml.SequenceNode:
		node.Kind, node.Children = Array, make([]Node, len(source.Content))
		for i := 0; i < len(source.Content) && err == nil; i++ {
			node.Children[i], err = b.build(source.Content[i], depth+1)
		}
	default:
		node.Kind, node.Text = scalar(source)
	}
	if source.Anchor != "" {
		b.anchors[source] = &anchored{node, b.built - before, b.deepest - depth}
	}
	b.deepest = max(b.deepest, outerDeepest)
	return node, err
}

func (b *yamlBuilder) alias(source *yaml.Node, at *Node, depth int) (Node, error) {
	target := b.anchors[source.Alias]
	if target == nil {
		return *at, at.Errorf("the alias *%s is inside its own anchor; use $ref for recursion", source.Value)
	}
	b.built, b.aliased, b.deepest = b.built+target.size, b.aliased+target.size, max(b.deepest, depth+target.height)
	switch {
	case b.aliased > MaxAliasedNodes:
		return *at, at.Errorf("YAML aliases expand to more than %d values, which is the limit; use $ref", MaxAliasedNodes)
	case b.deepest > MaxDepth:
		return *at, at.Errorf("%s", tooDeep())
	}
	return target.node, nil
}

func (b *yamlBuilder) members(source *yaml.Node, depth int) ([]Node, error) {
	members := make([]Node, 0, len(source.Content)/2)
	var merged []Node
	for pair := range slices.Chunk(source.Content, 2) {
		key, err := b.build(pair[0], depth+1)
		if err != nil {
			return nil, err
		}
		member, err := b.build(pair[1], depth+1)
		if err != nil {
			return nil, err
		}
		if pair[0].ShortTag() == "!!merge" {
			for base := range member.Items {
				merged = append(merged, base.Children...)
			}
			continue
		}
		member.Key = pair[0].Value
		if pair[0].Kind == yaml.AliasNode {
			member.Key = key.Text
		}
		member.line, member.column = int32(pair[0].Line), int32(pair[0].Column)
		members = append(members, member)
	}
	members = b.file.withoutRepeats(members)
	if merged == nil {
		return members, nil
	}
	taken := map[string]bool{}
	return slices.DeleteFunc(append(members, merged...), func(member Node) bool {
		defer func() { taken[member.Key] = true }()
		return taken[member.Key]
	}), nil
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
		if json.Valid([]byte(text)) {
			return Number, text
		}
		if whole, ok := new(big.Int).SetString(text, 10); ok && !strings.HasPrefix(text, "0") {
			return Number, whole.String()
		}
		if fraction, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, ".") {
			return Number, strconv.FormatFloat(fraction, 'g', -1, 64)
		}
	}
	return String, text
}
