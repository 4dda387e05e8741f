package credential

import (
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Advice says what the operator can do about a 401 from op.
func (s *Store) Advice(op *catalog.Operation) string {
	const where = " in this server's environment."
	c := s.config.Catalog
	if op.Anonymous {
		return "The document says that this operation takes no credential, so none was sent."
	}
	variables := func(r catalog.Requirement) string {
		names := make([]string, len(r.Schemes))
		for i, scheme := range r.Schemes {
			names[i] = c.SchemeVariable(scheme)
		}
		return strings.Join(names, " and ")
	}
	if used, found := s.configured(op); found {
		return "The API refused the credential. Ask the user to check " + variables(used) + where
	}
	var options []string
	for _, requirement := range s.alternatives(op) {
		options = append(options, variables(requirement))
	}
	if s.token != nil {
		options = slices.Insert(options, 0, c.Variable("token"))
		return "The API refused the credential. Ask the user to check " + strings.Join(options, ", or set ") + where
	}
	if options == nil {
		options = []string{c.Variable("token")}
	}
	return "No credential is configured. Ask the user to set " + strings.Join(options, ", or ") + where
}
