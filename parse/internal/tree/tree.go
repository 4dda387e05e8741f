// Package tree reads JSON or YAML into one kind of tree, which keeps positions, key order and number literals.
package tree

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// Kind is the JSON type of a node.
type Kind uint8

// The kinds.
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
	Children []Node
	File     *File
	line     int32 // 0 in JSON, where column is an offset into the file
	column   int32
	Kind     Kind
}

// File is a source of nodes.
type File struct {
	Name     string   // as messages show it
	Location *url.URL // what its references are relative to
	Root     *Node
	// Repeats are the members whose key was repeated with another value. The last one holds.
	Repeats []*Node

	lineStarts func() []int
}

// Get returns the member at a path of keys.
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
func (n *Node) True() bool { return n.spells("true", "yes", "on") }

// False reports whether n is false, or a word that people use for it.
func (n *Node) False() bool { return n.spells("false", "no", "off") }

func (n *Node) spells(words ...string) bool {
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

// Derive returns a new node at n's position.
func (n *Node) Derive(key string, kind Kind, text string, children ...Node) Node {
	return Node{Key: key, Kind: kind, Text: text, Children: children, File: n.File, line: n.line, column: n.column}
}

// Over returns base with the members of n in place of its own, but for the key except.
func (n *Node) Over(base *Node, except string) *Node {
	merged := *base
	merged.Children = slices.DeleteFunc(slices.Clone(base.Children),
		func(member Node) bool { return member.Key != except && n.Get(member.Key) != nil })
	for member := range n.Members {
		if member.Key != except {
			merged.Children = append(merged.Children, *member)
		}
	}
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

// Position is a place in a file. Lines and columns start at 1; a line of 0 means the whole file.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Position returns where n, or its key if it has one, starts.
func (n *Node) Position() Position {
	if n.line > 0 {
		return Position{n.File.Name, int(n.line), int(n.column)}
	}
	return n.File.at(int(n.column))
}

func (f *File) at(offset int) Position {
	starts := f.lineStarts()
	line, _ := slices.BinarySearch(starts, offset+1)
	return Position{f.Name, line, offset - starts[line-1] + 1}
}

func lineStarts(text string) func() []int {
	return sync.OnceValue(func() []int {
		starts := []int{0}
		for line := range strings.Lines(text) {
			if strings.HasSuffix(line, "\n") {
				starts = append(starts, starts[len(starts)-1]+len(line))
			}
		}
		return starts
	})
}

// Error is a fault at a position.
type Error struct {
	Position Position
	Message  string
}

func (e *Error) Error() string { return e.Position.String() + ": " + e.Message }

// Errorf returns an Error at n.
func (n *Node) Errorf(format string, operands ...any) error {
	return &Error{n.Position(), fmt.Sprintf(format, operands...)}
}
