package credential

import (
	"context"
	"crypto/sha256"
	"errors"
	"net/url"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// Exchange configures RFC 8693 token exchange.
// It is converted from the public type of the same name, which explains each field.
type Exchange struct {
	URL      string
	Audience string
	Scopes   []string
}

type exchanger struct {
	config   clientcredentials.Config
	audience string
	cache    *tokenCache
}

func newExchanger(config Config, env *Environment) *exchanger {
	paramsVariable := config.Catalog.Variable("exchange_params")
	params, err := ParseParams(env.Secret(paramsVariable))
	if err != nil {
		env.fail("%s: %w", paramsVariable, err)
	}
	return &exchanger{
		config: clientcredentials.Config{
			ClientID:       env.Secret(config.Catalog.Variable("exchange_client_id")),
			ClientSecret:   env.Secret(config.Catalog.Variable("exchange_client_secret")),
			TokenURL:       config.Exchange.URL,
			Scopes:         config.Exchange.Scopes,
			EndpointParams: params,
		},
		audience: config.Exchange.Audience,
		cache:    newTokenCache(config.Client),
	}
}

// authorizer returns the Authorizer of one call by the holder of callerToken.
func (e *exchanger) authorizer(callerToken string) Authorizer {
	key := sha256.Sum256([]byte(callerToken))
	fetch := func(ctx context.Context) (*oauth2.Token, error) {
		grant := url.Values{
			"grant_type":         {"urn:ietf:params:oauth:grant-type:token-exchange"},
			"subject_token":      {callerToken},
			"subject_token_type": {"urn:ietf:params:oauth:token-type:access_token"},
		}
		if e.audience != "" {
			grant.Set("audience", e.audience)
		}
		token, err := requestToken(ctx, e.config, grant, callerToken)
		if err == nil && token.AccessToken == callerToken {
			return nil, errors.New("the token endpoint returned the caller's own token, which is never passed on")
		}
		return token, err
	}
	return &tokenAuthorizer{cache: e.cache, key: string(key[:]), fetch: fetch}
}
