//go:build e2e

package issuer

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"
)

// store is as much of op.Storage as discovery, the key set and the client credentials grant use.
type store struct {
	op.Storage

	key     *rsa.PrivateKey
	secret  string
	clients map[string]Grant
}

func (s *store) ClientCredentials(_ context.Context, id, secret string) (op.Client, error) {
	if _, known := s.clients[id]; !known || secret != s.secret {
		return nil, errors.New("wrong client or secret")
	}
	return client{id: id}, nil
}

func (s *store) ClientCredentialsTokenRequest(_ context.Context, id string, scopes []string) (op.TokenRequest, error) {
	return &oidc.JWTTokenRequest{Subject: id, Audience: []string{s.clients[id].Audience}, Scopes: scopes}, nil
}

func (s *store) CreateAccessToken(_ context.Context, request op.TokenRequest) (string, time.Time, error) {
	return rand.Text(), time.Now().Add(s.clients[request.GetSubject()].Lifetime), nil
}

func (*store) GetPrivateClaimsFromScopes(_ context.Context, _, _ string, scopes []string) (map[string]any, error) {
	return map[string]any{"scope": strings.Join(scopes, " ")}, nil
}

func (*store) SignatureAlgorithms(context.Context) ([]jose.SignatureAlgorithm, error) {
	return []jose.SignatureAlgorithm{jose.RS256}, nil
}

func (s *store) SigningKey(context.Context) (op.SigningKey, error) {
	return key[rsa.PrivateKey]{s.key}, nil
}

func (s *store) KeySet(context.Context) ([]op.Key, error) {
	return []op.Key{key[rsa.PublicKey]{&s.key.PublicKey}}, nil
}

// key is either half of the signing key.
type key[Half rsa.PrivateKey | rsa.PublicKey] struct{ half *Half }

func (k key[Half]) Key() any                                  { return k.half }
func (key[Half]) ID() string                                  { return "only" }
func (key[Half]) Use() string                                 { return "sig" }
func (key[Half]) Algorithm() jose.SignatureAlgorithm          { return jose.RS256 }
func (key[Half]) SignatureAlgorithm() jose.SignatureAlgorithm { return jose.RS256 }

// client is as much of op.Client as the grant uses.
type client struct {
	op.Client

	id string
}

func (c client) GetID() string                     { return c.id }
func (client) GrantTypes() []oidc.GrantType        { return []oidc.GrantType{oidc.GrantTypeClientCredentials} }
func (client) AccessTokenType() op.AccessTokenType { return op.AccessTokenTypeJWT }
func (client) ClockSkew() time.Duration            { return 0 }

func (client) RestrictAdditionalAccessTokenScopes() func([]string) []string { return slices.Clone }
