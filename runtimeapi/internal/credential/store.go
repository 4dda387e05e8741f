package credential

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// Config says where credentials come from.
type Config struct {
	Catalog *catalog.Catalog
	Getenv  func(string) string
	Headers http.Header  // sent with every call
	Client  *http.Client // reaches token endpoints
	Logger  *slog.Logger
	// PlainHTTP allows credentials over HTTP beyond loopback, as the operator chose the address.
	PlainHTTP bool
	Exchange  Exchange
}

// Store holds the operator's credentials. It is safe for concurrent use.
type Store struct {
	config   Config
	static   map[string]Grant // by scheme
	oauth    map[string]*oauthClient
	bearer   Grant // from the TOKEN variable
	always   Grant // the fixed headers, and every configured secret
	exchange *exchanger
	holds    bool
}

// NewStore reads the credentials that the environment holds for the catalog's schemes.
func NewStore(config Config) (*Store, error) {
	c, env := config.Catalog, &Environment{Getenv: config.Getenv}
	s := &Store{config: config, static: map[string]Grant{}, oauth: map[string]*oauthClient{}}
	if token := env.Secret(c.Variable("token")); token != "" {
		s.bearer = newGrant(s.tokenScheme(), token)
		s.remember(s.bearer.Secrets)
	}
	for _, scheme := range c.Schemes {
		variable := c.SchemeVariable(scheme.Name)
		if value := env.Secret(variable); value != "" {
			s.static[scheme.Name] = newGrant(scheme, value)
			s.remember(s.static[scheme.Name].Secrets)
		} else if scheme.Kind == catalog.OAuth2 {
			if client := newOAuthClient(config, env, variable, scheme); client != nil {
				s.oauth[scheme.Name] = client
				s.remember(secret.New(client.config.ClientSecret, client.refreshToken))
			}
		}
	}
	if config.Exchange.URL != "" {
		s.exchange = newExchanger(config, env)
		s.remember(secret.New(s.exchange.config.ClientSecret))
	}
	for name, values := range config.Headers {
		header := newGrant(catalog.Scheme{Kind: catalog.APIKey, In: catalog.Header, Key: name}, strings.Join(values, ", "))
		s.always.attachments = append(s.always.attachments, header.attachments...)
		// Masking every value would blank an API version's date out of all replies.
		if !harmless(name) {
			s.remember(header.Secrets)
		}
	}
	return s, env.Err()
}

// harmless reports whether a header's name says that its value is no secret.
func harmless(name string) bool {
	has := func(words string) bool {
		return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(strings.ToLower(name), word) })
	}
	return !has("auth key token secret cookie pass sig session") &&
		has("version accept agent language content prefer beta tenant account org project workspace region id")
}

func (s *Store) remember(secrets secret.Set) {
	s.always.Secrets, s.holds = append(s.always.Secrets, secrets...), true
}

// Secrets returns all that the operator has configured.
func (s *Store) Secrets() secret.Set { return s.always.Secrets }

// Holds reports whether the operator has configured any credential.
func (s *Store) Holds() bool { return s.holds }

// tokenScheme says how a lone token travels: as the only scheme's credential, or as a bearer token.
func (s *Store) tokenScheme() catalog.Scheme {
	if schemes := s.config.Catalog.Schemes; len(schemes) == 1 {
		return schemes[0]
	}
	return catalog.Scheme{Kind: catalog.Bearer}
}

// Shared returns the operator's credentials for a call of op at server.
func (s *Store) Shared(ctx context.Context, op *catalog.Operation, server *url.URL) (Grant, error) {
	if op.Anonymous {
		return s.finish(Grant{}, server)
	}
	requirement, found := s.configured(op)
	if !found {
		return s.finish(s.bearer, server)
	}
	if err := s.checkTransport(server); err != nil {
		return Grant{}, err
	}
	var grant Grant
	for _, name := range requirement.Schemes {
		part, static := s.static[name]
		if !static {
			var err error
			if part, err = s.oauth[name].grant(ctx, server, requirement.Scopes); err != nil {
				return Grant{}, err
			}
		}
		grant = grant.with(part)
	}
	return s.finish(grant, server)
}

func (s *Store) configured(op *catalog.Operation) (catalog.Requirement, bool) {
	lacks := func(name string) bool { return s.static[name].attachments == nil && s.oauth[name] == nil }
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

// Personal returns the credentials for a call made with one caller's own token.
func (s *Store) Personal(op *catalog.Operation, server *url.URL, token string) (Grant, error) {
	scheme := s.tokenScheme()
	if len(op.Security) == 1 && len(op.Security[0].Schemes) == 1 {
		schemes := s.config.Catalog.Schemes
		scheme = schemes[slices.IndexFunc(schemes, func(c catalog.Scheme) bool { return c.Name == op.Security[0].Schemes[0] })]
	}
	grant := newGrant(scheme, token)
	if op.Anonymous {
		grant.attachments = nil
	}
	return s.finish(grant, server)
}

// Exchanged returns the credentials that the caller's MCP token is traded for.
func (s *Store) Exchanged(ctx context.Context, op *catalog.Operation, server *url.URL, callerToken string) (Grant, error) {
	if op.Anonymous {
		return s.finish(Grant{}, server)
	}
	if callerToken == "" {
		return Grant{}, errors.New("this server trades the caller's token for one to the API, and this call came with none")
	}
	grant, err := s.exchange.grant(ctx, callerToken)
	if err != nil {
		return Grant{}, err
	}
	return s.finish(grant, server)
}

func (s *Store) finish(grant Grant, server *url.URL) (Grant, error) {
	// A reply may quote a token that was issued for another call.
	for _, client := range s.oauth {
		grant.Secrets = slices.Concat(grant.Secrets, client.cache.recentSecrets())
	}
	if grant.attachments == nil && grant.Secrets == nil {
		grant = s.always
	} else {
		grant = s.always.with(grant)
	}
	if grant.attachments == nil {
		return grant, nil
	}
	return grant, s.checkTransport(server)
}

func (s *Store) checkTransport(server *url.URL) error {
	if s.config.PlainHTTP || Confidential(server) {
		return nil
	}
	return fmt.Errorf(
		"the document's server %s is plain HTTP, so it gets no credential; the operator can name it, or its https address, with --base-url",
		server.Host)
}
