package inbound

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
)

// MetadataPath is where RFC 9728 puts a protected resource's metadata. The resource's own path may follow.
const MetadataPath = "/.well-known/oauth-protected-resource"

type refusal struct {
	status int
	code   string // RFC 6750's; none for a request with no token
	reason string
}

func invalidToken(reason string) *refusal {
	return &refusal{http.StatusUnauthorized, "invalid_token", reason}
}

func (g *Guard) authenticate(r *http.Request) (Caller, *refusal) {
	caller := Caller{Header: r.Header, userHeader: g.users.Header}
	caller.Address, _, _ = net.SplitHostPort(r.RemoteAddr)
	switch token := caller.Token(); {
	case !g.access.Authenticates():
		return caller, nil
	case token == "":
		return caller, &refusal{http.StatusUnauthorized, "", "a bearer token is needed"}
	case g.access.Token != "" && sameSecret(token, g.access.Token):
		caller.Subject = staticTokenSubject
		return caller, nil
	case g.verifier == nil:
		return caller, invalidToken("the token is wrong")
	default:
		return g.verifier.verify(r.Context(), caller, token)
	}
}

// sameSecret compares digests, so that its time shows neither the content nor the length of a secret.
func sameSecret(a, b string) bool {
	digestA := sha256.Sum256([]byte(a))
	digestB := sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(digestA[:], digestB[:]) == 1
}

func (g *Guard) challenge(r *refusal) string {
	parameters := []string{`realm="mcp"`}
	if r.code != "" {
		parameters = append(parameters, fmt.Sprintf("error=%q", r.code))
	}
	if g.verifier != nil {
		parameters = append(parameters, fmt.Sprintf("resource_metadata=%q", g.verifier.metadataURL))
	}
	if g.access.Scope != "" {
		parameters = append(parameters, fmt.Sprintf("scope=%q", g.access.Scope))
	}
	return "Bearer " + strings.Join(parameters, ", ")
}

// Metadata returns the handler of the protected resource's metadata.
func (g *Guard) Metadata() http.Handler {
	if g.verifier == nil {
		return http.NotFoundHandler()
	}
	return auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
		Resource:               g.access.PublicURL,
		AuthorizationServers:   []string{g.access.Issuer},
		ScopesSupported:        strings.Fields(g.access.Scope + " " + g.access.ReadScope),
		BearerMethodsSupported: []string{"header"},
	})
}

// verifier checks JWT access tokens.
type verifier struct {
	access      Access
	tokens      *oidc.IDTokenVerifier
	metadataURL string
}

func newVerifier(ctx context.Context, access Access, public *url.URL, transport http.RoundTripper) (*verifier, error) {
	if issuer, err := url.Parse(access.Issuer); err != nil || !credential.Confidential(issuer) {
		return nil, errors.New("--oidc-issuer must be an https URL")
	}
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, &http.Client{Transport: transport, Timeout: 10 * time.Second}), access.Issuer)
	if err != nil {
		return nil, fmt.Errorf("--oidc-issuer: %w", err)
	}
	return &verifier{
		access:      access,
		tokens:      provider.Verifier(&oidc.Config{SkipClientIDCheck: true}), // verify checks the audience
		metadataURL: public.Scheme + "://" + public.Host + MetadataPath + strings.TrimSuffix(public.EscapedPath(), "/"),
	}, nil
}

func (v *verifier) verify(ctx context.Context, caller Caller, raw string) (Caller, *refusal) {
	token, err := v.tokens.Verify(ctx, raw)
	if expired := new(oidc.TokenExpiredError); errors.As(err, &expired) {
		return caller, invalidToken("the token has expired")
	}
	var payload json.RawMessage
	if err != nil || token.Claims(&payload) != nil {
		return caller, invalidToken("the token is not signed by this server's issuer")
	}
	// Clients that normalize a URL add a slash to one with no path.
	isThisServer := func(audience string) bool {
		return strings.TrimSuffix(audience, "/") == strings.TrimSuffix(v.access.PublicURL, "/")
	}
	if !slices.ContainsFunc(token.Audience, isThisServer) {
		return caller, invalidToken("the token's audience is not this server")
	}
	claims := gjson.ParseBytes(payload)
	caller.Subject = cmp.Or(token.Subject, claims.Get("client_id").Str)
	if caller.Subject == "" {
		return caller, invalidToken("the token has no subject")
	}

	var granted []string
	for _, claim := range slices.Concat(claims.Get("scope").Array(), claims.Get("scp").Array()) {
		granted = append(granted, strings.Fields(claim.Str)...)
	}
	has := func(scopes string) bool {
		return !slices.ContainsFunc(strings.Fields(scopes), func(scope string) bool { return !slices.Contains(granted, scope) })
	}
	caller.ReadOnly = !has(v.access.Scope)
	mayRead := v.access.ReadScope != "" && has(v.access.ReadScope)
	if caller.ReadOnly && !mayRead {
		return caller, &refusal{http.StatusForbidden, "insufficient_scope", "the token lacks the scope " + v.access.Scope}
	}
	return caller, nil
}
