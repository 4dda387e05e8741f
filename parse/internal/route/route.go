// Package route finds where one operation's path arguments could spell another operation's path.
package route

import (
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// anyValue is the key of a segment that is one variable and nothing else.
const anyValue = "{}"

// Table holds every route of a document, including those that a filter leaves out. The zero Table is empty.
type Table struct{ root node }

// node is a segment of some routes. The root's children are methods.
type node struct {
	literals  map[string]*node
	variables map[string]*node
	route     string // if one ends here
}

// key returns a segment without its variables' names, as in "{}.json".
func key(segment pathtemplate.Segment) string {
	if segment.HasVariable {
		return segment.Prefix + anyValue + segment.Suffix
	}
	return segment.Text
}

// Add adds a route: a path template with no query.
func (t *Table) Add(method, route string) {
	at := &t.root
	for _, segment := range pathtemplate.Segments(method + route) {
		at = at.child(segment)
	}
	at.route = route
}

// child returns the node for a segment below n, which it makes if there is none.
func (n *node) child(segment pathtemplate.Segment) *node {
	children := &n.literals
	if segment.HasVariable {
		children = &n.variables
	}
	if *children == nil {
		*children = map[string]*node{}
	}
	if (*children)[key(segment)] == nil {
		(*children)[key(segment)] = &node{}
	}
	return (*children)[key(segment)]
}

// ConflictingPaths returns, in order, the more particular routes that a server would prefer for some values of op's
// path arguments: /users/me for /users/{name}.
func (t *Table) ConflictingPaths(op *catalog.Operation) []string {
	s := search{op: op}
	s.walk(&t.root, pathtemplate.Segments(op.Method+op.Route()), false)
	slices.Sort(s.found)
	return slices.Compact(s.found)
}

// HasParent reports whether another route has the URL that op has when the last segment of its path is empty.
// Servers often read a path alike with and without a slash at its end, so both count.
func (t *Table) HasParent(op *catalog.Operation) bool {
	segments := pathtemplate.Segments(op.Method + op.Route())
	parent := slices.Clip(segments[:len(segments)-1])
	s := search{op: op}
	s.walk(&t.root, parent, true)
	s.walk(&t.root, append(parent, pathtemplate.Segment{}), true)
	return s.found != nil
}

// search gathers the conflicting paths of one operation.
type search struct {
	op    *catalog.Operation
	found []string
}

// walk follows the rest of the operation's segments from a node.
// narrower says that the way there was more particular than the operation's own in some segment.
func (s *search) walk(at *node, segments []pathtemplate.Segment, narrower bool) {
	if at == nil {
		return
	}
	if len(segments) == 0 {
		if narrower && at.route != "" && at.route != s.op.Route() {
			s.found = append(s.found, at.route)
		}
		return
	}
	own := key(segments[0])
	if !segments[0].HasVariable {
		s.walk(at.literals[own], segments[1:], narrower)
		return
	}
	takesSlashes := s.takesSlashes(segments[0])
	enter := func(child *node, narrower bool) {
		s.walk(child, segments[1:], narrower)
		if takesSlashes {
			s.walk(child, segments, narrower)
		}
	}
	for _, child := range at.literals {
		enter(child, true)
	}
	for other, child := range at.variables {
		if other == own || own == anyValue {
			enter(child, narrower || other != own)
		}
	}
}

// takesSlashes reports whether an argument in a segment may hold slashes, and so fill several segments.
func (s *search) takesSlashes(segment pathtemplate.Segment) bool {
	return slices.ContainsFunc(pathtemplate.Variables(segment.Text), func(variable pathtemplate.Variable) bool {
		return slices.ContainsFunc(s.op.Arguments, func(a catalog.Argument) bool {
			return a.In == catalog.Path && a.Encoding.Slashes && a.WireName() == variable.Text
		})
	})
}
