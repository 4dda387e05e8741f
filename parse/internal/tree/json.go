package tree

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	fastjson "github.com/segmentio/encoding/json"
)

// countJSON returns the number of values in content, which need not be valid. It refuses nesting past MaxDepth.
func (f *File) countJSON(content []byte) (values int, err error) {
	depth := 0
	for tokens := fastjson.NewTokenizer(content); tokens.Next(); {
		switch tokens.Value[0] {
		case ',':
		case ':':
			values-- // the string before it was a key
		case '}', ']':
			depth--
		case '{', '[':
			values++
			depth++
			if depth > MaxDepth {
				return 0, TooDeep(f.at(len(content) - tokens.Remaining() - 1))
			}
		default:
			values++
		}
	}
	return values, nil
}

// checkJSON is needed because the tokenizer checks tokens, but not their order.
func (f *File) checkJSON(content []byte) *Error {
	if fastjson.Valid(content) {
		return nil
	}
	// Only the standard library says where a fault is.
	syntax := new(json.SyntaxError)
	errors.As(json.Unmarshal(content, new(json.RawMessage)), &syntax)
	offset := max(0, int(syntax.Offset)-1)
	if startsComment(f.text[offset:]) {
		return &Error{Position: f.at(offset), Message: commentInJSON}
	}
	return &Error{Position: f.at(offset), Message: "broken JSON: " + syntax.Error()}
}

const commentInJSON = "broken JSON: a comment starts here, and JSON has none; remove it"

func startsComment(text string) bool {
	return strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*")
}

// parseJSON fills f.Root from valid JSON with a known number of values. The nodes' strings share f.text.
func (f *File) parseJSON(content []byte, values int, budget *Budget) error {
	if err := budget.Add(Size{Values: values}, Position{File: f.Name}); err != nil {
		return err
	}
	b := jsonBuilder{file: f, nodes: make([]Node, values), finishedStart: values}
	for tokens := fastjson.NewTokenizer(content); tokens.Next(); {
		switch tokens.Value[0] {
		case ':', ',':
		case '}', ']':
			b.close()
		default:
			b.add(tokens)
		}
	}
	root := b.nodes[0]
	f.Root = &root
	return nil
}

// jsonBuilder builds a tree in one allocation. The children of the objects and arrays that are still open are
// at the start of nodes. When one closes, its children move to the end. Each value is in one part, so the two never overlap.
type jsonBuilder struct {
	file          *File
	nodes         []Node
	pendingEnd    int
	finishedStart int
	open          []int // the indexes of the open objects and arrays

	key       string
	keyOffset int // 0 if the next value has no key
}

// add takes a key, a scalar, or the start of an object or array.
func (b *jsonBuilder) add(token *fastjson.Tokenizer) {
	end := len(b.file.text) - token.Remaining()
	offset := end - len(token.Value)
	kind, text := jsonValue(token, b.file.text[offset:end])
	if kind == String && token.IsKey {
		b.key = text
		b.keyOffset = offset
		return
	}
	node := Node{Kind: kind, Text: text, File: b.file, column: int32(offset)}
	if b.keyOffset > 0 {
		node.Key = b.key
		node.column = int32(b.keyOffset)
		b.keyOffset = 0
	}
	if kind == Object || kind == Array {
		b.open = append(b.open, b.pendingEnd)
	}
	b.nodes[b.pendingEnd] = node
	b.pendingEnd++
}

// close ends the innermost open object or array.
func (b *jsonBuilder) close() {
	index := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	parent := &b.nodes[index]
	children := b.nodes[index+1 : b.pendingEnd]
	if parent.Kind == Object {
		children = b.file.withoutRepeats(children)
	}
	end := b.finishedStart
	b.finishedStart -= len(children)
	parent.Children = b.nodes[b.finishedStart:end:end]
	copy(parent.Children, children)
	b.pendingEnd = index + 1
}

// jsonValue returns the kind and text of a token, whose bytes are literal.
func jsonValue(token *fastjson.Tokenizer, literal string) (Kind, string) {
	switch literal[0] {
	case '{':
		return Object, ""
	case '[':
		return Array, ""
	case 'n':
		return Null, ""
	case 't', 'f':
		return Bool, literal
	case '"':
		if bytes.IndexByte(token.Value, '\\') >= 0 {
			return String, string(token.String())
		}
		return String, literal[1 : len(literal)-1]
	}
	return Number, literal
}
