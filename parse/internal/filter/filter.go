// Package filter chooses operations by --include and --exclude.
package filter

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
)

// Filter holds patterns. Each is a tag, an operation id, a toolset, a tool's name, a method, a path glob, "METHOD /glob" or
// "deprecated". One that could be read in two ways may start with tag:, id:, toolset:, name:, method: or path:.
type Filter struct{ Include, Exclude []string }

// Subject is an operation or a saved script, with the names that its tool has or would have.
type Subject struct {
	*spec.Operation
	Toolset string
	// Name has the prefix, and BareName lacks it.
	Name, BareName string
}

// Check reports each pattern that matches nothing, as a slip in one could expose what it was meant to hide.
func (f Filter) Check(operations []Subject) error {
	var faults []error
	for i, pattern := range slices.Concat(f.Include, f.Exclude) {
		if slices.ContainsFunc(operations, func(op Subject) bool { return matches(pattern, op) }) {
			continue
		}
		flag := "--include"
		if i >= len(f.Include) {
			flag = "--exclude"
		}
		faults = append(faults, fmt.Errorf("%s %q matches no operation; %s", flag, pattern, hint(pattern, operations)))
	}
	return errors.Join(faults...)
}

// hint suggests a pattern in place of one that matches nothing.
func hint(pattern string, operations []Subject) string {
	var known []string
	for _, op := range operations {
		known = append(known, op.ID, op.Path)
		known = append(known, op.Tags...)
		known = append(known, op.Toolset, op.Name, op.BareName)
	}
	if near := wording.Nearest(pattern, known, 1); len(near) > 0 {
		return fmt.Sprintf("did you mean %q?", near[0])
	}
	return "a pattern is a tag, an operation id, a toolset, a tool's name, a method, a path glob like /pets/**, or deprecated"
}

// Keeps reports whether op matches some include, if there are any, and no exclude.
func (f Filter) Keeps(op Subject) bool {
	match := func(pattern string) bool { return matches(pattern, op) }
	isIncluded := len(f.Include) == 0 || slices.ContainsFunc(f.Include, match)
	return isIncluded && !f.Excludes(op)
}

// Excludes reports whether op matches some exclude.
func (f Filter) Excludes(op Subject) bool {
	return slices.ContainsFunc(f.Exclude, func(pattern string) bool { return matches(pattern, op) })
}

func matches(pattern string, op Subject) bool {
	if method, glob, both := strings.Cut(pattern, " /"); both {
		return strings.EqualFold(method, op.Method) && matchesPath("/"+glob, op.Path)
	}
	kinds := []string{"tag", "id", "toolset", "name", "method", "path"}
	if kind, value, _ := strings.Cut(pattern, ":"); slices.Contains(kinds, kind) {
		return matchesAs(kind, value, op)
	}
	if pattern == "deprecated" && op.Deprecated {
		return true
	}
	return slices.ContainsFunc(kinds, func(kind string) bool { return matchesAs(kind, pattern, op) })
}

func matchesAs(kind, pattern string, op Subject) bool {
	switch kind {
	case "tag":
		return slices.ContainsFunc(op.Tags, func(tag string) bool { return matchesName(pattern, tag) })
	case "id":
		return matchesName(pattern, op.ID)
	case "toolset":
		return matchesName(pattern, op.Toolset)
	case "name":
		return matchesName(pattern, op.Name) || matchesName(pattern, op.BareName)
	case "method":
		return strings.EqualFold(pattern, op.Method)
	}
	return matchesPath(pattern, op.Path)
}

// matchesName takes a glob, the name in any case, or the name in snake case.
func matchesName(pattern, name string) bool {
	if name == "" {
		return false
	}
	matched, _ := doublestar.Match(pattern, name) // a pattern that is no glob may still be a name
	return matched || strings.EqualFold(name, pattern) || naming.Snake(name) == pattern
}

// matchesPath takes braces literally, as they are a template's.
func matchesPath(glob, path string) bool {
	matched, _ := doublestar.Match(strings.NewReplacer("{", `\{`, "}", `\}`).Replace(glob), path)
	return matched || glob == path
}
