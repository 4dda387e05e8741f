// Package route reads path templates, and finds where one operation's arguments could spell another's path.
package route

import (
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Variable is a part of a template, in braces.
type Variable struct {
	Text string // between the braces
	Name string
	// Wide says that it may span segments, as {path+}, {+path}, {path*} and {name=shelves/*} do.
	Wide bool
}

// Variables returns those of a template, each once.
func Variables(template string) (variables []Variable) {
	for _, piece := range strings.Split(template, "{")[1:] {
		text, _, _ := strings.Cut(piece, "}")
		name, pattern, _ := strings.Cut(text, "=")
		name, _, _ = strings.Cut(name, ":") // {id:[0-9]+}
		bare := strings.TrimSuffix(strings.Trim(name, "+*"), "...")
		variable := Variable{text, bare, bare != name || strings.Contains(pattern, "/") || pattern == "**"}
		if !slices.Contains(variables, variable) {
			variables = append(variables, variable)
		}
	}
	return variables
}

// Table holds every route of a document, including those that a filter leaves out.
type Table struct{ root node }

type node struct {
	literals  map[string]*node
	variables map[string]*node // by what stands around the braces, as in {id}.json
	route     string           // if one ends here
}

// shape returns a segment without its variables' names, and whether it has any.
func shape(segment string) (string, bool) {
	start, end := strings.IndexByte(segment, '{'), strings.LastIndexByte(segment, '}')
	if start < 0 || end < start {
		return segment, false
	}
	return segment[:start] + "{}" + segment[end+1:], true
}

// Add adds a route.
func (t *Table) Add(method, route string) {
	at := &t.root
	for segment := range strings.SplitSeq(method+route, "/") {
		key, variable := shape(segment)
		children := &at.literals
		if variable {
			children = &at.variables
		}
		if *children == nil {
			*children = map[string]*node{}
		}
		if (*children)[key] == nil {
			(*children)[key] = &node{}
		}
		at = (*children)[key]
	}
	at.route = route
}

// Rivals returns the more particular routes that a server would prefer, for some values of op's path arguments.
func (t *Table) Rivals(op *catalog.Operation) []string {
	wide := func(segment string) bool {
		return slices.ContainsFunc(op.Arguments, func(a catalog.Argument) bool {
			return a.In == catalog.Path && a.Encoding.Reserved && strings.Contains(segment, "{"+a.WireName()+"}")
		})
	}
	var rivals []string
	var walk func(at *node, segments []string, narrower bool)
	walk = func(at *node, segments []string, narrower bool) {
		if at == nil {
			return
		}
		if len(segments) == 0 {
			if narrower && at.route != "" && at.route != op.Route() {
				rivals = append(rivals, at.route)
			}
			return
		}
		key, variable := shape(segments[0])
		if !variable {
			walk(at.literals[key], segments[1:], narrower)
			return
		}
		spans := wide(segments[0])
		enter := func(child *node, narrower bool) {
			walk(child, segments[1:], narrower)
			if spans {
				walk(child, segments, narrower)
			}
		}
		for _, child := range at.literals {
			enter(child, true)
		}
		for other, child := range at.variables {
			if other == key || key == "{}" {
				enter(child, narrower || other != key)
			}
		}
	}
	walk(&t.root, strings.Split(op.Method+op.Route(), "/"), false)
	slices.Sort(rivals)
	return slices.Compact(rivals)
}
