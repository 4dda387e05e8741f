package credential

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// oauthClient gets access tokens for one scheme: by its refresh token if it has one, else by client credentials.
type oauthClient struct {
	variable  string
	config    clientcredentials.Config
	plainHTTP bool          // the operator chose the token URL, or the server that it is relative to
	refresh   *refreshToken // or nil
	cache     *tokenCache
}

// newOAuthClient returns nil if the environment does not configure the scheme.
func newOAuthClient(config Config, env *Environment, variable string, scheme catalog.Scheme) *oauthClient {
	chosenURL := env.Secret(variable + "_TOKEN_URL")
	relativeToChosenServer := config.PlainHTTP && !strings.Contains(scheme.TokenURL, "://")
	c := &oauthClient{
		variable: variable,
		config: clientcredentials.Config{
			ClientID:     env.Secret(variable + "_CLIENT_ID"),
			ClientSecret: env.Secret(variable + "_CLIENT_SECRET"),
			TokenURL:     cmp.Or(chosenURL, scheme.TokenURL),
			Scopes:       strings.Fields(env.Getenv(variable + "_SCOPES")),
		},
		plainHTTP: chosenURL != "" || relativeToChosenServer,
		refresh:   newRefreshToken(env, variable+"_REFRESH_TOKEN", config.Logger),
		cache:     newTokenCache(config.Client),
	}
	hasID := c.config.ClientID != ""
	hasSecret := c.config.ClientSecret != ""
	switch {
	case c.refresh == nil && !hasID && !hasSecret:
		return nil
	case c.refresh == nil && hasID != hasSecret:
		config.Logger.Warn("OAuth 2 is half configured and will not be used", "needs", variable+"_CLIENT_ID and "+variable+"_CLIENT_SECRET")
		return nil
	case c.config.TokenURL == "":
		env.fail("the document gives no token URL; set %s_TOKEN_URL", variable)
	}
	if endpoint, err := url.Parse(c.config.TokenURL); err == nil && endpoint.Host != "" {
		config.Logger.Info("client credentials go to a token endpoint", "host", endpoint.Host)
	}
	return c
}

// configuredSecrets may be called only before the client is used.
func (c *oauthClient) configuredSecrets() secret.Set {
	if c.refresh == nil {
		return secret.New(c.config.ClientSecret)
	}
	return secret.New(c.config.ClientSecret, c.refresh.value)
}

// authorizer returns the Authorizer of one call to server that needs scopes.
func (c *oauthClient) authorizer(server *url.URL, scopes []string) (Authorizer, error) {
	endpoint, err := server.Parse(c.config.TokenURL)
	if err != nil || !c.plainHTTP && !Confidential(endpoint) {
		return nil, fmt.Errorf("the document's token URL is not an https address; the operator can set %s_TOKEN_URL", c.variable)
	}
	config := c.config
	config.TokenURL = endpoint.String()
	if c.refresh != nil {
		// All calls share one key, so that the refresh token is traded by one of them at a time.
		fetch := func(ctx context.Context) (*oauth2.Token, error) { return c.refresh.trade(ctx, config) }
		return &tokenAuthorizer{cache: c.cache, fetch: fetch}, nil
	}
	if len(config.Scopes) == 0 {
		config.Scopes = scopes
	}
	fetch := func(ctx context.Context) (*oauth2.Token, error) {
		token, err := config.Token(ctx)
		return token, maskError(err, config.ClientSecret)
	}
	return &tokenAuthorizer{cache: c.cache, key: config.TokenURL + " " + strings.Join(config.Scopes, " "), fetch: fetch}, nil
}
