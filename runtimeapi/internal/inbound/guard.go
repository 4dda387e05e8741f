// Package inbound decides who may reach the server over HTTP, and runs the HTTP server.
package inbound

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/setting"
)

// shortestToken is the least number of characters in a secret.
const shortestToken = 8

// Access says who may call the server over HTTP. The zero value admits only this machine.
// It is converted from the public type of the same name, which explains each field.
type Access struct {
	Token     string
	Issuer    string
	PublicURL string
	Audiences []string
	Scope     string
	ReadScope string
	Role      string
	ReadRole  string
	NoAuth    bool
	Hosts     []string
	Origins   []string
}

// Authenticates reports whether callers must present a token.
func (a Access) Authenticates() bool { return a.Token != "" || a.Issuer != "" }

// isLoopbackOnly reports whether nothing authenticates a caller from another machine.
func (a Access) isLoopbackOnly() bool { return !a.Authenticates() && !a.NoAuth }

func (a Access) validate() error {
	switch {
	case a.NoAuth && a.Authenticates():
		return errors.New("--no-auth cannot go with --inbound-token or --oidc-issuer")
	case a.Token != "" && len(a.Token) < shortestToken:
		return fmt.Errorf("--inbound-token must have at least %d characters", shortestToken)
	case a.Issuer != "" && a.PublicURL == "":
		return errors.New("--oidc-issuer needs --public-url, which is the audience of its tokens")
	case a.Issuer == "" && (a.Scope != "" || a.ReadScope != ""):
		return errors.New("--oidc-scope and --oidc-read-scope need --oidc-issuer")
	case a.ReadScope != "" && a.Scope == "":
		return errors.New("--oidc-read-scope needs --oidc-scope, or a token with no scope could do more than one with it")
	case a.Scope == "" && len(a.Audiences) > 0:
		return errors.New("--oidc-audience needs --oidc-scope, or an ID token for that audience would be let in too")
	case a.Scope == "" && (a.Role != "" || a.ReadRole != ""):
		return errors.New("--oidc-role and --oidc-read-role need --oidc-scope, or a token with no role would be let in too")
	}
	return nil
}

// Guard admits or refuses requests by their host, origin and token, and finds out who makes them.
type Guard struct {
	// Naming is how a refusal names the setting that would admit the request.
	Naming setting.Naming

	access   Access
	users    Users
	origins  *http.CrossOriginProtection
	verifier *verifier // nil without an issuer
}

// NewGuard checks access, and reaches its issuer, if any, through transport. logger is told when that fails later.
func NewGuard(ctx context.Context, access Access, users Users, transport http.RoundTripper, logger *slog.Logger) (*Guard, error) {
	if err := access.validate(); err != nil {
		return nil, err
	}
	g := &Guard{access: access, users: users, origins: http.NewCrossOriginProtection()}
	for _, origin := range access.Origins {
		if err := g.origins.AddTrustedOrigin(origin); err != nil {
			return nil, fmt.Errorf("--allowed-origin: %w", err)
		}
	}
	if access.PublicURL == "" {
		return g, nil
	}
	public, err := url.Parse(access.PublicURL)
	if err != nil || public.Host == "" {
		return nil, fmt.Errorf("--public-url must be a URL like https://mcp.example.com/mcp, not %q", access.PublicURL)
	}
	g.access.Hosts = append(slices.Clip(access.Hosts), public.Hostname())
	if access.Issuer != "" {
		g.verifier, err = newVerifier(ctx, access, public, transport, logger)
	}
	return g, err
}

// Protect returns a handler that passes on only admitted requests, with their Caller in the context.
func (g *Guard) Protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := g.checkRoute(r); err != nil {
			http.Error(w, g.Naming.Text(err.Error()), http.StatusForbidden)
			return
		}
		if origin := r.Header.Get("Origin"); slices.Contains(g.access.Origins, origin) && allowCrossOrigin(origin, w, r) {
			return
		}
		caller, refusal := g.authenticate(r)
		if refusal != nil {
			g.refuse(w, refusal)
			return
		}
		caller.Subject = g.users.subject(r, caller.Subject)
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, caller)))
	})
}

// checkRoute refuses a request that a web page or another machine could send with no right to.
func (g *Guard) checkRoute(r *http.Request) error {
	onLoopback := true
	if address, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); ok {
		onLoopback = address.IP.IsLoopback()
	}
	if !onLoopback && g.access.isLoopbackOnly() {
		return errors.New("this server has no inbound authentication, so it answers only on loopback")
	}
	host := (&url.URL{Host: r.Host}).Hostname()
	_, err := netip.ParseAddr(host)
	isAddress := err == nil
	isListed := slices.ContainsFunc(
		g.access.Hosts,
		func(h string) bool { return strings.EqualFold(h, host) || strings.EqualFold(h, r.Host) },
	)
	// DNS rebinding needs a name, and gains nothing against a token.
	isSafeFromRebinding := isAddress || g.access.Authenticates()
	needsNoList := !onLoopback && g.access.Hosts == nil && isSafeFromRebinding
	if !isListed && !needsNoList && !credential.IsLoopback(host) {
		return fmt.Errorf("the host %q is not allowed; the operator can add it with --allowed-host", host)
	}
	if g.origins.Check(r) != nil {
		return errors.New("this origin is not allowed; the operator can add it with --allowed-origin")
	}
	return nil
}

// allowCrossOrigin lets a trusted origin's pages read the answer, and reports whether it has answered a preflight.
func allowCrossOrigin(origin string, w http.ResponseWriter, r *http.Request) bool {
	w.Header().Set("Access-Control-Allow-Origin", origin)
	w.Header().Set("Access-Control-Expose-Headers", "WWW-Authenticate")
	w.Header().Add("Vary", "Origin")
	if r.Method != http.MethodOptions {
		return false
	}
	w.Header().Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	w.WriteHeader(http.StatusNoContent)
	return true
}
