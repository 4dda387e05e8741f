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
	if s.usesLogin(op) != nil {
		p, _ := s.login.provider()
		return "The API refused the user's login. " + s.login.request(p)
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
	if s.login != nil {
		if p, offersLogin := s.login.provider(); offersLogin {
			return "Nobody is logged in. " + s.login.request(p) + " Or they can set " + strings.Join(options, ", or ") + where
		}
	}
	return "No credential is configured. Ask the user to set " + strings.Join(options, ", or ") + where
}

// RepeatAdvice returns what goes before the advice for a 401 from a write whose token will now be renewed, and else "".
// A read needs none, as it has already been repeated with a new token.
func (s *Store) RepeatAdvice(op *catalog.Operation) string {
	if op.Effect == catalog.Read || !s.renews(op) {
		return ""
	}
	return "The access token may have expired, and the next call gets a new one. " +
		"Nothing was changed, so this call may be repeated once. If it is refused again: "
}

// renews reports whether op is sent with a token that the Store replaces when the API refuses it.
func (s *Store) renews(op *catalog.Operation) bool {
	if op.Anonymous || s.config.UserHeader != "" {
		return false
	}
	if login := s.usesLogin(op); login != nil {
		return login.RefreshToken != ""
	}
	requirement, _ := s.configured(op)
	return s.exchange != nil || slices.ContainsFunc(requirement.Schemes, func(name string) bool { return s.oauth[name] != nil })
}

// ScopeAdvice says what the user can do when the credential for op lacks scopes, which are "" if the API did not name them.
func (s *Store) ScopeAdvice(op *catalog.Operation, scopes string) string {
	login := s.usesLogin(op)
	if login == nil || scopes == "" {
		return "The same call will fail again until the user gives a credential that has it. Tell them."
	}
	wanted := slices.Concat(login.Scopes, strings.Fields(scopes))
	slices.Sort(wanted)
	p, _ := s.login.provider()
	return s.login.request(p.With(map[Setting]string{Scopes: strings.Join(slices.Compact(wanted), " ")}))
}
