package credential

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// oauthClient gets access tokens for one scheme: by its refresh token if it has one, else by client credentials.
type oauthClient struct {
	variable  string
	config    clientcredentials.Config
	plainHTTP bool // the operator chose the token URL, or the server that it is relative to
	refreshes bool
	logger    *slog.Logger
	cache     tokenCache

	refreshToken string // changed only inside the cache's single flight
	refreshFile  string
}

// newOAuthClient returns nil if the environment does not configure the scheme.
func newOAuthClient(config Config, env *Environment, variable string, scheme catalog.Scheme) *oauthClient {
	chosenURL := env.Secret(variable + "_TOKEN_URL")
	c := &oauthClient{
		variable: variable,
		config: clientcredentials.Config{
			ClientID:     env.Secret(variable + "_CLIENT_ID"),
			ClientSecret: env.Secret(variable + "_CLIENT_SECRET"),
			TokenURL:     cmp.Or(chosenURL, scheme.TokenURL),
			Scopes:       strings.Fields(env.Getenv(variable + "_SCOPES")),
		},
		plainHTTP:    chosenURL != "" || config.PlainHTTP && !strings.Contains(scheme.TokenURL, "://"),
		logger:       config.Logger,
		cache:        tokenCache{client: config.Client},
		refreshToken: env.Secret(variable + "_REFRESH_TOKEN"),
		refreshFile:  env.Getenv(variable + "_REFRESH_TOKEN_FILE"),
	}
	c.refreshes = c.refreshToken != ""
	switch {
	case c.config.ClientID == "" && c.config.ClientSecret == "" && !c.refreshes:
		return nil
	case !c.refreshes && (c.config.ClientID == "" || c.config.ClientSecret == ""):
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

func (c *oauthClient) grant(ctx context.Context, server *url.URL, scopes []string) (Grant, error) {
	endpoint, err := server.Parse(c.config.TokenURL)
	if err != nil || !c.plainHTTP && !Confidential(endpoint) {
		return Grant{}, fmt.Errorf("the document's token URL is not an https address; the operator can set %s_TOKEN_URL", c.variable)
	}
	config := c.config
	config.TokenURL = endpoint.String()
	if c.refreshes {
		return c.cache.get(ctx, "", func(ctx context.Context) (*oauth2.Token, error) { return c.refresh(ctx, config) })
	}
	if len(config.Scopes) == 0 {
		config.Scopes = scopes
	}
	return c.cache.get(ctx, config.TokenURL+" "+strings.Join(config.Scopes, " "), func(ctx context.Context) (*oauth2.Token, error) {
		token, err := config.Token(ctx)
		return token, hidden(err, config.ClientSecret)
	})
}

func (c *oauthClient) refresh(ctx context.Context, client clientcredentials.Config) (*oauth2.Token, error) {
	config := oauth2.Config{
		ClientID:     client.ClientID,
		ClientSecret: client.ClientSecret,
		Endpoint:     oauth2.Endpoint{TokenURL: client.TokenURL},
	}
	token, err := config.TokenSource(ctx, &oauth2.Token{RefreshToken: c.refreshToken}).Token()
	if err != nil {
		return nil, hidden(err, client.ClientSecret, c.refreshToken)
	}
	if token.RefreshToken != c.refreshToken {
		c.refreshToken = token.RefreshToken
		if err := c.save(); err != nil {
			c.logger.Warn("the refresh token was rotated, and the new one will be lost when this server stops", "cause", err)
		}
	}
	return token, nil
}

func (c *oauthClient) save() error {
	if c.refreshFile == "" {
		return fmt.Errorf("%s_REFRESH_TOKEN_FILE names no file to keep it in", c.variable)
	}
	content, temporary := []byte(c.refreshToken+"\n"), c.refreshFile+".new"
	if os.WriteFile(temporary, content, 0o600) == nil && os.Rename(temporary, c.refreshFile) == nil {
		return nil
	}
	// A file that is mounted alone can be written but not replaced.
	_ = os.Remove(temporary)
	return os.WriteFile(c.refreshFile, content, 0o600)
}
