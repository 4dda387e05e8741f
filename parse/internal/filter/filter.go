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

// Filter holds patterns. Each is a tag, an operation id, a method, a path glob, "METHOD /glob" or
// "deprecated". One that could be read in two ways may start with tag:, id:, method: or path:.
type Filter struct{ Include, Exclude []string }

// Check reports each pattern that matches nothing, as a slip in one could expose what it was meant to hide.
func (f Filter) Check(operations []*spec.Operation) error {
	var faults []error
	for i, pattern := range slices.Concat(f.Include, f.Exclude) {
		if slices.ContainsFunc(operations, func(op *spec.Operation) bool { return matches(pattern, op) }) {
			continue
		}
		flag, hint := "--include", "a pattern is a tag, an operation id, a method, a path glob like /pets/**, or deprecated"
		if i >= len(f.Include) {
			flag = "--exclude"
		}
		var known []string
		for _, op := range operations {
			known = append(append(known, op.ID, op.Path), op.Tags...)
		}
		if near := wording.Nearest(pattern, known, 1); len(near) > 0 {
			hint = fmt.Sprintf("did you mean %q?", near[0])
		}
		faults = append(faults, fmt.Errorf("%s %q matches no operation; %s", flag, pattern, hint))
	}
	return errors.Join(faults...)
}

// Keeps reports whether op matches some include, if there are any, and no exclude.
func (f Filter) Keeps(op *spec.Operation) bool {
	match := func(pattern string) bool { return matches(pattern, op) }
	return (len(f.Include) == 0 || slices.ContainsFunc(f.Include, match)) && !slices.ContainsFunc(f.Exclude, match)
}

func matches(pattern string, op *spec.Operation) bool {
	if method, glob, both := strings.Cut(pattern, " /"); both {
		return strings.EqualFold(method, op.Method) && matchesPath("/"+glob, op.Path)
	}
	kind, value, _ := strings.Cut(pattern, ":")
	if !slices.Contains([]string{"tag", "id", "method", "path"}, kind) {
		kind, value = "", pattern
	}
	is := func(wanted string) bool { return kind == "" || kind == wanted }
	names := func(name string) bool {
		globbed, _ := doublestar.Match(value, name)
		return name != "" && (globbed || strings.EqualFold(name, value) || naming.Snake(name) == value)
	}
	return is("tag") && slices.ContainsFunc(op.Tags, names) || is("id") && names(op.ID) ||
		is("method") && strings.EqualFold(value, op.Method) ||
		is("path") && matchesPath(value, op.Path) ||
		pattern == "deprecated" && op.Deprecated
}

// matchesPath takes braces literally, as they are a template's.
func matchesPath(glob, path string) bool {
	matched, _ := doublestar.Match(strings.NewReplacer("{", `\{`, "}", `\}`).Replace(glob), path)
	return matched || glob == path
}
