package credential

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// oauthClient gets access tokens for one scheme: by its refresh token if it has one, else by client credentials.
type oauthClient struct {
	provider Provider
	params   url.Values
	client   *http.Client
	refresh  *refreshToken // or nil
	cache    *tokenCache
}

// newOAuthClient returns nil if the environment does not configure the provider's scheme.
func newOAuthClient(config Config, env *Environment, p Provider) *oauthClient {
	refresh := newRefreshToken(env, p.variable+"_REFRESH_TOKEN", config.Logger)
	hasID := p.Chosen[ClientID] != ""
	hasSecret := p.ClientSecret != ""
	isForLogin := hasID && !hasSecret && p.OffersLogin()
	tokenSource := cmp.Or(p.Chosen[TokenURL], p.Chosen[MetadataURL], p.Scheme.TokenURL, p.Scheme.MetadataURL)
	if refresh != nil {
		tokenSource = cmp.Or(p.Chosen[RefreshURL], p.Chosen[TokenURL], p.Chosen[MetadataURL], p.Scheme.RefreshURL, tokenSource)
	}
	switch {
	case refresh == nil && (isForLogin || !hasID && !hasSecret):
		return nil
	case refresh == nil && hasID != hasSecret:
		config.Logger.Warn("OAuth 2 is half configured and will not be used", "needs", p.Variable(ClientID)+" and "+p.secretVariable())
		return nil
	case tokenSource == "":
		env.fail("the document gives no token URL; set %s", p.Variable(TokenURL))
	}
	if endpoint, err := url.Parse(tokenSource); err == nil && endpoint.Host != "" {
		config.Logger.Info("client credentials go to a token endpoint", "host", endpoint.Host)
	}
	params, _ := ParseParams(p.Chosen[Params]) // readProvider has reported any fault
	return &oauthClient{provider: p, params: params, client: config.Client, refresh: refresh, cache: newTokenCache(config.Client)}
}

// refreshSecrets may be called only before the client is used.
func (c *oauthClient) refreshSecrets() secret.Set {
	if c.refresh == nil {
		return nil
	}
	return secret.New(c.refresh.value)
}

// authorizer returns the Authorizer of one call to server that needs scopes. login may be nil.
func (c *oauthClient) authorizer(server *url.URL, scopes []string, login *storedLogin) (Authorizer, error) {
	endpoint, err := c.endpoint(Metadata{}, server)
	if err != nil {
		return nil, err
	}
	if chosen := strings.Fields(c.provider.Chosen[Scopes]); len(chosen) > 0 {
		scopes = chosen
	}
	fetch := func(ctx context.Context) (*oauth2.Token, error) {
		token, err := c.fetch(ctx, endpoint, server, scopes)
		// A client that is meant for a person's login is refused a token of its own.
		mayBeForLogin := login != nil && c.refresh == nil && c.provider.OffersLogin()
		if mayBeForLogin && errors.As(err, new(refusedGrant)) {
			return nil, login.needsLogin(err)
		}
		return token, err
	}
	if c.refresh != nil {
		// All calls share one key, so that the refresh token is traded by one of them at a time.
		return &tokenAuthorizer{cache: c.cache, fetch: fetch}, nil
	}
	key := cmp.Or(endpoint, server.Host) + " " + strings.Join(scopes, " ")
	return &tokenAuthorizer{cache: c.cache, key: key, fetch: fetch}, nil
}

// endpoint returns the URL that gives this client its tokens, or "" if only the provider's metadata can tell.
func (c *oauthClient) endpoint(metadata Metadata, server *url.URL) (string, error) {
	if c.refresh == nil {
		return c.provider.locate(TokenURL, c.provider.Scheme.TokenURL, metadata.TokenURL, server)
	}
	flow, err := c.provider.tokenEndpoints(catalog.Flow{RefreshURL: c.provider.Scheme.RefreshURL}, metadata, server)
	return flow.RefreshURL, err
}

func (c *oauthClient) fetch(ctx context.Context, endpoint string, server *url.URL, scopes []string) (*oauth2.Token, error) {
	if endpoint == "" {
		metadata, err := c.provider.Discover(ctx, c.client, server)
		if err != nil {
			return nil, err
		}
		if endpoint, err = c.endpoint(metadata, server); err != nil {
			return nil, err
		}
	}
	config := clientcredentials.Config{
		ClientID:       c.provider.Chosen[ClientID],
		ClientSecret:   c.provider.ClientSecret,
		TokenURL:       endpoint,
		Scopes:         scopes,
		EndpointParams: c.params,
	}
	if c.refresh != nil {
		return c.refresh.trade(ctx, config)
	}
	return requestToken(ctx, config, url.Values{}, "")
}

// requestToken sends a grant with the client's extra parameters. Its error quotes neither the client's secret nor the grant's.
// Every grant goes by the library's client credentials, as its own refresh takes no extra parameter.
func requestToken(ctx context.Context, client clientcredentials.Config, grant url.Values, grantSecret string) (*oauth2.Token, error) {
	maps.Copy(grant, client.EndpointParams)
	client.EndpointParams = grant
	token, err := client.Token(ctx)
	masked := MaskError(err, client.ClientSecret, grantSecret)
	if isRefusal(err) {
		return nil, refusedGrant{masked}
	}
	return token, masked
}

// refusedGrant is a token endpoint's refusal, which another try will not change.
type refusedGrant struct{ error }

// isRefusal tells a token endpoint's refusal from a fault that may pass.
func isRefusal(err error) bool {
	var answer *oauth2.RetrieveError
	if !errors.As(err, &answer) {
		return false
	}
	status := answer.Response.StatusCode
	return status < http.StatusInternalServerError && status != http.StatusTooManyRequests
}
