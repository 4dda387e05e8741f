package argument

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/convert"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// body returns how the body is written, and its top-level fields or the one argument that is all of it.
func (f *Flattener) body(source *spec.Operation) (*catalog.Body, []*draft, error) {
	if source.Body == nil {
		return nil, nil, nil
	}
	media, withoutFile := f.chooseMedia(source.Body.Media)
	root, err := f.values.Root(media.Schema)
	if err != nil {
		return nil, nil, err
	}
	body := &catalog.Body{Required: source.Body.Required}
	body.Format, body.MediaType = format(media.Type, root.Resolved())
	if root, err = f.applyFormat(body, media, root); err != nil {
		return nil, nil, err
	}
	s := root.Resolved()
	if takesNothing(s) {
		if !body.Required || source.Method == http.MethodGet {
			return nil, nil, nil
		}
		return body, nil, nil
	}
	body.Alternatives = f.alternatives(source, body, s, withoutFile)

	if isMergePatch(body) && s.Required != nil {
		partial := *s
		partial.Required = nil
		s = &partial
		root = s
	}

	if flattens(s) && body.Format != catalog.Bytes {
		body.Annotations = body.Format == catalog.JSON && (s.Annotated || f.odata)
		body.Rule = strings.TrimSpace(convert.Rule(s) + " " + patchRule(body, s))
		return body, f.fields(s, body), nil
	}
	body.Rule = patchRule(body, s)
	root = described(root, convert.Describe(f.cleaner, source.Body.Description, false))
	required := body.Required && !mayBeEmptyObject(source.Method, body, s)
	return body, []*draft{{Argument: catalog.Argument{Key: "body", In: catalog.WholeBody, Required: required}, schema: root}}, nil
}

// mayBeEmptyObject reports whether a body is an object of which the document says nothing more, as is that of an action
// with no options. {} is then sent unasked, but not by a PUT or a PATCH, where it could replace what exists.
func mayBeEmptyObject(method string, body *catalog.Body, s *schema.Schema) bool {
	hasMembers := len(s.Properties) > 0 || s.AnyOf != nil || s.Additional != nil
	needsMembers := len(s.Required) > 0 || s.Bounds != nil
	replaces := method == http.MethodPut || method == http.MethodPatch
	isJSONObject := body.Format == catalog.JSON && s.Type == schema.Object
	isUndescribed := !hasMembers && !needsMembers
	return isJSONObject && isUndescribed && !replaces
}

// applyFormat records in body what its format needs to be written, and returns the schema of what a model gives for it.
func (f *Flattener) applyFormat(body *catalog.Body, media spec.Media, root *schema.Schema) (*schema.Schema, error) {
	description := root.Resolved().Description
	switch body.Format {
	case catalog.Bytes:
		return fileSchema(description), nil
	case catalog.Text:
		return cmp.Or(ofType(root, schema.String), &schema.Schema{Type: schema.String, Description: description}), nil
	case catalog.JSONLines:
		return cmp.Or(ofType(root, schema.Array), ofType(root, schema.String), &schema.Schema{Type: schema.Array, Items: root}), nil
	case catalog.URLEncoded, catalog.Multipart:
		return f.form(body, media, root)
	case catalog.XML:
		layout, err := f.layouts.Root(media.Schema)
		if err != nil {
			return nil, err
		}
		body.Root = xmlRoot(media, layout.Resolved())
		body.Layout, _ = f.encode(layout)
	}
	return root, nil
}

// takesNothing reports whether s is an object that can have no member: it is closed, or all of its members are read-only.
func takesNothing(s *schema.Schema) bool {
	hasWritable := slices.ContainsFunc(s.Properties, func(p schema.Property) bool { return !s.Omits(p.Name) })
	hasMembers := hasWritable || s.AnyOf != nil || s.Additional != nil
	meantEmpty := s.Closed || s.Omitted != nil
	return s.Type == schema.Object && !hasMembers && meantEmpty
}

func ofType(s *schema.Schema, t schema.Type) *schema.Schema {
	if s.Resolved().Type == t {
		return s
	}
	return nil
}

func xmlRoot(media spec.Media, s *schema.Schema) (name catalog.XMLName) {
	if s.XML != nil {
		name = s.XML.XMLName
	}
	ref := load.Ref(media.Schema).String()
	name.Name = cmp.Or(name.Name, ref[strings.LastIndexByte(ref, '/')+1:], "root")
	return name
}

// flattens reports whether an object's fields can be arguments: it has some, and any union beside them only constrains them.
func flattens(s *schema.Schema) bool {
	if s.Type != schema.Object || len(s.Properties) == 0 || s.Additional != nil {
		return false
	}
	return !slices.ContainsFunc(s.Alternatives()[1:], func(branch *schema.Schema) bool {
		otherType := branch.Type != "" && branch.Type != schema.Object
		return otherType || !declaresAll(s, branch.Properties)
	})
}

// declaresAll reports whether s has a property with the name of each of properties.
func declaresAll(s *schema.Schema, properties []schema.Property) bool {
	return !slices.ContainsFunc(properties, func(p schema.Property) bool { return s.Property(p.Name) == nil })
}

// descriptionOf returns s.Resolved().Description, without the copy that Resolved may make.
func descriptionOf(s *schema.Schema) string {
	if s.Ref == nil {
		return s.Description
	}
	return cmp.Or(s.Description, s.Ref.Schema().Description)
}

// fields returns an argument for each property of the body, and for each name that it requires and does not declare.
func (f *Flattener) fields(s *schema.Schema, body *catalog.Body) []*draft {
	properties := slices.Clip(s.Properties)
	declared := map[string]bool{}
	for _, property := range properties {
		declared[property.Name] = true
	}
	required := map[string]bool{}
	for _, name := range s.Required {
		required[name] = true
		if !declared[name] && !s.Closed {
			properties = append(properties, schema.Property{Name: name, Schema: &schema.Schema{}})
		}
	}
	var drafts []*draft
	for _, property := range properties {
		description := descriptionOf(property.Schema)
		if f.api.BearerStandsFor(property.Name, description) {
			continue
		}
		d := &draft{
			Argument: catalog.Argument{Key: property.Name, In: catalog.Field, Required: required[property.Name]},
			schema:   property.Schema,
			setting:  f.with(setting{}, f.values.Settings(property)),
		}
		if d.Required && !body.Required {
			d.schema = described(d.schema, strings.TrimSpace("Required if a body is sent. "+description))
		}
		drafts = append(drafts, d)
	}
	return drafts
}
