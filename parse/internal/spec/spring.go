package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// withSpringPaging returns parameters with page, size and sort in place of Spring's Pageable. Spring reads those three
// from the query and needs none, but its documents show one required object, or the getters of the Java type.
func (r *reader) withSpringPaging(at *tree.Node, parameters []Parameter) []Parameter {
	var described *tree.Node // the properties of an object that has the right names
	if i := slices.IndexFunc(parameters, r.isPageable); i >= 0 {
		properties := r.Optional(parameters[i].Schema).Get("properties")
		if properties.Get("page") != nil {
			described = properties
		}
		parameters = slices.Delete(parameters, i, i+1)
	} else if indexOf(parameters, catalog.Query, "unpaged") >= 0 && indexOf(parameters, catalog.Query, "pageNumber") >= 0 {
		parameters = slices.DeleteFunc(parameters, isPageableGetter)
	} else {
		return parameters
	}

	integer := at.Derive("schema", tree.Object, "", at.Derive("type", tree.String, "integer"))
	for _, p := range []Parameter{
		{Name: "page", Description: "The first is 0.", Schema: cmp.Or(described.Get("page"), &integer)},
		{Name: "size", Description: "Items on a page.", Schema: cmp.Or(described.Get("size"), &integer)},
		{Name: "sort", Description: `Each like "name,desc".`, Schema: schemaNode(at, "array", "items", "string")},
	} {
		p.In = catalog.Query
		if indexOf(parameters, p.In, p.Name) < 0 {
			parameters = append(parameters, p)
		}
	}
	return parameters
}

// isPageable reports whether p is an object in the query with the properties of Spring's Pageable, in either of its forms.
func (r *reader) isPageable(p Parameter) bool {
	spreadsMembers := p.Encoding.Style == catalog.Form && p.Encoding.Explode
	if p.In != catalog.Query || !spreadsMembers {
		return false
	}
	// A reference that cannot be followed is reported when the schema is converted.
	object, _ := r.Resolve(p.Schema)
	properties := object.Get("properties")
	has := func(names ...string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return properties.Get(name) == nil })
	}
	return has("page", "size", "sort") && len(properties.Children) == 3 || has("pageNumber", "pageSize", "paged")
}

func isPageableGetter(p Parameter) bool {
	getters := []string{"offset", "pageNumber", "pageSize", "paged", "unpaged"}
	return p.In == catalog.Query && (slices.Contains(getters, p.Name) || strings.HasPrefix(p.Name, "sort."))
}
