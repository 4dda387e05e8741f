package credential

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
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

// fetchFunc asks a token endpoint for a token.
type fetchFunc func(context.Context) (*oauth2.Token, error)

// tokenAuthorizer is the Authorizer of one call that sends an access token from a tokenCache.
type tokenAuthorizer struct {
	cache *tokenCache
	key   string
	fetch fetchFunc

	sent    *accessToken // the latest
	secrets secret.Set   // of all that were sent
}

func (a *tokenAuthorizer) Authorize(request *http.Request) error {
	token, err := a.cache.get(request.Context(), a.key, a.fetch)
	if err != nil {
		return err
	}
	if token != a.sent {
		a.sent = token
		a.secrets = a.secrets.With(token.header.secrets)
	}
	return token.header.Authorize(request)
}

func (a *tokenAuthorizer) Refused(http.Header) bool {
	a.sent.refused.Store(true)
	return true
}

func (a *tokenAuthorizer) Secrets() secret.Set { return a.secrets }

// accessToken is a token that a token endpoint gave us.
type accessToken struct {
	header  *fixed
	renewAt time.Time // zero if the token names no expiry
	refused atomic.Bool
}

func (t *accessToken) usable() bool {
	if t == nil || t.refused.Load() {
		return false
	}
	return t.renewAt.IsZero() || time.Now().Before(t.renewAt)
}

// tokenCache fetches each token once, however many calls wait for it.
type tokenCache struct {
	client  *http.Client
	fetches singleflight.Group

	mu      sync.Mutex
	tokens  map[string]*accessToken
	recent  secret.Set // of the latest tokens, expired or not: a reply may quote one that was issued for another call
	pending int        // results of start that have yet to come
	idle    sync.Cond  // signalled when pending changes
}

func newTokenCache(client *http.Client) *tokenCache {
	c := &tokenCache{client: client, tokens: map[string]*accessToken{}}
	c.idle.L = &c.mu
	return c
}

func (c *tokenCache) cached(key string) *accessToken {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.tokens[key]
}

func (c *tokenCache) recentSecrets() secret.Set {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.recent
}

func (c *tokenCache) get(ctx context.Context, key string, fetch fetchFunc) (*accessToken, error) {
	if token := c.cached(key); token.usable() {
		return token, nil
	}
	// No fetch begins for a call that has ended, as the process may be about to end too.
	if ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case result := <-c.start(ctx, key, fetch):
			if result.err != nil {
				return nil, fmt.Errorf("could not get an access token: %w", result.err)
			}
			return result.token, nil
		}
	}
	return nil, fmt.Errorf("no access token came in time: %w", context.Cause(ctx))
}

type fetchResult struct {
	token *accessToken
	err   error
}

// start begins the fetch for key, or joins the one that has begun.
func (c *tokenCache) start(ctx context.Context, key string, fetch fetchFunc) <-chan fetchResult {
	result := make(chan fetchResult, 1)
	c.addPending(1)
	go func() {
		defer c.addPending(-1)
		token, err, _ := c.fetches.Do(key, func() (any, error) { return c.renew(ctx, key, fetch) })
		result <- fetchResult{token: token.(*accessToken), err: err}
	}()
	return result
}

func (c *tokenCache) addPending(change int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pending += change
	c.idle.Broadcast()
}

func (c *tokenCache) renew(ctx context.Context, key string, fetch fetchFunc) (*accessToken, error) {
	if token := c.cached(key); token.usable() {
		return token, nil
	}
	// The fetch outlives a cancelled call: its answer may hold the only copy of a rotated refresh token.
	ctx, cancel := detach(context.WithValue(ctx, oauth2.HTTPClient, c.client))
	defer cancel()
	token, err := fetch(ctx)
	if err != nil {
		return nil, err
	}
	return c.store(key, token), nil
}

// detach returns a context with the values of ctx that ends only when tokenTimeout has passed.
func detach(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), tokenTimeout)
}

// wait returns when the fetches that have begun have ended.
func (c *tokenCache) wait() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.pending > 0 {
		c.idle.Wait()
	}
}

func (c *tokenCache) store(key string, token *oauth2.Token) *accessToken {
	fresh := &accessToken{header: newFixed(catalog.Scheme{Kind: catalog.Bearer}, token.AccessToken)}
	fresh.header.secrets = fresh.header.secrets.With(secret.New(token.RefreshToken))
	if !token.Expiry.IsZero() {
		margin := min(time.Until(token.Expiry)/4, 30*time.Second)
		fresh.renewAt = token.Expiry.Add(-margin)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.tokens) >= mostTokens {
		maps.DeleteFunc(c.tokens, func(_ string, t *accessToken) bool { return !t.usable() })
	}
	if len(c.tokens) >= mostTokens {
		clear(c.tokens)
	}
	c.tokens[key] = fresh
	c.recent = fresh.header.secrets.With(c.recent[:min(len(c.recent), recentForms)])
	return fresh
}

// MaskError returns a token endpoint's error without the secrets that it may quote, and of a readable length.
func MaskError(err error, secrets ...string) error {
	if err == nil {
		return nil
	}
	text, _ := secret.New(secrets...).Hide(err.Error())
	return errors.New(wording.Clip(text, 1000))
}
