package inbound

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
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
	caller := g.users.caller(r.Header)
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

// refuse answers a request that is not admitted.
func (g *Guard) refuse(w http.ResponseWriter, r *refusal) {
	if r.status == http.StatusServiceUnavailable {
		// A challenge would make the client throw away a token that may be good.
		w.Header().Set("Retry-After", "5")
	} else {
		w.Header().Set("WWW-Authenticate", g.challenge(r))
	}
	http.Error(w, r.reason, r.status)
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
	if r.code != "" {
		parameters = append(parameters, fmt.Sprintf("error_description=%q", r.reason))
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
