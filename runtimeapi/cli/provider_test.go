package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"golang.org/x/oauth2"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

// provider is an OAuth 2 provider and its API. It takes each refresh token once, and only the latest access token.
type provider struct {
	*h.API

	// These are set before it is used.
	metadata map[string]any // replaces members of its metadata
	token    map[string]any // replaces members of each token
	redirect url.Values     // replaces parameters of the redirect

	mu        sync.Mutex
	challenge string
	issued    int
	expired   bool
	revoked   bool
}

func newProvider(t *testing.T) *provider {
	p := &provider{}
	p.API = h.NewAPI(t, p.serve)
	return p
}

func (p *provider) serve(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch r.URL.Path {
	case "/metadata":
		answer(w, http.StatusOK, p.metadata, map[string]any{
			"issuer": p.URL, "authorization_endpoint": p.URL + "/authorize", "token_endpoint": p.URL + "/token",
			"scopes_supported": []string{"openid", "offline_access", "email"},
		})
	case "/authorize":
		p.challenge = r.FormValue("code_challenge")
		query := url.Values{"code": {"the-code"}, "state": {r.FormValue("state")}}
		maps.Copy(query, p.redirect)
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+query.Encode(), http.StatusFound)
	case "/token", "/refresh":
		p.issue(w, r)
	default:
		p.serveAPI(w, r)
	}
}

func (p *provider) issue(w http.ResponseWriter, r *http.Request) {
	var granted bool
	switch r.FormValue("grant_type") {
	case "authorization_code":
		granted = r.FormValue("code") == "the-code" && oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) == p.challenge
	case "refresh_token":
		granted = r.FormValue("refresh_token") == fmt.Sprint("refresh-token-", p.issued) && !p.revoked
	case "client_credentials":
		id, _, _ := r.BasicAuth()
		granted = id == "program"
	}
	if !granted {
		answer(w, http.StatusBadRequest, nil, map[string]any{"error": "invalid_grant"})
		return
	}
	p.issued++
	p.expired = false
	answer(w, http.StatusOK, p.token, map[string]any{
		"access_token": fmt.Sprint("access-token-", p.issued), "refresh_token": fmt.Sprint("refresh-token-", p.issued),
	})
}

func (p *provider) serveAPI(w http.ResponseWriter, r *http.Request) {
	isPublic := r.URL.Path == "/public"
	switch {
	case !isPublic && (p.expired || r.Header.Get("Authorization") != fmt.Sprint("Bearer access-token-", p.issued)):
		w.WriteHeader(http.StatusUnauthorized)
	case r.URL.Path == "/admin":
		w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="admin"`)
		w.WriteHeader(http.StatusForbidden)
	default:
		answer(w, http.StatusOK, nil, map[string]any{"echo": fmt.Sprintf("access-token-%d refresh-token-%[1]d", p.issued)})
	}
}

func answer(w http.ResponseWriter, status int, changes, members map[string]any) {
	maps.Copy(members, changes)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(members) // the client is the one to notice
}

// expire ends the access token, and with revoke the refresh token too.
func (p *provider) expire(revoke bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.expired = true
	p.revoked = revoke
}

// sentTo returns the query and the body of each request for a path.
func (p *provider) sentTo(path string) (sent []string) {
	for _, request := range p.Requests() {
		if request.URL.Path == path {
			sent = append(sent, request.URL.RawQuery+request.Content)
		}
	}
	return sent
}

// person reads a command's output, and visits each address that stands on a line of its own.
type person struct {
	strings.Builder
	t *testing.T
}

func (p *person) Write(text []byte) (int, error) {
	if _, address, found := strings.Cut(string(text), "\n  http"); found {
		page, err := http.Get("http" + strings.TrimSpace(address))
		h.Must(p.t, err)
		defer page.Body.Close()
		_, err = io.Copy(io.Discard, page.Body)
		h.Must(p.t, err)
	}
	return p.Builder.Write(text)
}
