package tests

import (
	"cmp"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/tidwall/gjson"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/script"
)

const publicURL = "https://mcp.example/mcp"

// provider is an OpenID Connect provider. At /exchange, it trades a token for one named AUDIENCE-for-SUBJECT.
type provider struct {
	url       string
	key       crypto.Signer
	algorithm string
}

func startIssuer(t *testing.T, key crypto.Signer, algorithm string) provider {
	t.Helper()
	server := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: algorithm}}}
	url := h.NewAPI(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/exchange" {
			server.ServeHTTP(w, r)
			return
		}
		claims, _ := base64.RawURLEncoding.DecodeString(strings.Split(r.FormValue("subject_token"), ".")[1])
		h.Reply(jsonType, `{"access_token":"`+r.FormValue("audience")+"-for-"+gjson.GetBytes(claims, "sub").Str+`"}`)(w, r)
	}).URL
	server.SetIssuer(url)
	return provider{url: url, key: key, algorithm: algorithm}
}

// claims are what a token says. Its issuer, audience and lifetime are right unless they are given.
type claims struct {
	subject, scope   string
	issuer, audience string
	lifetime         time.Duration
}

// bearer returns a value for the header Authorization.
func (p provider) bearer(c claims) string {
	expiry := time.Now().Add(cmp.Or(c.lifetime, time.Hour))
	payload := fmt.Sprintf(`{"iss":%q,"aud":%q,"sub":%q,"scope":%q,"exp":%d}`,
		cmp.Or(c.issuer, p.url), cmp.Or(c.audience, publicURL), c.subject, c.scope, expiry.Unix())
	return "Bearer " + oidctest.SignIDToken(p.key, "k", p.algorithm, payload)
}

func TestOIDCScopesAndExchange(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	h.Must(t, err)
	issuer := startIssuer(t, key, oidc.RS256)
	rig, url := serveHTTP(t, h.Setup{Options: runtimeapi.Options{
		Access:   runtimeapi.Access{Issuer: issuer.url, PublicURL: publicURL, Scope: "all", ReadScope: "look"},
		Exchange: runtimeapi.Exchange{URL: issuer.url + "/exchange", Audience: "api"},
	}})

	h.Contains(t, post(t, url, callGet), "HTTP 401", `resource_metadata="https://mcp.example/.well-known/oauth-protected-resource/mcp"`)
	h.Contains(t, get(t, url+"/.well-known/oauth-protected-resource/mcp"), `"resource":"`+publicURL, issuer.url)
	h.Contains(
		t,
		post(t, url, callGet, "Authorization", issuer.bearer(claims{subject: "ann", scope: "all", audience: "https://other.example"})),
		"HTTP 401",
		"audience",
	)
	h.Contains(
		t,
		post(t, url, callGet, "Authorization", issuer.bearer(claims{subject: "ann", scope: "all", issuer: "https://other.example"})),
		"HTTP 401",
		"issuer",
	)
	h.Contains(
		t,
		post(t, url, callGet, "Authorization", issuer.bearer(claims{subject: "ann", scope: "all", lifetime: -time.Hour})),
		"HTTP 401",
		"expired",
	)
	h.Contains(t, post(t, url, callGet, "Authorization", issuer.bearer(claims{subject: "ann", scope: "other"})), "HTTP 403",
		`error="insufficient_scope"`, `scope="all"`)

	reader := issuer.bearer(claims{subject: "bob", scope: "look"})
	h.Contains(t, post(t, url, `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, "Authorization", reader), "t_get", "!t_add",
		`"cacheScope":"private"`)
	h.Contains(t, post(t, url, `{"jsonrpc":"2.0","id":1,"method":"resources/list"}`, "Authorization", reader), "guides/x", "!guides/writes")
	h.Contains(t, post(t, url, strings.Replace(callGet, "t_get", "t_add", 1), "Authorization", reader), "HTTP 403", "insufficient_scope")
	if rig.API.Requests() != nil {
		t.Fatal("a refused call was sent")
	}
	for subject, token := range map[string]string{"ann": issuer.bearer(claims{subject: "ann", scope: "all"}), "bob": reader} {
		h.Contains(t, post(t, url, callGet, "Authorization", token)+rig.API.Last(t).Header.Get("Authorization"), "HTTP 200",
			"Bearer api-for-"+subject)
	}
}

func TestAReadersWriteIsChallenged(t *testing.T) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	h.Must(t, err)
	issuer := startIssuer(t, key, oidc.ES256)
	reader := issuer.bearer(claims{subject: "ann", scope: "look"})
	call := func(tool, arguments string) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments)
	}
	direct := runtimeapi.Options{Mode: runtimeapi.ModeDirect}
	search := runtimeapi.Options{Mode: runtimeapi.ModeSearch}
	scripts := runtimeapi.Options{Scripts: script.Engine{}}
	for _, c := range []struct {
		options    runtimeapi.Options
		message    string
		challenged bool
	}{
		{direct, call("t_add", `{}`), true},
		{direct, call("t_drop", `{}`), true},
		{direct, "[" + callGet + "," + call("t_add", `{}`) + "]", true},
		{direct, callGet, false},
		{direct, call("t_unheard_of", `{}`), false},
		{search, call("t_call_write", `{"name":"t_add"}`), true},
		{search, call("t_call_irreversible", `{"name":"t_drop"}`), true},
		{search, call("t_call_read", `{"name":"add"}`), true},
		{search, call("t_call_read", `{"name":"t_get"}`), false},
		{scripts, call("t_run_write", `{"script":"return 1"}`), true},
		{scripts, call("t_run_irreversible", `{"script":"return 1"}`), true},
		{scripts, call("t_run_read", `{"script":"return call('t_add')"}`), false},
		{runtimeapi.Options{ReadOnly: true}, call("t_add", `{}`), false}, // no scope would help
	} {
		c.options.Access = runtimeapi.Access{Issuer: issuer.url, PublicURL: publicURL, Scope: "all", ReadScope: "look"}
		document := h.Document("paths: {/x: {get: {operationId: get}, post: {operationId: add}, delete: {operationId: drop}}}")
		rig, url := serveHTTP(t, h.Setup{Document: document, Options: c.options})
		want := []string{"HTTP 200"}
		if c.challenged {
			want = []string{
				"HTTP 403 Bearer",
				`error="insufficient_scope"`,
				`scope="all"`,
				`resource_metadata="https://mcp.example/.well-known/`,
			}
		}
		h.Contains(t, c.message+post(t, url, c.message, "Authorization", reader), want...)
		for _, request := range rig.API.Requests() {
			h.Contains(t, request.Method, "GET")
		}
	}
}
