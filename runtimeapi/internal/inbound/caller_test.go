package inbound

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestWhichHeadersTellCallersApart(t *testing.T) {
	for names, want := range map[string]bool{
		"Authorization Cookie Proxy-Authorization X-Api-Key Apikey X_auth_token Private-Token X-Session-Id X-Own":          true,
		"X-Forwarded-User X-Auth-Request-Email Remote-User X-Tenant-Id Cf-Access-Jwt-Assertion X-Forwarded-Client-Cert":    true,
		"X-Request-Id Traceparent X-B3-Traceid X-Amzn-Trace-Id Idempotency-Key Cf-Ray Content-Length Date X-Forwarded-For": false,
		"Mcp-Name Mcp-Param-User X-Auth-Nonce X-Auth-Timestamp X-Csrf-Token User-Agent X-Monkey Dpop":                      false,
	} {
		for _, name := range strings.Fields(names) {
			for _, subject := range []string{"", staticTokenSubject} {
				a := Caller{Subject: subject, Address: "192.0.2.1", Header: http.Header{name: {"a"}}, userHeader: "x-own"}
				b := Caller{Subject: subject, Address: "192.0.2.1", Header: http.Header{name: {"b"}}, userHeader: "x-own"}
				if got := a.Identity() != b.Identity(); got != want {
					t.Errorf("%s tells callers apart: %t", name, got)
				}
				if a.Name() != b.Name() {
					t.Errorf("a caller escapes the rate limit by changing %s", name)
				}
			}
		}
	}
}

func TestTheIdentityOfANamedUser(t *testing.T) {
	identity := func(subject, token, own string) string {
		header := http.Header{"Authorization": {token}, "X-Own": {own}}
		extra := &mcp.RequestExtra{Header: header, TokenInfo: &auth.TokenInfo{UserID: subject}}
		return CallerOf(t.Context(), extra, Users{Header: "X-Own"}).Identity()
	}
	first := identity("a", "1", "x")
	if identity("a", "2", "x") != first {
		t.Error("it changed when their token was refreshed")
	}
	if identity("b", "1", "x") == first || identity("a", "1", "y") == first {
		t.Error("it is the same for another user, or another token for the API")
	}
}

func TestANameIsNeverACredential(t *testing.T) {
	const subject = "0123456789"
	for line, isSecret := range map[string]bool{
		"Authorization: Bearer " + subject:   true,
		"X-Api-Key: " + subject:              true,
		"X-User-Token: " + subject:           true,
		"X-Own: " + subject:                  true,
		"Cookie: a=1; s=" + subject + "; b=": true,
		"X-Forwarded-User: " + subject:       false,
		"X-Auth-Request-User: " + subject:    false,
		"Authorization: Bearer other":        false,
	} {
		name, value, _ := strings.Cut(line, ": ")
		caller := Caller{Subject: subject, Header: http.Header{name: {value}}, userHeader: "X-Own"}
		if got := caller.Name(); (got != subject) != isSecret {
			t.Errorf("with %s the name is %s", line, got)
		}
	}
}

func TestWhoNamesTheCaller(t *testing.T) {
	for _, c := range []struct{ identified, userID, want string }{
		{"a", "b", "a"},
		{"", "b", "b"},
		{"", "", "token"},
	} {
		users := Users{Identify: func(*http.Request) string { return c.identified }}
		guard, err := NewGuard(t.Context(), Access{Token: "12345678"}, users, nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		verify := func(context.Context, string, *http.Request) (*auth.TokenInfo, error) {
			return &auth.TokenInfo{UserID: c.userID, Expiration: time.Now().Add(time.Hour)}, nil
		}
		var got string
		handler := guard.Protect(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { got = admittedCaller(r).Name() }))
		request := httptest.NewRequest(http.MethodPost, "http://localhost/", nil)
		request.Header.Set("Authorization", "Bearer 12345678")
		auth.RequireBearerToken(verify, nil)(handler).ServeHTTP(httptest.NewRecorder(), request)
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
