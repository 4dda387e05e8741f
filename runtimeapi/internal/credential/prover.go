package credential

import (
	"fmt"
	"net/http"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// prover is a credential that is never sent. Each request carries a proof that is computed from it.
type prover struct {
	secrets secret.Set
	// newAuthorizer returns the Authorizer of one call.
	newAuthorizer func() Authorizer
}

// isProved reports whether a scheme's credential needs a prover. It must never be sent as a fixed one.
func isProved(scheme catalog.Scheme) bool {
	return scheme.Kind == catalog.Digest || scheme.Kind == catalog.AWS || scheme.Kind == catalog.Unsupported
}

// newProver returns the prover of a credential for a scheme that isProved. Its error does not quote value.
func (s *Store) newProver(scheme catalog.Scheme, value string) (*prover, error) {
	switch scheme.Kind {
	case catalog.Digest:
		return newDigestProver(value), nil
	case catalog.AWS:
		return s.newAWSProver(scheme, value)
	default:
		return nil, fmt.Errorf("this server cannot sign in by %s. Use another of the API's schemes, or a proxy that can", scheme.Label)
	}
}

// readProvers reads the operator's credentials for the schemes that need a prover.
func (s *Store) readProvers(env *Environment) {
	c := s.config.Catalog
	s.provers = map[string]*prover{}
	awsKeys := readAWSKeys(c, env)
	for _, scheme := range c.Schemes {
		if !isProved(scheme) {
			continue
		}
		variable := c.SchemeVariable(scheme.Name)
		value := env.Secret(variable)
		if value == "" && scheme.Kind == catalog.AWS && awsKeys != "" {
			variable = c.Variable(awsKeyID)
			value = awsKeys
		}
		if value == "" && len(c.Schemes) == 1 {
			variable = c.Variable("token")
			value = env.Secret(variable)
		}
		s.addProver(env, variable, scheme, value)
	}
	if !c.SignsForAWS() {
		s.addProver(env, c.Variable(awsKeyID), catalog.Scheme{Name: undeclaredAWS, Kind: catalog.AWS}, awsKeys)
	}
}

// addProver keeps the credential that a variable holds, if it holds one.
func (s *Store) addProver(env *Environment, variable string, scheme catalog.Scheme, value string) {
	if value == "" {
		return
	}
	p, err := s.newProver(scheme, value)
	if err != nil {
		env.fail("%s: %w", variable, err)
		return
	}
	s.provers[scheme.Name] = p
	s.remember(p.secrets)
}

// withProvers adds the provers of a requirement after the other credentials, so that a proof covers those too.
func (s *Store) withProvers(chosen sequence, requirement catalog.Requirement) sequence {
	for _, name := range requirement.Schemes {
		if p := s.provers[name]; p != nil {
			chosen = append(chosen, p.newAuthorizer())
		}
	}
	if p := s.provers[undeclaredAWS]; p != nil {
		chosen = append(chosen, p.newAuthorizer())
	}
	return chosen
}

// newAuthorizer returns the Authorizer of one caller's own credential for a scheme of any kind.
func (s *Store) newAuthorizer(scheme catalog.Scheme, value string) Authorizer {
	if !isProved(scheme) {
		return newFixed(scheme, value)
	}
	p, err := s.newProver(scheme, value)
	if err != nil {
		return unusable{fmt.Errorf("the user's credential cannot be used: %w", err)}
	}
	return sequence{maskOnly(p.secrets), p.newAuthorizer()}
}

// unusable is the Authorizer of a credential with which no request can be sent.
type unusable struct{ reason error }

func (u unusable) Authorize(*http.Request) error { return u.reason }

func (unusable) Refused(http.Header) bool { return false }

func (unusable) Secrets() secret.Set { return nil }
