package spec

import (
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Settings is what an operation's x-mcp or x-speakeasy-mcp says.
type Settings struct {
	// Hidden says that no tool is made of the operation.
	Hidden                            bool
	Name, Title, Description, Toolset string
	Effect                            catalog.Effect
	Changes, Destructive              bool       // x-speakeasy-mcp's hints, where they call for caution
	Arguments, Fixed                  *tree.Node // objects
	Fields, Redact                    *tree.Node // lists of paths
	Resource                          *tree.Node // true, or a URI template
}

func (r *reader) settings(root, item, operation *tree.Node) (s Settings) {
	for _, level := range []*tree.Node{root, item, operation} {
		if disabled := level.Get("x-speakeasy-mcp", "disabled"); disabled != nil {
			s.Hidden = disabled.True()
		}
		if enabled, set := r.enabled(level); set {
			s.Hidden = !enabled
		}
	}

	theirs := operation.Get("x-speakeasy-mcp")
	s.Name = theirs.Get("name").String()
	s.Title = theirs.Get("title").String()
	s.Description = theirs.Get("description").String()
	s.Destructive = theirs.Get("destructiveHint").True()
	s.Changes = s.Destructive || theirs.Get("readOnlyHint").False()
	if !s.Changes && theirs.Get("readOnlyHint").True() {
		s.Effect = catalog.Read
	}

	for member := range r.Optional(operation.Get("x-mcp")).Members { // r.enabled has reported a broken reference
		r.setting(&s, member)
	}
	return s
}

// enabled reads the x-mcp.enabled of the root, a path or an operation. "x-mcp: false" is short for "{enabled: false}".
func (r *reader) enabled(level *tree.Node) (enabled, set bool) {
	value, err := r.Resolve(level.Get("x-mcp"))
	if err != nil {
		r.Problems.Fail(err) // what it refers to may hide operations
	}
	allowed := "x-mcp must be false, true or an object"
	if !value.Scalar() {
		value = value.Get("enabled")
		allowed = "x-mcp's enabled must be false or true"
	}
	if value != nil && !value.True() && !value.False() {
		r.Problems.Fail(value.Errorf("%s, not %s", allowed, value.JSON()))
	}
	return value.True(), value != nil
}

// setting fails the run on what it cannot read, as a slip here could expose what its author meant to hide.
func (r *reader) setting(s *Settings, member *tree.Node) {
	switch member.Key {
	case "enabled": // read at every level, by r.enabled
	case "name":
		s.Name = member.Text
	case "title":
		s.Title = member.Text
	case "description":
		s.Description = r.text(member)
	case "toolset":
		s.Toolset = member.Text
	case "fields":
		s.Fields = member
	case "redact":
		s.Redact = r.Optional(member)
		if s.Redact == nil || s.Redact.Is(tree.Null) {
			r.Problems.Fail(member.Errorf("x-mcp's redact must be a list of paths"))
		}
	case "resource":
		if !member.False() {
			s.Resource = member
		}
	case "effect":
		s.Effect = catalog.Effect(member.Text)
		if !slices.Contains(catalog.Effects(), s.Effect) {
			r.Problems.Fail(member.Errorf("x-mcp's effect must be read, write or irreversible, not %s", member.JSON()))
		}
	case "fixed":
		s.Fixed = member
		if !member.Is(tree.Object) {
			r.Problems.Fail(member.Errorf("x-mcp's fixed must be an object of argument values"))
		}
	case "arguments":
		s.Arguments = r.Optional(member)
		if !s.Arguments.Is(tree.Object) {
			r.Problems.Fail(member.Errorf("x-mcp's arguments must be an object with an entry for each argument, like {expand: false}"))
		}
	default:
		known := []string{
			"enabled", "name", "title", "description", "effect", "toolset", "arguments", "fixed", "fields", "redact", "resource",
		}
		if near := wording.Nearest(member.Key, known, 1); len(near) > 0 {
			known = near
		}
		r.Problems.Warn(member.Errorf("x-mcp has no key %q (expected %s)", member.Key, strings.Join(known, ", ")), "it is ignored")
	}
}
