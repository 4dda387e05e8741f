package credential

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

const (
	tokenTimeout = 30 * time.Second
	mostTokens   = 10000
	recentForms  = 50 // about five pairs of tokens
)

// issued is an access token that a token endpoint gave us.
type issued struct {
	grant   Grant
	renewAt time.Time // zero if the token names no expiry
	refused atomic.Bool
}

func (t *issued) usable() bool {
	return t != nil && !t.refused.Load() && (t.renewAt.IsZero() || time.Now().Before(t.renewAt))
}

// tokenCache fetches each token once, however many calls wait for it.
type tokenCache struct {
	client  *http.Client
	flights singleflight.Group

	mu     sync.Mutex
	tokens map[string]*issued
	recent secret.Set // of the latest tokens, expired or not
}

func (c *tokenCache) cached(key string) *issued {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.tokens[key]
}

func (c *tokenCache) recentSecrets() secret.Set {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.recent
}

func (c *tokenCache) get(ctx context.Context, key string, fetch func(context.Context) (*oauth2.Token, error)) (Grant, error) {
	if token := c.cached(key); token.usable() {
		return token.grant, nil
	}
	flight := c.flights.DoChan(key, func() (any, error) {
		if token := c.cached(key); token.usable() {
			return token, nil
		}
		// The fetch outlives a cancelled call: its answer may hold the only copy of a rotated refresh token.
		detached, cancel := context.WithTimeout(context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, c.client), tokenTimeout)
		defer cancel()
		token, err := fetch(detached)
		if err != nil {
			return nil, err
		}
		return c.store(key, token), nil
	})
	select {
	case <-ctx.Done():
		return Grant{}, fmt.Errorf("no access token came in time: %w", context.Cause(ctx))
	case landed := <-flight:
		if landed.Err != nil {
			return Grant{}, fmt.Errorf("could not get an access token: %w", landed.Err)
		}
		return landed.Val.(*issued).grant, nil
	}
}

func (c *tokenCache) store(key string, token *oauth2.Token) *issued {
	fresh := &issued{grant: newGrant(catalog.Scheme{Kind: catalog.Bearer}, token.AccessToken)}
	fresh.grant.Secrets = append(fresh.grant.Secrets, secret.New(token.RefreshToken)...)
	fresh.grant.issued = []*issued{fresh}
	if !token.Expiry.IsZero() {
		fresh.renewAt = token.Expiry.Add(-min(time.Until(token.Expiry)/4, 30*time.Second))
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.tokens) >= mostTokens {
		maps.DeleteFunc(c.tokens, func(_ string, t *issued) bool { return !t.usable() })
	}
	if c.tokens == nil || len(c.tokens) >= mostTokens {
		c.tokens = map[string]*issued{}
	}
	c.tokens[key] = fresh
	c.recent = slices.Concat(fresh.grant.Secrets, c.recent[:min(len(c.recent), recentForms)])
	return fresh
}

// hidden returns a token endpoint's error without the secrets that it may quote, and of a readable length.
func hidden(err error, secrets ...string) error {
	if err == nil {
		return nil
	}
	text, _ := secret.New(secrets...).Hide(err.Error())
	return errors.New(wording.Clip(text, 1000))
}
