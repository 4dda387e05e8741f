package credential

import (
	"context"
	"errors"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// fromLogin returns the credentials of a call that the stored login authorizes, or nil if it is not such a call.
func (s *Store) fromLogin(ctx context.Context, call Call) (sequence, error) {
	if !s.mayUseLogin(call.Operation) {
		return nil, nil
	}
	state := s.login.current(ctx)
	requirement, configured := s.configured(call.Operation)
	switch {
	case configured && !s.isClientOf(state.login, requirement):
		return nil, nil
	case errors.Is(state.err, ErrNewerLogin):
		return nil, state.err
	case state.err != nil:
		return nil, s.login.needsLogin(state.err)
	case state.login == nil:
		return nil, nil
	}
	token, err := s.login.authorizer(state.login, call.URL)
	if err != nil {
		return nil, err
	}
	return s.withProvers(append(s.keysBesideToken(call.Operation), token), requirement), nil
}

// mayUseLogin reports whether a login could authorize op. A credential in a variable comes first,
// except for a client's id and secret, which a person may have set only to log in with.
func (s *Store) mayUseLogin(op *catalog.Operation) bool {
	if s.login == nil || op.Anonymous {
		return false
	}
	requirement, configured := s.configured(op)
	if !configured {
		return s.token == nil && s.provers[undeclaredAWS] == nil
	}
	return slices.ContainsFunc(requirement.Schemes, func(name string) bool {
		client := s.oauth[name]
		return client != nil && client.refresh == nil && client.provider.OffersLogin()
	})
}

// isClientOf reports whether the client that the variables give a requirement is the one that a login was made with.
func (s *Store) isClientOf(login *Login, requirement catalog.Requirement) bool {
	if login == nil || !slices.Contains(requirement.Schemes, login.Scheme) {
		return false
	}
	client := s.oauth[login.Scheme]
	return client != nil && client.provider.Chosen[ClientID] == login.Settings[ClientID]
}

// usesLogin returns the login that the latest call of op was sent with, or nil.
func (s *Store) usesLogin(op *catalog.Operation) *Login {
	if !s.mayUseLogin(op) {
		return nil
	}
	login := s.login.latest().login
	if requirement, configured := s.configured(op); configured && !s.isClientOf(login, requirement) {
		return nil
	}
	return login
}
