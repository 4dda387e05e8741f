package tree

import (
	"encoding/json"
	"errors"
	"strings"

	fastjson "github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"
)

// countJSON returns the number of values in the file, which need not be valid. It refuses nesting past MaxDepth.
// It looks only at punctuation: besides the root, there is a value after each comma,
// and at the start of each object or array that is not empty.
func (f *File) countJSON() (values int, err error) {
	text := f.text
	values = 1
	depth := 0
	var previous byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c <= ' ' {
			continue
		}
		switch c {
		case '"':
			i = endOfString(text, i)
		case ',':
			values++
		case '{', '[':
			values++
			depth++
			if depth > MaxDepth {
				return 0, TooDeep(f.at(i))
			}
		case '}', ']':
			depth--
			if previous == '{' || previous == '[' {
				values--
			}
		case '\'', '#', '/':
			return values, nil // this is not JSON, and brackets after it may be text
		}
		previous = c
	}
	return values, nil
}

// endOfString returns the offset of the quotation mark that ends the string at start, or the length of text.
func endOfString(text string, start int) int {
	for end := start; ; {
		distance := strings.IndexByte(text[end+1:], '"')
		if distance < 0 {
			return len(text)
		}
		end += distance + 1
		backslashes := 0
		for text[end-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return end
		}
	}
}

// checkJSON returns the first fault in the file's syntax, or nil.
func (f *File) checkJSON(content []byte) *Error {
	if gjson.Valid(f.text) {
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
func (f *File) parseJSON(values int, budget *Budget) error {
	if err := budget.Add(Size{Values: values}, Position{File: f.Name}); err != nil {
		return err
	}
	b := jsonBuilder{file: f, nodes: make([]Node, values), finishedStart: values}
	for offset := 0; offset < len(f.text); {
		switch f.text[offset] {
		case ' ', '\n', '\r', '\t', ':', ',':
			offset++
		case '}', ']':
			b.close()
			offset++
		default:
			literal := f.text[offset:endOfToken(f.text, offset)]
			b.add(literal, offset)
			offset += len(literal)
		}
	}
	root := b.nodes[0]
	f.Root = &root
	return nil
}

// endOfToken returns the offset after the scalar or the opening bracket at start, in the valid text of an object.
func endOfToken(text string, start int) int {
	switch text[start] {
	case '{', '[':
		return start + 1
	case '"':
		return endOfString(text, start) + 1
	}
	return start + strings.IndexAny(text[start:], ",}] \n\r\t")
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
func (b *jsonBuilder) add(literal string, offset int) {
	kind, text := jsonValue(literal)
	isInObject := len(b.open) > 0 && b.nodes[b.open[len(b.open)-1]].Kind == Object
	if isInObject && b.keyOffset == 0 {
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

// jsonValue returns the kind and text of a token.
func jsonValue(literal string) (Kind, string) {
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
		if strings.Contains(literal, `\`) {
			return String, string(fastjson.RawValue(literal).Unquote())
		}
		return String, literal[1 : len(literal)-1]
	}
	return Number, literal
}
