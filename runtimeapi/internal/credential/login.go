package credential

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// lookInterval is how often, at most, a server with no login looks for one, so that a busy one spends nothing on that.
const lookInterval = 50 * time.Millisecond

// LoginConfig says where a server finds the login that a person has stored.
type LoginConfig struct {
	// Folder holds the logins. If it is empty, none is used, as must be so where callers bring their own credentials.
	Folder string
	// Server is the base URL of the API.
	Server *url.URL
	// Command is the program and arguments with which a person logs in.
	Command []string
}

// storedLogin follows a LoginFile, which other processes write, refresh and remove. It is safe for concurrent use.
type storedLogin struct {
	config    LoginConfig
	file      LoginFile
	providers []Provider
	logger    *slog.Logger
	cache     *tokenCache // by the login's ID
	firstRead sync.Once
	absentAt  atomic.Pointer[time.Time] // when there last was no file

	mu    sync.Mutex
	state loginState
}

// loginState is the file as it was last read or written.
type loginState struct {
	content []byte
	login   *Login // nil if there is none, or it cannot be used; newer than content after a failed save
	err     error  // why it cannot be used

	// The rest is of the latest login, and outlasts a logout, to say how to log in again.
	provider        *Provider
	hadClientSecret bool
	secrets         secret.Set // of the client
}

// newStoredLogin returns nil if the server uses no login. It reads nothing.
func newStoredLogin(config Config, providers []Provider) *storedLogin {
	if config.Login.Folder == "" || config.Headers.Get("Authorization") != "" {
		return nil
	}
	return &storedLogin{
		config:    config.Login,
		file:      NewLoginFile(config.Login.Folder, config.Catalog.Prefix, config.Login.Server),
		providers: providers,
		logger:    config.Logger,
		cache:     newTokenCache(config.Client),
	}
}

func (s *storedLogin) latest() loginState {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state
}

func (s *storedLogin) setLatest(state loginState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state = state
}

// current returns what the file holds now. A login is read again for each call, so that a logout counts at once.
func (s *storedLogin) current(ctx context.Context) loginState {
	state := s.latest()
	now := time.Now()
	if absent := s.absentAt.Load(); state.content == nil && absent != nil && now.Sub(*absent) < lookInterval {
		return state
	}
	// A folder that cannot be read, such as another user's, must not stop a server that has never had a login.
	content, _ := s.file.content()
	if len(content) == 0 {
		s.absentAt.Store(new(now))
	}
	if bytes.Equal(content, state.content) {
		return state
	}
	unlock, err := s.file.lock(ctx)
	if err != nil {
		return loginState{err: err}
	}
	defer unlock()
	return s.load()
}

// load takes the file's login if someone else has changed it. The caller holds the file's lock.
func (s *storedLogin) load() loginState {
	state := s.latest()
	content, err := s.file.content()
	if err != nil {
		return loginState{err: err}
	}
	if bytes.Equal(content, state.content) {
		return state
	}
	state.content = content
	state.login, state.err = s.file.decode(content)
	if login := state.login; login != nil {
		s.cache.store(login.ID, login.token())
		state.secrets = secret.New(login.ClientSecret)
		state.hadClientSecret = login.ClientSecret != ""
		state.provider = s.providerOf(login)
		if state.provider == nil || !state.provider.issued(login, s.config.Server) {
			state.login = nil
			state.err = fmt.Errorf("the stored login is from %s, which is not where this server gets its tokens", login.TokenURL)
		}
	}
	s.setLatest(state)
	return state
}

// providerOf returns the provider of a login's scheme, or nil. The server's variables win over the login's settings.
func (s *storedLogin) providerOf(login *Login) *Provider {
	for _, p := range s.providers {
		if p.Scheme.Name == login.Scheme {
			ofTheServer := p.Chosen
			p.Chosen = login.Settings
			p = p.With(ofTheServer)
			return &p
		}
	}
	return nil
}

// issued reports whether a login's tokens came from this provider. It asks no server.
func (p Provider) issued(login *Login, server *url.URL) bool {
	var metadata Metadata
	if address, _ := p.locate(MetadataURL, p.Scheme.MetadataURL, "", server); address != "" && address == login.MetadataURL {
		metadata.TokenURL = login.TokenURL
	}
	// An endpoint that is not allowed is empty, and so matches no login.
	code, _ := p.CodeFlow(metadata, server)
	device, _ := p.DeviceFlow(metadata, server)
	return login.TokenURL != "" && (login.TokenURL == code.TokenURL || login.TokenURL == device.TokenURL)
}

// readOnce learns the stored secrets at a server's first call, so that they are masked even if no call uses them.
func (s *storedLogin) readOnce(ctx context.Context) {
	s.firstRead.Do(func() { s.current(ctx) })
}

// secrets returns those of the logins that have been read.
func (s *storedLogin) secrets() secret.Set {
	return s.latest().secrets.With(s.cache.recentSecrets())
}

// authorizer returns the Authorizer of one call to target with a login.
func (s *storedLogin) authorizer(login *Login, target *url.URL) (Authorizer, error) {
	if err := s.checkOrigin(login, target); err != nil {
		return nil, err
	}
	if login.RefreshToken != "" {
		fetch := func(ctx context.Context) (*oauth2.Token, error) { return s.refresh(ctx, target) }
		return &tokenAuthorizer{cache: s.cache, key: login.ID, fetch: fetch}, nil
	}
	if !login.Expiry.IsZero() && time.Now().After(login.Expiry) {
		return nil, s.needsLogin(errors.New("the login has expired"))
	}
	return newFixed(catalog.Scheme{Kind: catalog.Bearer}, login.AccessToken), nil
}

func (s *storedLogin) checkOrigin(login *Login, target *url.URL) error {
	if origin := Origin(target); !slices.Contains(login.Origins, origin) {
		return s.needsLogin(fmt.Errorf("the stored login is not for %s", origin))
	}
	return nil
}

// refresh returns a new access token: the one that another process has stored meanwhile, or else one from the provider.
func (s *storedLogin) refresh(ctx context.Context, target *url.URL) (*oauth2.Token, error) {
	unlock, err := s.file.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	state := s.load()
	login := state.login
	if login == nil {
		return nil, s.needsLogin(cmp.Or(state.err, errors.New("the user has logged out")))
	}
	if err := s.checkOrigin(login, target); err != nil {
		return nil, err
	}
	if login.RefreshToken == "" || s.cache.cached(login.ID).usable() {
		return login.token(), nil
	}

	client := refreshClient(login, state.provider)
	token, err := tradeRefreshToken(ctx, client, login.RefreshToken)
	if errors.As(err, new(refusedGrant)) {
		return nil, s.needsLogin(fmt.Errorf("the login has ended (%w)", err))
	}
	if err != nil {
		return nil, err
	}
	state.login = login.WithToken(token)
	if content, err := s.file.replace(*state.login); err == nil {
		state.content = content
	} else {
		s.logger.Warn("the login was refreshed, and its new tokens will be lost when this server stops", "cause", err)
	}
	s.setLatest(state)
	return token, nil
}

// refreshClient returns the client that a login's tokens were issued to.
func refreshClient(login *Login, p *Provider) clientcredentials.Config {
	client := clientcredentials.Config{ClientID: login.Settings[ClientID], ClientSecret: login.ClientSecret, TokenURL: login.RefreshURL}
	client.EndpointParams, _ = ParseParams(login.Settings[Params]) // the login command has checked them
	if p.Chosen[ClientID] == client.ClientID && p.ClientSecret != "" {
		client.ClientSecret = p.ClientSecret // it may have been changed since the login
	}
	client.AuthStyle = AuthStyle(client.ClientSecret)
	return client
}

// AuthStyle returns how a client with this secret names itself to a token endpoint.
// One with no secret is public, and does so in the form. For others, the library tries both ways.
func AuthStyle(clientSecret string) oauth2.AuthStyle {
	if clientSecret == "" {
		return oauth2.AuthStyleInParams
	}
	return oauth2.AuthStyleAutoDetect
}
