package inbound

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestWhomAGuardAdmits(t *testing.T) {
	const loopback, beyond = "127.0.0.1", "192.0.2.1"
	token := Access{Token: "12345678"}
	for _, c := range []struct {
		name                     string
		access                   Access
		reachedAt, host, headers string
		want                     int
	}{
		{"this machine", Access{}, loopback, "localhost:80", "", http.StatusOK},
		{"another machine", Access{}, beyond, beyond, "", http.StatusForbidden},
		{"a rebound name", Access{}, loopback, "example.com", "", http.StatusForbidden},
		{"a listed name", Access{Hosts: []string{"Example.com"}}, loopback, "example.com:80", "", http.StatusOK},
		{"the public name", Access{PublicURL: "https://example.com/mcp"}, loopback, "example.com", "", http.StatusOK},
		{"an address with no authentication", Access{NoAuth: true}, beyond, beyond, "", http.StatusOK},
		{"a name with no authentication", Access{NoAuth: true}, beyond, "example.com", "", http.StatusForbidden},
		{"an address that is not listed", Access{NoAuth: true, Hosts: []string{"example.com"}}, beyond, beyond, "", http.StatusForbidden},
		{"a name with a token", token, beyond, "example.com", "Authorization: bearer 12345678", http.StatusOK},
		{"a wrong token", token, loopback, "localhost", "Authorization: Bearer 1234567", http.StatusUnauthorized},
		{"another scheme", token, loopback, "localhost", "Authorization: Basic 12345678", http.StatusUnauthorized},
		{"a web page", Access{}, loopback, "localhost", "Origin: https://a.example", http.StatusForbidden},
		{"a trusted page", Access{Origins: []string{"https://a.example"}}, loopback, "localhost", "Origin: https://a.example", http.StatusOK},
	} {
		guard, err := NewGuard(t.Context(), c.access, Users{}, nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.ParseIP(c.reachedAt)})
		request := httptest.NewRequestWithContext(ctx, http.MethodPost, "http://"+c.host, nil)
		if name, value, found := strings.Cut(c.headers, ": "); found {
			request.Header.Set(name, value)
		}
		response := httptest.NewRecorder()
		guard.Protect(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})).ServeHTTP(response, request)
		if response.Code != c.want {
			t.Errorf("%s: got %d %s", c.name, response.Code, response.Body)
		}
	}
}

func TestAccessThatIsRefused(t *testing.T) {
	const issuer = "http://localhost"
	for want, access := range map[string]Access{
		"--no-auth cannot go":   {NoAuth: true, Token: "12345678"},
		"at least 8 characters": {Token: "1234567"},
		"needs --public-url":    {Issuer: issuer},
		"need --oidc-issuer":    {Scope: "a"},
		"needs --oidc-scope":    {Issuer: issuer, PublicURL: issuer, ReadScope: "a"},
		"--allowed-origin":      {Origins: []string{"a.example"}},
		"must be a URL like":    {PublicURL: "/mcp"},
		"must be an https URL":  {Issuer: "http://a.example", PublicURL: issuer},
	} {
		noNetwork := http.NewFileTransport(http.Dir(t.TempDir()))
		if _, err := NewGuard(t.Context(), access, Users{}, noNetwork, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
