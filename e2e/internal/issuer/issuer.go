//go:build e2e

// Package issuer runs an OpenID Connect provider on loopback, with the client credentials grant.
package issuer

import (
	"crypto/rand"
	"crypto/rsa"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/zitadel/oidc/v3/pkg/op"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// Grant is what the tokens of one client say.
type Grant struct {
	Audience, Scope string
	Lifetime        time.Duration // with none, a token has expired by the time it arrives
}

// Issuer is a running provider.
type Issuer struct {
	URL string

	store *store
}

// Start runs a provider for the named clients, until the test ends.
func Start(t *testing.T, clients map[string]Grant) *Issuer {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewUnstartedServer(nil)
	i := &Issuer{URL: "http://" + server.Listener.Addr().String(), store: &store{key: key, secret: rand.Text(), clients: clients}}
	if server.Config.Handler, err = op.NewProvider(&op.Config{}, i.store, op.StaticIssuer(i.URL), op.WithAllowInsecure()); err != nil {
		t.Fatal(err)
	}
	server.Start()
	t.Cleanup(server.Close)
	return i
}

// Token gets an access token from the token endpoint, as the client would, and never renews it.
func (i *Issuer) Token(t *testing.T, client string) oauth2.TokenSource {
	t.Helper()
	config := clientcredentials.Config{
		ClientID: client, ClientSecret: i.store.secret, Scopes: []string{i.store.clients[client].Scope},
		TokenURL: op.DefaultEndpoints.Token.Absolute(i.URL),
	}
	token, err := config.Token(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return oauth2.StaticTokenSource(token)
}
