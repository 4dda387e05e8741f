// Package tree reads JSON or YAML into one kind of tree, which keeps positions, key order and number literals.
package tree

import (
	"net/url"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// Kind is the JSON type of a node.
type Kind uint8

// The kinds, one for each JSON type. The zero Node is Null.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// Node is a value. Its methods read a nil Node as an absent value, and a value of the wrong kind likewise.
type Node struct {
	Key      string // in its object
	Text     string // of a scalar; a number is a JSON literal
	Children []Node // the members or items, which several nodes may share
	File     *File  // where it was written
	line     int32  // 0 in JSON, where column is an offset into the file
	column   int32
	Kind     Kind
}

// File is a source of nodes.
type File struct {
	Name     string   // as messages show it
	Location *url.URL // what its references are relative to
	Root     *Node
	// Repeats are the first hundred members whose key was repeated with another value. The last value holds.
	Repeats []*Node

	text      string
	lineIndex func() []lineMark
	keys      []string // the memory that hasRepeat uses again for each object
}

// Get returns the member at a path of keys, or nil if there is none.
func (n *Node) Get(path ...string) *Node {
	for _, key := range path {
		if !n.Is(Object) {
			return nil
		}
		members := n.Children
		n = nil
		for i := range members {
			if members[i].Key == key {
				n = &members[i]
				break
			}
		}
	}
	return n
}

// Is reports whether n exists and is of a kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Scalar reports whether n is a string, a number or a boolean.
func (n *Node) Scalar() bool { return n.Is(String) || n.Is(Number) || n.Is(Bool) }

// String returns the text of any scalar, as "version: 1.10" means "1.10".
func (n *Node) String() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// True reports whether n is true, or a word that people use for it.
func (n *Node) True() bool { return n.isOneOf("true", "yes", "on") }

// False reports whether n is false, or a word that people use for it.
func (n *Node) False() bool { return n.isOneOf("false", "no", "off") }

func (n *Node) isOneOf(words ...string) bool {
	return n != nil && slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(n.Text, word) })
}

// Members yields the members of an object.
func (n *Node) Members(yield func(*Node) bool) {
	if n.Is(Object) {
		n.each(yield)
	}
}

// Items yields the items of an array. Any other value but null is its own only item.
func (n *Node) Items(yield func(*Node) bool) {
	if n.Is(Array) {
		n.each(yield)
	} else if n != nil && n.Kind != Null {
		yield(n)
	}
}

func (n *Node) each(yield func(*Node) bool) {
	for i := range n.Children {
		if !yield(&n.Children[i]) {
			return
		}
	}
}

// Strings returns the scalar items of n.
func (n *Node) Strings() (texts []string) {
	for item := range n.Items {
		if item.Scalar() {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// Derive returns a new node that messages place at n's position.
func (n *Node) Derive(key string, kind Kind, text string, children ...Node) Node {
	return Node{Key: key, Kind: kind, Text: text, Children: children, File: n.File, line: n.line, column: n.column}
}

// Over returns a copy of base in which the members of n are added, or replace those with the same key.
// The member of n whose key is except is left out.
func (n *Node) Over(base *Node, except string) *Node {
	var overrides []Node
	overridden := map[string]bool{}
	for member := range n.Members {
		if member.Key != except {
			overrides = append(overrides, *member)
			overridden[member.Key] = true
		}
	}
	merged := *base
	merged.Children = slices.DeleteFunc(slices.Clone(base.Children), func(member Node) bool { return overridden[member.Key] })
	merged.Children = append(merged.Children, overrides...)
	return &merged
}

// JSON returns n as compact JSON.
func (n *Node) JSON() string { return string(n.appendJSON(nil)) }

func (n *Node) appendJSON(out []byte) []byte {
	switch n.Kind {
	case Null:
		return append(out, "null"...)
	case String:
		return rawjson.AppendQuote(out, n.Text)
	case Array:
		out = append(out, '[')
		for item := range n.each {
			out = item.appendJSON(rawjson.AppendComma(out))
		}
		return append(out, ']')
	case Object:
		out = append(out, '{')
		for member := range n.each {
			out = member.appendJSON(rawjson.AppendKey(out, member.Key))
		}
		return append(out, '}')
	}
	return append(out, n.Text...)
}
