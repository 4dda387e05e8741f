package argument

import (
	"cmp"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/convert"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/member"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// curator applies x-mcp to the arguments of one operation.
type curator struct {
	*Flattener
	source *spec.Operation
	drafts []*draft
	// nested are the settings for members of arguments.
	nested []*memberSetting
}

// curate returns drafts as x-mcp's arguments and fixed, and the x-mcp of parameters and properties, leave them.
// It also returns the earlier name of each argument that is renamed, by its new one.
func (f *Flattener) curate(source *spec.Operation, drafts []*draft) ([]*draft, map[string]string) {
	c := curator{Flattener: f, source: source, drafts: drafts}
	for _, d := range drafts {
		c.readProperties(d)
	}
	hidesOthers := c.readArguments()
	for value := range source.Settings.Fixed.Members {
		c.fix(value)
	}
	if hidesOthers {
		c.hideOtherMembersOfBody()
	}
	for _, nested := range c.nested {
		c.applyToMember(nested)
	}
	for _, d := range c.drafts {
		c.apply(d, hidesOthers)
	}
	return c.drafts, c.rename()
}

func (c *curator) fail(at *tree.Node, format string, arguments ...any) {
	c.document.Problems.Fail(at.Errorf(format, arguments...))
}

// readArguments gives each entry of x-mcp's arguments to what it names. It reports whether "*" hides the rest.
func (c *curator) readArguments() (hidesOthers bool) {
	for entry := range c.source.Settings.Arguments.Members {
		if entry.Key == rawjson.AnyKey {
			if !entry.True() && !entry.False() {
				c.fail(entry, `"*" in x-mcp's arguments must be false or true, not %s`, entry.JSON())
			}
			hidesOthers = entry.False()
			continue
		}
		d, found, err := c.locate(entry.Key)
		switch {
		case err != nil:
			c.fail(entry, "x-mcp's arguments has %q, which is not an argument of %s%v", entry.Key, c.source.Label(), err)
		case found.Path == nil:
			d.setting = c.with(d.setting, entry)
		default:
			nested := c.settingAt(d, found)
			nested.setting = c.with(nested.setting, entry)
			d.setting.named = d.setting.named || !nested.hides()
		}
	}
	return hidesOthers
}

// hideOtherMembersOfBody extends "*" to the optional fields of a whole body, if one of its fields is named to be kept.
func (c *curator) hideOtherMembersOfBody() {
	for _, d := range c.drafts {
		isNamed := func(m *memberSetting) bool { return m.draft == d && m.named && !m.hides() }
		if d.In != catalog.WholeBody || !slices.ContainsFunc(c.nested, isNamed) {
			continue
		}
		for _, name := range propertyNames(d.schema) {
			found, err := member.Find(d.schema, []string{name})
			isSet := slices.ContainsFunc(c.nested, func(m *memberSetting) bool { return m.draft == d && m.Path[0] == name })
			if err == nil && !found.Required && !isSet {
				c.settingAt(d, found).enabled = c.source.Settings.Arguments.Get(rawjson.AnyKey)
			}
		}
	}
}

// apply gives an argument its description and default, or hides it.
func (c *curator) apply(d *draft, hidesOthers bool) {
	if d.Fixed != "" {
		return
	}
	if text := d.setting.description; text != nil {
		d.schema = c.redescribed(d.schema, text)
	}
	if value := d.setting.defaultValue; value != nil {
		c.setDefault(d, value)
	}
	isOther := !d.setting.named && !d.Required
	if d.setting.hides() || hidesOthers && isOther {
		c.hide(d)
	}
}

// redescribed returns a copy of s with the description that x-mcp gives, even if that is empty.
func (c *curator) redescribed(s *schema.Schema, text *tree.Node) *schema.Schema {
	copied := *s.Resolved()
	copied.Description = convert.Describe(c.cleaner, text.String(), false)
	return &copied
}

func (c *curator) setDefault(d *draft, value *tree.Node) {
	text := value.JSON()
	if value.Is(tree.Null) {
		c.fail(value, "the default of %q cannot be null; leave it out, or fix the argument as null", d.Name)
		return
	}
	admits := func(s *schema.Schema) bool {
		enumAdmits := s.Enum == nil || slices.Contains(s.Enum, text)
		return s.AnyOf == nil && s.Type.Admits(text) && enumAdmits
	}
	d.Default = text
	d.Required = false
	d.schema = described(d.schema.Resolved(), "")
	d.schema.Default = text
	if !slices.ContainsFunc(d.schema.Alternatives(), admits) {
		d.schema.Default = ""
		c.document.Problems.Warn(value.Errorf("the default %s is not a value that %q takes", text, d.Name), "it is sent all the same")
	}
}

// hide takes an argument from the model. Its default, if it has one, is then always sent.
func (c *curator) hide(d *draft) {
	if d.Required {
		sendByDefault(&d.Argument, d.schema.Resolved().Default)
	}
	sendsMembers := slices.ContainsFunc(d.Members, catalog.Member.IsAlwaysSent)
	switch {
	case d.Default != "":
		d.Fixed = d.Default
		d.Default = ""
	case sendsMembers && d.schema.Resolved().Required == nil:
		d.Fixed = "{}"
	case d.Required || sendsMembers:
		c.fail(cmp.Or(d.setting.enabled, c.source.Settings.Arguments),
			"x-mcp hides %q, which %s requires; give it a default, or a value under fixed", d.Name, c.source.Label())
	default:
		d.Fixed = "null"
		d.Unsent = true
	}
}

// rename returns the earlier name of each argument that it renames, by the new one.
func (c *curator) rename() map[string]string {
	var earlier map[string]string
	var renamed []*draft
	for _, d := range c.drafts {
		name := d.setting.name
		if name == nil || d.Fixed != "" || name.Text == d.Name {
			continue
		}
		if naming.Argument(name.Text) != name.Text {
			c.fail(name, "%s cannot be an argument's name, which has up to 64 letters, digits, _, - and .", name.JSON())
			continue
		}
		if earlier == nil {
			earlier = map[string]string{}
		}
		earlier[name.Text] = d.Name
		d.Name = name.Text
		renamed = append(renamed, d)
	}
	for _, d := range renamed {
		clashes := func(other *draft) bool {
			isInUse := other.Fixed == "" || other.In == catalog.WholeBody // a JSON Patch is given by the body's name
			return other != d && other.Name == d.Name && isInUse
		}
		if slices.ContainsFunc(c.drafts, clashes) {
			c.fail(d.setting.name, "%s already has an argument named %q", c.source.Label(), d.Name)
		}
	}
	return earlier
}

// restateRule makes the body's rule of which fields go together speak of the arguments as the model knows them.
func (f *Flattener) restateRule(source *spec.Operation, body *catalog.Body, drafts []*draft) {
	isCurated := func(d *draft) bool { return d.In == catalog.Field && (d.Unsent || d.setting.name != nil) }
	if body.Rule == "" || !slices.ContainsFunc(drafts, isCurated) {
		return
	}
	media, _ := f.chooseMedia(source.Body.Media)
	documented := f.schemaOf(media)
	offered := *documented
	offered.AnyOf = nil
	for _, branch := range documented.AnyOf {
		names := slices.DeleteFunc(slices.Clone(branch.Resolved().Required),
			func(name string) bool { return slices.Contains(documented.Required, name) })
		isPossible := true
		for i, name := range names {
			if at := slices.IndexFunc(drafts, func(d *draft) bool { return d.In == catalog.Field && d.Key == name }); at >= 0 {
				names[i] = drafts[at].Name
				isPossible = isPossible && !drafts[at].Unsent
			}
		}
		if isPossible {
			offered.AnyOf = append(offered.AnyOf, &schema.Schema{Required: names})
		}
	}
	if rule := convert.Rule(documented); rule != "" {
		body.Rule = strings.TrimSpace(strings.Replace(body.Rule, rule, convert.Rule(&offered), 1))
	}
}
