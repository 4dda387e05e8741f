package spec

import (
	"slices"

	"github.com/agnivade/levenshtein"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// checkOuterSettings reports the keys in the x-mcp of the root or of a path that have no effect there.
// known are those that do. Redocly uses the root's x-mcp too, so there only a near miss of ours is reported.
func (r *reader) checkOuterSettings(level *tree.Node, known ...string) {
	const mostSlips = 2
	for member := range r.Optional(level.Get("x-mcp")).Members {
		key := member.Key
		near := slices.IndexFunc(known, func(name string) bool { return levenshtein.ComputeDistance(name, key) <= mostSlips })
		switch {
		case slices.Contains(known, key):
		case key == "redact", key == "fixed", key == "arguments":
			r.Problems.Fail(member.Errorf("x-mcp's %s belongs on an operation; an overlay can set it on many at once", key))
		case near >= 0:
			r.Problems.Warn(member.Errorf("x-mcp has no key %q here (expected %s)", key, known[near]), "it is ignored")
		case level != r.Root, slices.Contains([]string{"effect", "toolset", "fields", "resource"}, key):
			r.Problems.Warn(member.Errorf("x-mcp has no key %q here; most settings belong on an operation", key), "it is ignored")
		}
	}
}
