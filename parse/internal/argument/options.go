package argument

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/naming"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// mergeOptions returns the parameters and then the fields, with one argument for each option that the query and an
// optional body both have. It is kept in the body, as servers may ignore the query once there is a body:
// a delete that has dryRun in its query and any other option in its body is then no dry run.
func mergeOptions(method string, parameters []*draft, body *catalog.Body, fields []*draft) []*draft {
	if body == nil || body.Required {
		return append(parameters, fields...)
	}
	members, required := bodyMembers(fields)
	inPath := map[string]bool{}
	for _, d := range parameters {
		inPath[d.Name] = inPath[d.Name] || d.In == catalog.Path
	}

	// The body of a PUT or a PATCH is a new state, and its query often selects what to change by the same names.
	// A body with required fields cannot carry an option alone.
	isNewState := method == http.MethodPut || method == http.MethodPatch
	holdsOptions := method == http.MethodDelete || !isNewState && !required
	// Many servers and proxies drop the body of a GET, so there the query is kept.
	keepQuery := method == http.MethodGet || method == http.MethodHead

	var drafts []*draft
	for _, d := range parameters {
		optionalQuery := d.In == catalog.Query && !d.Required
		shared := optionalQuery && members[d.Key] && !inPath[d.Key]
		isSame := func(field *draft) bool { return field.In == catalog.Field && field.Key == d.Key }
		switch {
		case !shared, !holdsOptions && !namesDryRun(d.Key):
		case keepQuery, paging(d) == catalog.Position: // a next link gives its page number in the query
			if i := slices.IndexFunc(fields, isSame); i >= 0 {
				d.setting = cmp.Or(d.setting, fields[i].setting)
			}
			fields = slices.DeleteFunc(fields, isSame)
		default:
			if i := slices.IndexFunc(fields, isSame); i >= 0 {
				fields[i].setting = cmp.Or(fields[i].setting, d.setting)
			}
			continue
		}
		drafts = append(drafts, d)
	}
	return append(drafts, fields...)
}

// bodyMembers returns the names of the body's top-level members, and whether it requires any.
func bodyMembers(fields []*draft) (members map[string]bool, required bool) {
	members = map[string]bool{}
	for _, d := range fields {
		if d.In == catalog.Field {
			members[d.Key] = true
			required = required || d.Required
			continue
		}
		whole := d.schema.Resolved()
		for _, property := range whole.Properties {
			members[property.Name] = true
		}
		required = len(whole.Required) > 0
	}
	return members, required
}

// namesDryRun reports whether a name is that of an option which asks that nothing be changed.
func namesDryRun(name string) bool {
	return slices.Contains([]string{"dryrun", "validateonly", "whatif"}, strings.Join(naming.Words(name), ""))
}
