package credential_test

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
)

type variables map[string]string // without the prefix

func config(env variables) credential.Config {
	schemes := []catalog.Scheme{
		{Name: "key", Kind: catalog.APIKey, In: catalog.Query, Key: "k"},
		{Name: "sid", Kind: catalog.APIKey, In: catalog.Cookie, Key: "sid"},
		{Name: "basic", Kind: catalog.Basic},
		{Name: "oauth", Kind: catalog.OAuth2, TokenURL: "/token"},
	}
	return credential.Config{
		Catalog: &catalog.Catalog{Prefix: "t", Schemes: schemes},
		Getenv:  func(name string) string { return env[strings.TrimPrefix(name, "T_MCP_")] },
		Logger:  slog.New(slog.DiscardHandler),
	}
}

func newStore(t *testing.T, config credential.Config) *credential.Store {
	t.Helper()
	store, err := credential.NewStore(config)
	must(t, err)
	return store
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func requiring(schemes ...string) *catalog.Operation {
	return &catalog.Operation{Security: []catalog.Requirement{{Schemes: schemes}}}
}

// authorize returns the credentials that a call's request would carry. It sends nothing.
func authorize(ctx context.Context, store *credential.Store, call credential.Call) (string, credential.Authorizer, error) {
	call.Operation = cmp.Or(call.Operation, &catalog.Operation{})
	call.URL = cmp.Or(call.URL, &url.URL{Scheme: "https", Host: "api.test", Path: "/"})
	authorizer, err := store.For(ctx, call)
	if err != nil {
		return "", nil, err
	}
	request := httptest.NewRequestWithContext(ctx, http.MethodGet, call.URL.String(), nil)
	request.Header.Set("Cookie", "own=1")
	err = authorizer.Authorize(request)
	cookies := strings.TrimPrefix(request.Header.Get("Cookie"), "own=1")
	return request.URL.RawQuery + request.Header.Get("Authorization") + cookies, authorizer, err
}

func giving(token string, err error) func(context.Context) (string, error) {
	return func(context.Context) (string, error) { return token, err }
}

func TestTheChoiceOfCredentials(t *testing.T) {
	env := variables{"TOKEN": "Bearer shared", "AUTH_KEY": "a b", "AUTH_SID": "s"}
	anonymous := &catalog.Operation{Anonymous: true}
	either := &catalog.Operation{Security: []catalog.Requirement{{Schemes: []string{"key"}}, {Schemes: []string{"sid"}}}}
	ann := http.Header{"X-User": {"ann"}}
	plain := &url.URL{Scheme: "http", Host: "api.test"}
	userHeader := func(c *credential.Config) { c.UserHeader = "X-User" }
	exchange := func(c *credential.Config) { c.Exchange.URL = "https://issuer.test" }
	allowPlain := func(c *credential.Config) { c.PlainHTTP = true }
	cookie := func(c *credential.Config) { c.Headers = http.Header{"Cookie": {"a=1", "b=2"}} }
	for name, c := range map[string]struct {
		edit        func(*credential.Config)
		call        credential.Call
		want, fault string
	}{
		"any scheme that is set":    {want: "k=a+b"},
		"two schemes together":      {call: credential.Call{Operation: requiring("key", "sid")}, want: "k=a+b; sid=s"},
		"the lone token":            {call: credential.Call{Operation: requiring("key", "basic")}, want: "Bearer shared"},
		"a key that is there":       {call: credential.Call{URL: &url.URL{Scheme: "https", Host: "api.test", RawQuery: "k=1"}}, want: "k=1"},
		"none if anonymous":         {call: credential.Call{Operation: anonymous, Token: giving("own", nil), URL: plain}},
		"the call's token":          {edit: userHeader, call: credential.Call{Token: giving("own", nil), CallerHeader: ann}, want: "Bearer own"},
		"by the operation's scheme": {call: credential.Call{Operation: requiring("basic"), Token: giving("a:b", nil)}, want: "Basic YTpi"},
		"not by one of two":         {call: credential.Call{Operation: either, Token: giving("own", nil)}, want: "Bearer own"},
		"an empty token":            {call: credential.Call{Token: giving("", nil)}, want: "k=a+b"},
		"a token that fails":        {call: credential.Call{Token: giving("", errors.New("signed out"))}, fault: "signed out"},
		"the user's header":         {edit: userHeader, call: credential.Call{CallerHeader: ann}, want: "Bearer ann"},
		"no user's header":          {edit: userHeader, fault: "X-User"},
		"no header is needed":       {edit: userHeader, call: credential.Call{Operation: anonymous}},
		"nothing to exchange":       {edit: exchange, fault: "came with none"},
		"no exchange is needed":     {edit: exchange, call: credential.Call{Operation: anonymous}},
		"plain HTTP":                {call: credential.Call{URL: plain}, fault: "plain HTTP"},
		"a header over plain HTTP":  {edit: cookie, call: credential.Call{Operation: anonymous, URL: plain}, fault: "plain HTTP"},
		"plain HTTP by choice":      {edit: allowPlain, call: credential.Call{URL: plain}, want: "k=a+b"},
		"plain HTTP on loopback":    {call: credential.Call{URL: &url.URL{Scheme: "http", Host: "[::1]:80"}}, want: "k=a+b"},
		"cookies are joined":        {edit: cookie, call: credential.Call{Operation: anonymous}, want: "a=1; b=2; own=1"},
	} {
		t.Run(name, func(t *testing.T) {
			config := config(env)
			if c.edit != nil {
				c.edit(&config)
			}
			got, _, err := authorize(t.Context(), newStore(t, config), c.call)
			if got != c.want || (err != nil) != (c.fault != "") || err != nil && !strings.Contains(err.Error(), c.fault) {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}

func masks(t *testing.T, config credential.Config, call credential.Call, text string) bool {
	t.Helper()
	_, authorizer, err := authorize(t.Context(), newStore(t, config), call)
	must(t, err)
	_, found := authorizer.Secrets().Hide(text)
	return found
}

func TestWhichHeadersAreSecret(t *testing.T) {
	for names, want := range map[string]bool{
		"X-Provider-Credential X-Candidate X-Morgan X-Client-Id Id X-Account-Key X-Auth-Version X-Version-Code X-Service-Account -": true,
		"X-GitHub-Api-Version Accept Accept-Language User-Agent Anthropic-Beta X-Tenant-ID X-TenantId OpenAI-Organization":          false,
	} {
		for name := range strings.FieldsSeq(names) {
			config := config(nil)
			config.Headers = http.Header{name: {"2022-11-28"}}
			if masks(t, config, credential.Call{}, "2022-11-28") != want {
				t.Errorf("%s: want masked to be %t", name, want)
			}
		}
	}
}

func TestWhichPartsOfACredentialAreSecret(t *testing.T) {
	for _, c := range []struct {
		variable, value, echo string
		masked                bool
	}{
		{"AUTH_KEY", "token abcdefgh", "abcdefgh", true},
		{"AUTH_KEY", `a=1; sid="abcdefgh"; b=2`, "abcdefgh", true},
		{"AUTH_KEY", "sid=abcd%3Aefgh; b=2", "abcd:efgh", true},
		{"AUTH_KEY", "sessionid=abcdefgh", "sessionid", false},
		{"AUTH_BASIC", "somebody:abcdefgh", "abcdefgh", true},
		{"AUTH_BASIC", "somebody:abcdefgh", "somebody", false},
		{"AUTH_BASIC", "sk_12345:x", "sk_12345", true},
		{"AUTH_BASIC", "01234567890123456789:api_token", "01234567890123456789", true},
		{"AUTH_BASIC", "somebody@example.test:password", "somebody@example.test", false},
		{"TOKEN", "Bearer abcdefgh", "abcdefgh", true},
		{"TOKEN", "admin", "Bearer admin", true},
		{"TOKEN", "admin", "admin", false},
	} {
		if masks(t, config(variables{c.variable: c.value}), credential.Call{}, c.echo) != c.masked {
			t.Errorf("%v is not so", c)
		}
	}
	for _, anonymous := range []bool{false, true} {
		call := credential.Call{Operation: &catalog.Operation{Anonymous: anonymous}, Token: giving("abcdefgh", nil)}
		if !masks(t, config(nil), call, "abcdefgh") {
			t.Errorf("anonymous %t: the call's own token is not masked", anonymous)
		}
	}
}

func writeFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "token")
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestVariablesThatAreWrong(t *testing.T) {
	for want, env := range map[string]variables{
		"not both":     {"TOKEN": "a", "TOKEN_FILE": writeFile(t, "b")},
		"is empty":     {"TOKEN_FILE": writeFile(t, "\ufeff\n")},
		"TOKEN_FILE: ": {"TOKEN_FILE": filepath.Join(t.TempDir(), "missing")},
		"line break":   {"TOKEN": "a\nb"},
	} {
		if _, err := credential.NewStore(config(env)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAdvice(t *testing.T) {
	for _, c := range []struct {
		env  variables
		op   *catalog.Operation
		want string
	}{
		{nil, &catalog.Operation{Anonymous: true}, "takes no credential"},
		{nil, requiring("key", "sid"), "set T_MCP_AUTH_KEY and T_MCP_AUTH_SID in"},
		{variables{"AUTH_OAUTH_CLIENT_ID": "half"}, requiring("oauth"), "No credential is configured"},
		{variables{"AUTH_SID": "s"}, &catalog.Operation{}, "check T_MCP_AUTH_SID in"},
		{variables{"TOKEN": "t"}, requiring("key"), "check T_MCP_TOKEN, or set T_MCP_AUTH_KEY in"},
	} {
		if got := newStore(t, config(c.env)).Advice(c.op); !strings.Contains(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
