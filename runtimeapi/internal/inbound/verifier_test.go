package inbound_test

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/inbound"
)

const (
	publicURL  = "https://mcp.test/mcp"
	openIDPath = "/tenant/.well-known/openid-configuration"
	oauthPath  = "/.well-known/oauth-authorization-server/tenant"
)

// testIssuer signs access tokens with ES256, and says that it signs ID tokens with RS256.
type testIssuer struct {
	*http.ServeMux
	url string
	key *ecdsa.PrivateKey
	log strings.Builder
}

// startIssuer serves metadata at a path, with a jwks_uri in which $URL is its origin. Its keys are at /keys.
func startIssuer(t *testing.T, metadataPath, keysURL string) *testIssuer {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	h.Must(t, err)
	i := &testIssuer{ServeMux: http.NewServeMux(), key: key}
	origin := h.NewAPI(t, i.ServeHTTP).URL
	i.url = origin + "/tenant"
	i.Handle("/keys", &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.ES256}}})
	i.Handle(metadataPath, h.Reply("application/json", fmt.Sprintf(
		`{"issuer":%q,"jwks_uri":%q,"id_token_signing_alg_values_supported":["RS256"]}`,
		i.url,
		strings.ReplaceAll(keysURL, "$URL", origin),
	)))
	return i
}

func (i *testIssuer) guard(t *testing.T, access inbound.Access) (*inbound.Guard, error) {
	access.Issuer = i.url
	access.PublicURL = publicURL
	return inbound.NewGuard(t.Context(), access, inbound.Users{}, http.DefaultTransport, slog.New(slog.NewTextHandler(&i.log, nil)))
}

func (i *testIssuer) claims(audience, more string) string {
	return fmt.Sprintf(`{"iss":%q,"aud":%q,"sub":"ann","exp":%d%s}`, i.url, audience, time.Now().Add(time.Hour).Unix(), more)
}

func (i *testIssuer) token(audience, more string) string {
	return oidctest.SignIDToken(i.key, "k", oidc.ES256, i.claims(audience, more))
}

// present returns "writes" or "reads" for a token that is admitted, and else the status and the challenge.
func present(t *testing.T, guard *inbound.Guard, token string) string {
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, publicURL, nil)
	request.Header.Set("Authorization", "Bearer "+token)
	response := httptest.NewRecorder()
	var admitted string
	guard.Protect(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		admitted = map[bool]string{true: "reads", false: "writes"}[inbound.CallerOf(r.Context(), nil, inbound.Users{}).ReadOnly]
	})).ServeHTTP(response, request)
	return cmp.Or(admitted, fmt.Sprint(response.Code, " ", response.Header().Get("WWW-Authenticate")))
}

func TestWhatATokenAllows(t *testing.T) {
	const clientID = "6e74172b-be56-4843-9ff4-e66a39bb12e3"
	issuer := startIssuer(t, openIDPath, "$URL/keys")
	entra := inbound.Access{Audiences: []string{clientID}, Scope: "api://notes/Notes.Write", ReadScope: "api://notes/Notes.Read"}
	withRoles := entra
	withRoles.Role = "Notes.Write.All"
	withRoles.ReadRole = "Notes.Read.All"
	for name, c := range map[string]struct {
		access                 inbound.Access
		audience, claims, want string
	}{
		"a scope without its URI":          {entra, clientID, `,"scp":"profile Notes.Write"`, "writes"},
		"a scope with its URI":             {entra, publicURL, `,"scope":"api://notes/Notes.Write"`, "writes"},
		"the read scope, in an array":      {entra, clientID, `,"scp":["Notes.Read"]`, "reads"},
		"another API's scope":              {entra, clientID, `,"scp":"api://other/Notes.Write"`, `403 Bearer realm="mcp", error="insufficient_scope"`},
		"a scope with a slash, but no URI": {inbound.Access{Scope: "notes/write"}, publicURL, `,"scope":"write"`, "403"},
		"another audience":                 {entra, "other", `,"scp":"Notes.Write"`, "401"},
		"an audience that is not allowed":  {inbound.Access{}, clientID, "", "401"},
		"an application's role":            {entra, clientID, `,"oid":"ann","roles":["Notes.Write"]`, "writes"},
		"an application with no role":      {entra, clientID, `,"oid":"ann"`, "403"},
		"a role with its own name":         {withRoles, clientID, `,"oid":"x","idtyp":"app","roles":["Notes.Read.All"]`, "reads"},
		"a role that is named as a scope":  {withRoles, clientID, `,"roles":["Notes.Write"]`, "403"},
		"a user's role, and a read scope":  {entra, clientID, `,"oid":"x","scp":"Notes.Read","roles":["Notes.Write"]`, "reads"},
		"an ID token with a role":          {entra, clientID, `,"oid":"x","roles":["Notes.Write"]`, "403"},
	} {
		guard, err := issuer.guard(t, c.access)
		h.Must(t, err)
		if got := present(t, guard, issuer.token(c.audience, c.claims)); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestDiscovery(t *testing.T) {
	for _, c := range []struct{ metadataPath, keysURL, want string }{
		{openIDPath, "$URL/keys", "writes"},
		{oauthPath, "$URL/keys", "writes"},
		{oauthPath, "", "has no jwks_uri"},
		{openIDPath, "http://keys.test", "must be an https URL"},
		{"/elsewhere", "$URL/keys", "no RFC 8414 metadata"},
	} {
		issuer := startIssuer(t, c.metadataPath, c.keysURL)
		guard, err := issuer.guard(t, inbound.Access{})
		if err != nil {
			h.Contains(t, err.Error(), c.want)
		} else {
			h.Contains(t, present(t, guard, issuer.token(publicURL, "")), c.want)
		}
	}
}

func TestTokensThatTheIssuerDidNotSign(t *testing.T) {
	issuer := startIssuer(t, oauthPath, "$URL/keys")
	guard, err := issuer.guard(t, inbound.Access{})
	h.Must(t, err)
	encode := base64.RawURLEncoding.EncodeToString
	unsigned := func(algorithm string) string {
		return encode([]byte(`{"kid":"k","alg":"`+algorithm+`"}`)) + "." + encode([]byte(issuer.claims(publicURL, "")))
	}
	publicKey, err := issuer.key.PublicKey.Bytes()
	h.Must(t, err)
	mac := hmac.New(sha256.New, publicKey)
	mac.Write([]byte(unsigned("HS256")))
	otherKey := startIssuer(t, oauthPath, "").key
	for _, token := range []string{
		"opaque",
		unsigned("none") + ".",
		unsigned("HS256") + "." + encode(mac.Sum(nil)),
		oidctest.SignIDToken(otherKey, "k", oidc.ES256, issuer.claims(publicURL, "")),
		oidctest.SignIDToken(otherKey, "unknown", oidc.ES256, issuer.claims(publicURL, "")),
	} {
		h.Contains(t, present(t, guard, token), "401", "invalid_token")
	}
	h.Contains(t, issuer.log.String(), "!keys")
}

func TestKeysThatCannotBeFetched(t *testing.T) {
	for _, keysURL := range []string{"$URL/missing", "$URL/page"} {
		issuer := startIssuer(t, openIDPath, keysURL)
		issuer.Handle("/page", h.Reply("text/html", "<p>Maintenance"))
		guard, err := issuer.guard(t, inbound.Access{})
		h.Must(t, err)
		token := issuer.token(publicURL, "")
		for range 2 {
			h.Contains(t, present(t, guard, token), "503", "!Bearer")
		}
		h.Contains(t, issuer.log.String(), "level=ERROR", issuer.url, "!"+token)
		if lines := strings.Count(issuer.log.String(), "\n"); lines != 1 {
			t.Errorf("one outage was logged in %d lines", lines)
		}
	}
}

func TestAnAudienceOrARoleNeedsAScope(t *testing.T) {
	for _, access := range []inbound.Access{{Audiences: []string{"a"}}, {Role: "a"}, {ReadRole: "a"}} {
		_, err := startIssuer(t, openIDPath, "$URL/keys").guard(t, access)
		h.Contains(t, fmt.Sprint(err), "--oidc-scope, or")
	}
}

func TestWhichForwardedHeadersTellNamedUsersApart(t *testing.T) {
	for name, want := range map[string]bool{
		"X-Tenant": true, "X-Api-Key": true, "X-Agent-Token": true, "X-Anything": true, "X-Session-Id": true,
		"X-Request-Id": false, "Traceparent": false, "X-Correlation-Id": false, "X-Cloud-Trace-Context": false,
	} {
		identity := func(value string) string {
			users := inbound.Users{Forwarded: []string{strings.ToLower(name)}}
			caller := inbound.CallerOf(t.Context(), &mcp.RequestExtra{Header: http.Header{name: {value}}}, users)
			caller.Subject = "ann"
			return caller.Identity()
		}
		if got := identity("a") != identity("b"); got != want {
			t.Errorf("%s tells callers apart: %t", name, got)
		}
	}
}
