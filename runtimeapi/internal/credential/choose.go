package credential

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// Call is what the choice of credentials depends on.
type Call struct {
	// Operation says which security schemes the API takes.
	Operation *catalog.Operation
	// URL is where the call goes.
	URL *url.URL
	// CallerHeader is the header of the caller's own HTTP request, if there was one.
	CallerHeader http.Header
	// CallerToken is the caller's MCP token. It may be exchanged, but is never sent to the API.
	CallerToken string
	// Token, if set, is asked first for the call's token. An empty one leaves the choice to the Store.
	Token func(context.Context) (string, error)
}

// For returns the Authorizer of one call. It takes the first of these that is set up: the call's Token, the user's header,
// token exchange, the operator's variables, and the stored login.
// It never falls back from a caller's own credential to the operator's.
func (s *Store) For(ctx context.Context, call Call) (Authorizer, error) {
	chosen, err := s.choose(ctx, call)
	if err != nil {
		return nil, err
	}
	if s.login != nil {
		s.login.readOnce(ctx)
	}
	known := s.Secrets()
	if call.Operation.Anonymous {
		known = known.With(chosen.Secrets())
		chosen = nil
	}
	forwarded, err := s.forwardedHeaders(call)
	if err != nil {
		return nil, err
	}
	sendsAny := len(forwarded) > 0 || len(s.headers) > 0 || len(chosen) > 0
	if sendsAny && !s.config.PlainHTTP && !Confidential(call.URL) {
		return nil, fmt.Errorf(
			"the document's server %s is plain HTTP, so it gets no credential; the operator can name it, or its https address, with --base-url",
			call.URL.Host,
		)
	}
	return slices.Concat(sequence{maskOnly(known)}, forwarded, s.headers, chosen), nil
}

func (s *Store) choose(ctx context.Context, call Call) (sequence, error) {
	if call.Token != nil {
		token, err := call.Token(ctx)
		if err != nil {
			return nil, err
		}
		if token != "" {
			return s.personal(call.Operation, token), nil
		}
	}
	switch {
	case s.config.UserHeader != "":
		return s.fromUserHeader(call)
	case call.Operation.Anonymous:
		return nil, nil
	case s.exchange != nil && call.CallerToken == "":
		return nil, errors.New("this server trades the caller's token for one to the API, and this call came with none")
	case s.exchange != nil:
		return sequence{s.exchange.authorizer(call.CallerToken)}, nil
	}
	if chosen, err := s.fromLogin(ctx, call); chosen != nil || err != nil {
		return chosen, err
	}
	return s.fromVariables(call)
}

func (s *Store) fromUserHeader(call Call) (sequence, error) {
	token := call.CallerHeader.Get(s.config.UserHeader)
	if token == "" && !call.Operation.Anonymous {
		return nil, fmt.Errorf(
			"this server calls the API with each user's own credential, which their client must send in the %s header", s.config.UserHeader)
	}
	return s.personal(call.Operation, token), nil
}

// personal sends one caller's own token, by the operation's scheme if it has just one.
func (s *Store) personal(op *catalog.Operation, token string) sequence {
	if len(op.Security) == 1 && len(op.Security[0].Schemes) == 1 {
		for _, scheme := range s.config.Catalog.Schemes {
			if scheme.Name == op.Security[0].Schemes[0] {
				return sequence{s.newAuthorizer(scheme, token)}
			}
		}
	}
	return sequence{s.newAuthorizer(s.tokenScheme(), token)}
}

func (s *Store) fromVariables(call Call) (sequence, error) {
	requirement, found := s.configured(call.Operation)
	if !found && s.token != nil {
		return s.withProvers(append(s.keysBesideToken(call.Operation), stored{s.token}), requirement), nil
	}
	var chosen sequence
	for _, name := range requirement.Schemes {
		if credential := s.fixed[name]; credential != nil {
			chosen = append(chosen, stored{credential})
			continue
		}
		if s.provers[name] != nil {
			continue
		}
		token, err := s.oauth[name].authorizer(call.URL, requirement.Scopes, s.login)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, token)
	}
	return s.withProvers(chosen, requirement), nil
}

// keysBesideToken returns the keys that op needs together with a bearer token, such as that of an application.
// They are those of the first requirement that the token completes.
func (s *Store) keysBesideToken(op *catalog.Operation) sequence {
	for _, requirement := range op.Security {
		var keys sequence
		complete := true
		for _, name := range requirement.Schemes {
			switch {
			case s.takesToken(name):
			case s.fixed[name] != nil:
				keys = append(keys, stored{s.fixed[name]})
			default:
				complete = false
			}
		}
		if complete {
			return keys
		}
	}
	return nil
}

// takesToken reports whether the scheme with a name is one that a token in the Authorization header satisfies.
func (s *Store) takesToken(name string) bool {
	return slices.ContainsFunc(s.config.Catalog.Schemes, func(scheme catalog.Scheme) bool {
		isKeyInAuthorization := scheme.In == catalog.Header && strings.EqualFold(scheme.Key, "Authorization")
		return scheme.Name == name && (scheme.Kind == catalog.Bearer || scheme.Kind == catalog.OAuth2 || isKeyInAuthorization)
	})
}

// stored is a credential whose secrets are among the Store's, so that a reply is not searched for them twice.
type stored struct{ *fixed }

func (stored) Secrets() secret.Set { return nil }

// configured returns the first of op's requirements for which the operator has set every scheme.
func (s *Store) configured(op *catalog.Operation) (catalog.Requirement, bool) {
	lacks := func(name string) bool { return s.fixed[name] == nil && s.oauth[name] == nil && s.provers[name] == nil }
	for _, requirement := range s.alternatives(op) {
		if !slices.ContainsFunc(requirement.Schemes, lacks) {
			return requirement, true
		}
	}
	return catalog.Requirement{}, false
}

// alternatives takes any scheme where a document defines some and forgets to require them.
func (s *Store) alternatives(op *catalog.Operation) []catalog.Requirement {
	if op.Security != nil {
		return op.Security
	}
	var each []catalog.Requirement
	for _, scheme := range s.config.Catalog.Schemes {
		each = append(each, catalog.Requirement{Schemes: []string{scheme.Name}})
	}
	return each
}
