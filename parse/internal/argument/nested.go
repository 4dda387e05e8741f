package argument

import (
	"cmp"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/member"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// mostMarked is the most places in one schema at which properties may have an x-mcp.
const mostMarked = 1000

// memberSetting is what x-mcp says of a member of an argument.
type memberSetting struct {
	draft *draft
	member.Found
	setting
	fixed *tree.Node
}

// settingAt returns the one memberSetting of a member.
func (c *curator) settingAt(d *draft, found member.Found) *memberSetting {
	for _, known := range c.nested {
		if known.draft == d && slices.Equal(known.Path, found.Path) {
			return known
		}
	}
	added := &memberSetting{draft: d, Found: found}
	c.nested = append(c.nested, added)
	return added
}

// readProperties reads the x-mcp of the properties inside an argument.
func (c *curator) readProperties(d *draft) {
	for _, property := range c.markedIn(d.schema) {
		found, err := member.Find(d.schema, property.keys)
		if err != nil {
			c.fail(property.settings, "x-mcp cannot be applied to %s in %s: %v", strings.Join(property.keys, "."), c.source.Label(), err)
			continue
		}
		nested := c.settingAt(d, found)
		nested.setting = c.with(nested.setting, property.settings)
	}
}

func (c *curator) applyToMember(m *memberSetting) {
	d := m.draft
	name := d.Name + "." + strings.Join(m.Path, ".")
	switch {
	case m.fixed != nil:
		m.takeFromModel(m.fixed.JSON())
	case m.hides() && m.defaultValue != nil:
		m.takeFromModel(m.defaultValue.JSON())
	case m.hides() && m.Required:
		c.fail(m.enabled, "x-mcp hides %q, which %s requires; give it a default, or a value under fixed", name, c.source.Label())
	case m.hides():
		m.takeFromModel("")
	default:
		if m.description != nil {
			d.schema = member.Replace(d.schema, m.Path, func(s *schema.Schema) *schema.Schema { return c.redescribed(s, m.description) })
		}
		if unmet := cmp.Or(m.name, m.defaultValue); unmet != nil {
			err := unmet.Errorf("%q is inside an argument of %s, so it takes no %s", name, c.source.Label(), unmet.Key)
			c.document.Problems.Warn(err, "it is ignored")
		}
	}
}

// takeFromModel removes the member from its argument's schema, and has the server send value, unless that is "".
func (m *memberSetting) takeFromModel(value string) {
	d := m.draft
	d.schema = member.Without(d.schema, m.Path)
	at := len(d.Members)
	if value == "" {
		at = 0 // what a call gives is searched for hidden members before any fixed one is added to it
	}
	d.Members = slices.Insert(d.Members, at, catalog.Member{Path: m.Path, Fixed: value})
}

// marked is a property that has an x-mcp, and the keys that lead to it.
type marked struct {
	keys     []string
	settings *tree.Node
}

// markedSearch is the state of the search for marked properties in one named schema.
type markedSearch struct {
	found     []marked
	running   bool
	recursive bool // the schema was met again inside itself
}

// markedIn returns the properties at any depth of s that have an x-mcp. It looks into each named schema once.
func (f *Flattener) markedIn(s *schema.Schema) []marked {
	if s == nil {
		return nil
	}
	if s.Ref != nil {
		return f.markedInNamed(s.Ref)
	}
	var found []marked
	addBelow := func(key string, inner *schema.Schema) {
		for _, m := range f.markedIn(inner) {
			found = append(found, marked{append([]string{key}, m.keys...), m.settings})
		}
	}
	for _, property := range s.Properties {
		if settings := f.values.Settings(property); settings != nil {
			found = append(found, marked{[]string{property.Name}, settings})
		}
		addBelow(property.Name, property.Schema)
	}
	addBelow(rawjson.AnyKey, s.Additional)
	found = append(found, f.markedIn(s.Items)...)
	for _, branch := range s.AnyOf {
		found = append(found, f.markedIn(branch)...)
	}
	if len(found) > mostMarked {
		f.document.Problems.Fail(found[0].settings.Errorf("properties have an x-mcp at over %d places in one schema", mostMarked))
		return nil
	}
	return found
}

func (f *Flattener) markedInNamed(definition *schema.Definition) []marked {
	if search := f.searches[definition]; search != nil {
		search.recursive = search.recursive || search.running
		return search.found
	}
	search := &markedSearch{running: true}
	f.searches[definition] = search
	search.found = f.markedIn(definition.Schema())
	search.running = false
	if search.recursive {
		for _, m := range search.found {
			if f.with(setting{}, m.settings).hides() {
				f.document.Problems.Fail(m.settings.Errorf("x-mcp cannot hide this property at every depth, as the schema %q "+
					"holds itself; hide it by its path in the operation's arguments", definition.Key))
			}
		}
	}
	return search.found
}
