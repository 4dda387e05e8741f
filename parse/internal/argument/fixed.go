package argument

import (
	"errors"
	"fmt"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/member"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// fix applies one of x-mcp's fixed values. One that names a top-level member of the whole body becomes a further draft.
func (c *curator) fix(value *tree.Node) {
	d, found, err := c.locate(value.Key)
	switch {
	case err != nil:
		c.fail(value, "x-mcp fixes %q, which is not an argument of %s%v", value.Key, c.source.Label(), err)
	case found.Path == nil && d.In == catalog.Path && value.Is(tree.Null):
		c.fail(value, "x-mcp fixes %q as null, but the path of %s needs a value", value.Key, c.source.Label())
	case found.Path == nil:
		d.Fixed = value.JSON()
	case d.In == catalog.WholeBody && len(found.Path) == 1:
		d.schema = member.Without(d.schema, found.Path)
		c.nested = slices.DeleteFunc(c.nested, func(m *memberSetting) bool { return m.draft == d && m.Path[0] == found.Path[0] })
		c.drafts = append(c.drafts, &draft{Argument: catalog.Argument{Name: found.Path[0], In: catalog.Field, Fixed: value.JSON()}})
	default:
		c.settingAt(d, found).fixed = value
	}
}

// locate returns the argument that x-mcp means by a name or a path, and for a path, the member in it.
// The text of its error continues a sentence.
func (c *curator) locate(name string) (*draft, member.Found, error) {
	if d := c.named(name); d != nil {
		return d, member.Found{}, nil
	}
	d, steps := c.startOf(name)
	if d == nil {
		return nil, member.Found{}, errors.New(member.Hint(name, c.names()))
	}
	found, err := member.Find(d.schema, steps)
	switch {
	case err != nil:
		return nil, found, fmt.Errorf(": %w", err)
	case found.Indexed || slices.Contains(steps, ""):
		return nil, found, errors.New(": a path is keys joined by dots, and applies to every item of a list")
	}
	return d, found, nil
}

// named returns the argument that has a name by default, or else in the API, or else from x-mcp. It returns nil if none has.
func (c *curator) named(name string) *draft {
	for _, nameOf := range []func(*draft) string{
		func(d *draft) string { return d.Name },
		func(d *draft) string { return d.Key },
		func(d *draft) string { return d.setting.name.String() },
	} {
		if i := slices.IndexFunc(c.drafts, func(d *draft) bool { return nameOf(d) == name }); i >= 0 && name != "" {
			return c.drafts[i]
		}
	}
	return nil
}

// startOf returns the argument in which a path starts, or nil, and the steps below it.
func (c *curator) startOf(path string) (*draft, []string) {
	for end := len(path) - 1; end > 0; end-- {
		if path[end] != '.' && path[end] != '[' {
			continue
		}
		if d := c.named(path[:end]); d != nil && d.schema != nil {
			return d, rawjson.SplitPath("argument" + path[end:])[1:]
		}
	}
	steps := rawjson.SplitPath(path)
	for _, d := range c.drafts {
		if d.In == catalog.WholeBody && (mayHold(d.schema, steps[0]) || d.schema.Member(path) != nil) {
			return d, steps
		}
	}
	return nil, nil
}

// mayHold reports whether s declares a property, or is an object that takes any.
func mayHold(s *schema.Schema, name string) bool {
	return s.Member(name) != nil || slices.Contains(s.Types(), schema.Object) && s.Resolved().Additional != nil
}

// names returns what a mistaken name may have been meant for.
func (c *curator) names() []string {
	var names []string
	for _, d := range c.drafts {
		names = append(names, d.Name)
		if d.In == catalog.WholeBody {
			names = append(names, propertyNames(d.schema)...)
		}
	}
	return names
}

// propertyNames returns those of s and of its branches.
func propertyNames(s *schema.Schema) []string {
	var names []string
	for _, alternative := range s.Alternatives() {
		for _, property := range alternative.Properties {
			names = append(names, property.Name)
		}
	}
	return names
}
