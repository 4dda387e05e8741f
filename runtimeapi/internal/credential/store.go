package credential

import (
	"log/slog"
	"net/http"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// Config says where credentials come from.
type Config struct {
	// Catalog gives the security schemes, and the names of their variables.
	Catalog *catalog.Catalog
	// Getenv reads those variables.
	Getenv func(string) string
	// Headers are sent with every call.
	Headers http.Header
	// UserHeader, if set, names the header in which each caller sends a token of their own.
	UserHeader string
	// ForwardHeaders names the headers that are passed on from each caller.
	ForwardHeaders []string
	// AWS says how requests are signed for AWS.
	AWS AWS
	// Exchange, if it has a URL, trades each caller's MCP token for one to the API.
	Exchange Exchange
	// Login says where a person's stored login is.
	Login LoginConfig
	// PlainHTTP allows credentials over HTTP beyond loopback, as the operator chose the address.
	PlainHTTP bool
	// Client reaches token endpoints.
	Client *http.Client
	// Logger is told where credentials go, and of a refresh token that cannot be saved.
	Logger *slog.Logger
}

// Store holds the operator's credentials. It is safe for concurrent use.
type Store struct {
	config   Config
	fixed    map[string]*fixed       // by scheme
	oauth    map[string]*oauthClient // by scheme
	token    *fixed                  // from the TOKEN variable, or nil
	provers  map[string]*prover      // by scheme
	headers  sequence
	exchange *exchanger
	login    *storedLogin // or nil
	secrets  secret.Set   // of all the above, except the login
	holds    bool
}

// NewStore reads the credentials that the environment holds for the catalog's schemes.
// Its error names every variable that is wrong.
func NewStore(config Config) (*Store, error) {
	env := &Environment{Getenv: config.Getenv}
	s := &Store{config: config, fixed: map[string]*fixed{}, oauth: map[string]*oauthClient{}}
	s.readProvers(env)
	if token := env.Secret(config.Catalog.Variable("token")); token != "" && !isProved(s.tokenScheme()) {
		s.token = newFixed(s.tokenScheme(), token)
		s.remember(s.token.secrets)
	}
	for _, scheme := range config.Catalog.Schemes {
		s.readScheme(env, scheme)
	}
	providers := ReadProviders(config.Catalog, env, config.PlainHTTP)
	for _, provider := range providers {
		s.readClient(env, provider)
	}
	s.login = newStoredLogin(config, providers)
	if config.Exchange.URL != "" {
		s.exchange = newExchanger(config, env)
		s.remember(secret.New(s.exchange.config.ClientSecret))
	}
	for name, values := range config.Headers {
		header := newHeader(name, values)
		s.headers = append(s.headers, header)
		if !namesPublicValue(name) {
			s.remember(keySecrets(header.value))
		}
	}
	s.checkForwardHeaders(env)
	s.checkUndeclaredAWS(env)
	return s, env.Err()
}

func (s *Store) readScheme(env *Environment, scheme catalog.Scheme) {
	if isProved(scheme) {
		return // readProvers has read it
	}
	variable := s.config.Catalog.SchemeVariable(scheme.Name)
	if value := env.Secret(variable); value != "" {
		s.fixed[scheme.Name] = newFixed(scheme, value)
		s.remember(s.fixed[scheme.Name].secrets)
	}
}

// readClient sets up a scheme's OAuth 2 client, unless the scheme's own variable holds a token.
func (s *Store) readClient(env *Environment, provider Provider) {
	s.secrets = s.secrets.With(secret.New(provider.ClientSecret))
	name := provider.Scheme.Name
	if name == "" || s.fixed[name] != nil {
		return
	}
	if client := newOAuthClient(s.config, env, provider); client != nil {
		s.oauth[name] = client
		s.remember(client.refreshSecrets())
	}
}

func (s *Store) remember(secrets secret.Set) {
	s.secrets = s.secrets.With(secrets)
	s.holds = true
}

// Secrets returns all that the operator has configured, and the latest tokens that were issued for it.
func (s *Store) Secrets() secret.Set {
	secrets := s.secrets
	for _, client := range s.oauth {
		secrets = secrets.With(client.cache.recentSecrets())
	}
	if s.login != nil {
		secrets = secrets.With(s.login.secrets())
	}
	return secrets
}

// Holds reports whether the operator has configured any credential.
func (s *Store) Holds() bool { return s.holds }

// WaitForRefreshes returns when no refresh token is being traded. Call it before the process ends:
// a refresh outlives the call that began it, and its answer may hold the only copy of the next refresh token.
func (s *Store) WaitForRefreshes() {
	for _, client := range s.oauth {
		if client.refresh != nil {
			client.cache.wait()
		}
	}
	if s.login != nil {
		s.login.cache.wait()
	}
}

// tokenScheme says how a lone token travels: as the only scheme's credential, or as a bearer token.
func (s *Store) tokenScheme() catalog.Scheme {
	if schemes := s.config.Catalog.Schemes; len(schemes) == 1 {
		return schemes[0]
	}
	return catalog.Scheme{Kind: catalog.Bearer}
}
