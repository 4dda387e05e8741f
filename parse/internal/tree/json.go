package tree

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	fastjson "github.com/segmentio/encoding/json"
)

// parseJSON fills f.Root with nodes whose strings share text, which is content as a string.
func (f *File) parseJSON(content []byte, text string) (malformed bool, err error) {
	var (
		pending []Node // the children so far of every open object and array
		opened  []int  // where each of those is in pending
		key     string
		keyAt   = -1
	)
	tokens := fastjson.NewTokenizer(content)
	for count := 0; tokens.Next(); {
		offset := len(content) - tokens.Remaining() - len(tokens.Value)
		node := Node{Key: key, File: f, column: int32(offset), Text: text[offset : offset+len(tokens.Value)]}
		switch first := tokens.Value[0]; first {
		case ':', ',':
			continue
		case '}', ']':
			at := opened[len(opened)-1]
			children := pending[at+1:]
			if first == '}' {
				children = f.withoutRepeats(children)
			}
			pending[at].Children, pending, opened = slices.Clone(children), pending[:at+1], opened[:len(opened)-1]
			continue
		case '{':
			node.Kind, node.Text, opened = Object, "", append(opened, len(pending))
		case '[':
			node.Kind, node.Text, opened = Array, "", append(opened, len(pending))
		case '"':
			node.Kind, node.Text = String, node.Text[1:len(node.Text)-1]
			if bytes.IndexByte(tokens.Value, '\\') >= 0 {
				node.Text = string(tokens.String())
			}
			if tokens.IsKey {
				key, keyAt = node.Text, offset
				continue
			}
		case 't', 'f':
			node.Kind = Bool
		case 'n':
			node.Text = ""
		default:
			node.Kind = Number
		}
		if keyAt >= 0 {
			node.column = int32(keyAt)
		}
		pending, key, keyAt = append(pending, node), "", -1
		count++
		if count > MaxValues {
			return false, &Error{Position{File: f.Name}, tooMany()}
		}
		if len(opened) > MaxDepth {
			return false, node.Errorf("%s", tooDeep())
		}
	}

	// The tokenizer checks tokens but not their order, and only the standard library says where a fault is.
	if !fastjson.Valid(content) {
		syntax := new(json.SyntaxError)
		errors.As(json.Unmarshal(content, new(json.RawMessage)), &syntax)
		return true, &Error{f.at(max(0, int(syntax.Offset)-1)), "broken JSON: " + syntax.Error()}
	}
	root := pending[0]
	f.Root = &root
	return false, nil
}
