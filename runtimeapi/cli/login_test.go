package cli

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

const (
	codeScheme   = "{type: oauth2, flows: {authorizationCode: {authorizationUrl: /authorize, tokenUrl: /token, refreshUrl: /refresh}}}"
	openIDScheme = "{type: openIdConnect, openIdConnectUrl: /metadata}"
	keyScheme    = "{type: apiKey, in: header, name: X-Key}"
)

// account is one person's machine, with an API whose scheme is named o.
type account struct {
	*provider
	t       *testing.T
	catalog *catalog.Catalog
	folder  string
	env     map[string]string // without the prefix
}

func newAccount(t *testing.T, scheme string) *account {
	a := &account{provider: newProvider(t), t: t, folder: filepath.Join(t.TempDir(), "logins"), env: map[string]string{}}
	a.readDocument(scheme)
	return a
}

func (a *account) readDocument(scheme string) {
	a.catalog = h.Parse(a.t, h.Document(`
servers: [{url: "`+a.URL+`"}]
components: {securitySchemes: {o: `+scheme+`, app: {type: apiKey, in: header, name: X-App}}}
paths:
  /items:
    get: {operationId: list, security: [{o: [read], app: []}, {o: [everything]}]}
    post: {operationId: add, security: [{o: [write]}]}
  /admin: {get: {operationId: admin, security: [{o: [read]}]}}
  /public: {get: {operationId: public, security: []}}
`)).Catalog
}

func (a *account) options() runtimeapi.Options {
	return runtimeapi.Options{
		LoginFolder: a.folder,
		Getenv:      func(name string) string { return a.env[strings.TrimPrefix(name, "T_MCP_")] },
		Logger:      slog.New(slog.DiscardHandler),
	}
}

// run runs a command line, and returns all that it prints and its exit code.
func (a *account) run(line string) string {
	out := &person{t: a.t}
	err := run(a.t.Context(), a.catalog, a.options(), strings.Fields(line), out, nil)
	fmt.Fprintf(out, "exit %d", ExitCode("t-mcp", err, out))
	return out.String()
}

func (a *account) logIn(flags string) {
	a.t.Helper()
	h.Contains(a.t, a.run("login --client-id app "+flags), "Logged in", "exit 0", "!-token-")
}

// start starts a server, and returns the function that calls its tools.
func (a *account) start(options runtimeapi.Options) func(tool string) string {
	server, err := runtimeapi.New(a.catalog, options)
	h.Must(a.t, err)
	return func(tool string) string {
		return server.Call(a.t.Context(), nil, tool, rawjson.Value("{}")).Content[0].(*mcp.TextContent).Text
	}
}

func (a *account) files() []string {
	files, err := filepath.Glob(filepath.Join(a.folder, "*"))
	h.Must(a.t, err)
	return files
}

const succeeded = `"status":200`

func TestEachWayToLogIn(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		scheme, flags, start, refresh string
		asked                         []string
	}{
		"code":      {codeScheme, "", "/authorize", "/refresh", []string{"scope=read+write&", "code_challenge_method=S256"}},
		"read-only": {codeScheme, "--read-only", "/authorize", "/refresh", []string{"scope=read&"}},
		"scopes":    {codeScheme, "--scopes one", "/authorize", "/refresh", []string{"scope=one&"}},
		"token URL": {codeScheme, "--token-url $P/token", "/authorize", "/token", nil},
		"redirect":  {codeScheme, "--redirect-url http://127.0.0.1", "/authorize", "/refresh", []string{"!callback"}},
		"RFC 8414":  {"{type: oauth2, oauth2MetadataUrl: /metadata}", "", "/authorize", "/token", nil},
		"OpenID":    {openIDScheme, "", "/authorize", "/token", []string{"scope=offline_access+openid+read+write&"}},
		"no scheme": {keyScheme, "--metadata-url $P/metadata", "/authorize", "/token", nil},
		"endpoints": {keyScheme, "--authorization-url /authorize --token-url /token", "/authorize", "/token", []string{"!scope"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newAccount(t, c.scheme)
			a.logIn("--params resource=api " + strings.ReplaceAll(c.flags, "$P", a.URL))
			h.Contains(t, strings.Join(a.sentTo(c.start), ""), append(c.asked, "client_id=app", "resource=api")...)
			h.Contains(t, strings.Join(a.sentTo("/token"), ""), "resource=api")
			h.Contains(t, a.run("call t_list"), succeeded, "!-token-")

			a.expire(false)
			h.Contains(t, a.run("call t_list"), succeeded, "!-token-")
			refreshes := a.sentTo(c.refresh)
			h.Contains(t, refreshes[len(refreshes)-1], "refresh_token=refresh-token-1", "resource=api", "client_id=app")
		})
	}
}

func TestALoginThatFailsStoresNothing(t *testing.T) {
	t.Parallel()
	for want, c := range map[string]struct {
		scheme, flags string
		provider      *provider
	}{
		`denied ("access_denied: No\x1b")`:  {codeScheme, "", &provider{redirect: url.Values{"error": {"access_denied"}, "error_description": {"No\x1b"}}}},
		"state of another login":            {codeScheme, "", &provider{redirect: url.Values{"state": {"other"}}}},
		"invalid_grant":                     {codeScheme, "", &provider{redirect: url.Values{"code": {"other"}}}},
		"token URL is elsewhere":            {codeScheme, "", &provider{redirect: url.Values{"iss": {"https://other.test"}}}},
		`issuer "https://other.test", not`:  {openIDScheme, "", &provider{redirect: url.Values{"iss": {"https://other.test"}}}},
		"with no issuer":                    {openIDScheme, "", &provider{metadata: map[string]any{"authorization_response_iss_parameter_supported": true}}},
		"which is elsewhere":                {openIDScheme, "", &provider{metadata: map[string]any{"issuer": "https://other.test"}}},
		"authorization URL is not an https": {openIDScheme, "", &provider{metadata: map[string]any{"authorization_endpoint": "file://localhost/x"}}},
		"not finished within 20ms":          {codeScheme, "--authorization-url /elsewhere --wait 20ms", &provider{}},
		"T_MCP_AUTH_O_DEVICE_URL":           {codeScheme, "--device", &provider{}},
		"T_MCP_LOGIN_METADATA_URL":          {keyScheme, "", &provider{}},
		"T_MCP_AUTH_O_CLIENT_ID":            {codeScheme, "--client-id=", &provider{}},
		"must be on this machine":           {codeScheme, "--redirect-url https://127.0.0.1/", &provider{}},
		"state is not an extra parameter":   {codeScheme, "--params state=1", &provider{}},
		`no OAuth 2 scheme "app"`:           {codeScheme, "--scheme app", &provider{}},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			a := newAccount(t, c.scheme)
			a.redirect = c.provider.redirect
			a.metadata = c.provider.metadata
			h.Contains(t, a.run("login --client-id app "+c.flags), want, "!exit 0")
			if len(a.files()) > 0 || a.issued > 0 {
				t.Errorf("%d tokens were issued, and these files stored: %v", a.issued, a.files())
			}
		})
	}
}

func TestARunningServerFollowsLoginAndLogout(t *testing.T) {
	t.Parallel()
	a := newAccount(t, codeScheme)
	a.env["AUTH_APP"] = "the-app"
	call := a.start(a.options())
	h.Contains(t, call("t_list"), "Nobody is logged in", "`t-mcp login --client-id ID`")
	a.logIn("")
	h.Contains(t, call("t_list"), succeeded)
	h.Contains(t, a.Last(t).Header.Get("X-App"), "the-app")
	a.logIn("")
	h.Contains(t, call("t_add"), succeeded)
	h.Contains(t, call("t_admin"), `scope "admin"`, "login --client-id app --scopes 'admin read write'`")

	a.expire(false)
	h.Contains(t, call("t_add"), "401", "may be repeated")
	h.Contains(t, call("t_add"), succeeded)
	a.expire(true)
	h.Contains(t, call("t_list"), "the login has ended", "`t-mcp login --client-id app`", "!-token-")

	h.Contains(t, a.run("logout"), "Logged out", "exit 0")
	h.Contains(t, call("t_add"), "Nobody is logged in", "`t-mcp login --client-id app`", "!may be repeated")
	h.Contains(t, a.run("logout"), "No login is stored", "exit 0")
	if got := a.Last(t).Header.Get("Authorization"); got != "" || len(a.files()) > 0 {
		t.Errorf("after a logout, %q was sent, and these files are left: %v", got, a.files())
	}
}

func TestTheCommandThatAModelIsToldWorksWithNoVariable(t *testing.T) {
	t.Parallel()
	a := newAccount(t, keyScheme)
	variables := map[string]string{"LOGIN_CLIENT_ID": "app", "LOGIN_METADATA_URL": "/metadata", "BASE_URL": a.URL + "/v2"}
	a.env = variables
	_, command, _ := strings.Cut(a.run("call t_list"), " login ")
	command, _, _ = strings.Cut(command, "`")
	h.Contains(t, command, "--base-url "+a.URL+"/v2", "--login-folder")
	a.env = nil
	h.Contains(t, a.run("login "+command), "exit 0")
	a.env = variables
	h.Contains(t, a.run("call t_list"), succeeded)
}

func TestServersShareEachRefresh(t *testing.T) {
	t.Parallel()
	a := newAccount(t, codeScheme)
	a.logIn("")
	var servers []func(string) string
	for range 4 {
		servers = append(servers, a.start(a.options()))
	}
	const rounds = 5
	for range rounds {
		a.expire(false)
		var calls sync.WaitGroup
		for _, call := range servers {
			calls.Go(func() { h.Contains(t, call("t_list"), succeeded) })
			calls.Go(func() { h.Contains(t, call("t_list"), succeeded) })
		}
		calls.Wait()
	}
	if got := len(a.sentTo("/refresh")); got != rounds {
		t.Errorf("%d refreshes, want %d", got, rounds)
	}
}

func TestATokenThatHasExpiredIsNotSent(t *testing.T) {
	t.Parallel()
	a := newAccount(t, codeScheme)
	a.token = map[string]any{"expires_in": -1}
	a.logIn("")
	h.Contains(t, a.run("call t_add"), succeeded)
	h.Contains(t, a.Last(t).Header.Get("Authorization"), "access-token-2")

	a.token["refresh_token"] = ""
	a.logIn("")
	h.Contains(t, a.run("call t_add"), "was sent: the login has expired", " login ")
}

func TestWhoUsesTheLogin(t *testing.T) {
	t.Parallel()
	noToken := func(context.Context, *runtimeapi.Call) (string, error) { return "", nil }
	for name, change := range map[string]func(*account, *runtimeapi.Options){
		"user header":      func(_ *account, o *runtimeapi.Options) { o.UserHeader = "X-Own" },
		"exchange":         func(a *account, o *runtimeapi.Options) { o.Exchange.URL = a.URL + "/token" },
		"credential":       func(_ *account, o *runtimeapi.Options) { o.Credential = noToken },
		"header":           func(_ *account, o *runtimeapi.Options) { o.Headers = http.Header{"Authorization": {"other"}} },
		"no folder":        func(_ *account, o *runtimeapi.Options) { o.LoginFolder = "" },
		"token":            func(a *account, _ *runtimeapi.Options) { a.env["TOKEN"] = "other" },
		"scheme's token":   func(a *account, _ *runtimeapi.Options) { a.env["AUTH_O"] = "other" },
		"another prefix":   func(a *account, _ *runtimeapi.Options) { a.catalog.Prefix = "u" },
		"chosen token URL": func(a *account, _ *runtimeapi.Options) { a.env["AUTH_O_TOKEN_URL"] = a.URL + "/other" },
		"another token URL": func(a *account, _ *runtimeapi.Options) {
			a.readDocument(strings.Replace(codeScheme, "/token", "/other", 1))
		},
		"another origin": func(a *account, o *runtimeapi.Options) {
			o.BaseURL = strings.Replace(a.URL, "127.0.0.1", "localhost", 1)
		},
		"an operation elsewhere": func(a *account, _ *runtimeapi.Options) {
			for _, op := range a.catalog.Operations {
				op.Server = strings.Replace(a.URL, "127.0.0.1", "localhost", 1)
			}
		},
	} {
		t.Run("not with "+name, func(t *testing.T) {
			t.Parallel()
			a := newAccount(t, codeScheme)
			a.logIn("")
			options := a.options()
			change(a, &options)
			h.Contains(t, a.start(options)("t_list"), "!"+succeeded)
			for _, request := range a.Requests() {
				h.Contains(t, request.Header.Get("Authorization")+request.Content, "!-token-")
			}
		})
	}
	t.Run("an operation with no credential is masked all the same", func(t *testing.T) {
		t.Parallel()
		a := newAccount(t, codeScheme)
		a.logIn("")
		h.Contains(t, a.run("call t_public"), succeeded, "!-token-")
		h.Contains(t, a.Last(t).Header.Get("Authorization"), "!Bearer")
	})
	t.Run("a client with a secret", func(t *testing.T) {
		t.Parallel()
		a := newAccount(t, codeScheme)
		a.env = map[string]string{"AUTH_O_CLIENT_ID": "app", "AUTH_O_CLIENT_SECRET": "the-secret"}
		h.Contains(t, a.run("call t_list"), " login ", "with T_MCP_AUTH_O_CLIENT_SECRET set", "!the-secret")
		a.logIn("")
		h.Contains(t, a.run("call t_list"), succeeded)
		a.env = nil
		a.expire(false)
		h.Contains(t, a.run("call t_list"), succeeded)
	})
}

func TestClientCredentialsFindTheirEndpointAndTakeParameters(t *testing.T) {
	t.Parallel()
	a := newAccount(t, openIDScheme)
	a.env = map[string]string{"AUTH_O_CLIENT_ID": "program", "AUTH_O_CLIENT_SECRET": "s", "AUTH_O_PARAMS": "audience=https://api.test"}
	call := a.start(a.options())
	h.Contains(t, call("t_add"), succeeded)
	h.Contains(t, a.sentTo("/token")[0], "audience=https%3A%2F%2Fapi.test", "scope=write")
	a.expire(false)
	h.Contains(t, call("t_add"), "may be repeated")
	h.Contains(t, call("t_add"), succeeded)

	a.env["AUTH_O_PARAMS"] = "https://api.test"
	h.Contains(t, a.run("call t_add"), "T_MCP_AUTH_O_PARAMS: write it as name=value")
}

func TestTheStoredFile(t *testing.T) {
	t.Parallel()
	a := newAccount(t, codeScheme)
	a.logIn("")
	file := a.files()[0]
	for _, path := range []string{a.folder, file} {
		info, err := os.Stat(path)
		h.Must(t, err)
		if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("others can read %s: %s", path, info.Mode())
		}
	}
	store := func(content string) {
		h.Must(t, os.WriteFile(file, []byte(strings.ReplaceAll(content, "$P", a.URL)), 0o600))
	}

	// Every later version must open this.
	store(`{"version": 1, "id": "A", "origins": ["$P"], "token_url": "$P/token", "refresh_url": "$P/refresh", "scheme": "o",
		"settings": {"client-id": "app", "params": "a=b"}, "client_secret": "s", "scopes": ["read"],
		"access_token": "old", "refresh_token": "refresh-token-1", "expiry": "2020-01-01T00:00:00Z"}`)
	h.Contains(t, a.run("call t_add"), succeeded)

	store(`{"origins": 7, "version": 2}`)
	h.Contains(t, a.run("call t_add"), "has version 2", "upgrade")
	h.Contains(t, a.run("login --client-id app"), "has version 2", "exit 1")

	store(`{"access_token": "access-token-2`)
	h.Contains(t, a.run("call t_add"), "is damaged", " login ", "!-token-")
	a.logIn("")
}

func TestLoginsAreInTheUsersConfigurationFolder(t *testing.T) {
	folder, err := os.UserConfigDir()
	h.Must(t, err)
	p := newProvider(t)
	for name, value := range map[string]string{"CLIENT_ID": "app", "AUTHORIZATION_URL": "/authorize", "TOKEN_URL": "/token"} {
		t.Setenv("T_MCP_AUTH_LOGIN_"+name, value)
	}
	out := &person{t: t}
	h.Must(t, run(t.Context(), h.Parse(t, h.Document(document)).Catalog, runtimeapi.Options{BaseURL: p.URL}, []string{"login"}, out, nil))
	h.Contains(t, out.String(), filepath.Join(folder, "openapi2mcp", "t-"))
	h.Contains(t, runLine(t, p.API, "call t_list_items", nil), succeeded)
	h.Contains(t, runLine(t, p.API, "tools --device", nil), "--device goes only with login", "exit 2")
}
