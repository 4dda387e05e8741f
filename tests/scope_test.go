package tests

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"fmt"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/script"
)

func TestAReadersWriteIsChallenged(t *testing.T) {
	const public = "https://mcp.example/mcp"
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	h.Must(t, err)
	provider := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.ES256}}}
	issuer := h.NewAPI(t, provider.ServeHTTP).URL
	provider.SetIssuer(issuer)
	claims := fmt.Sprintf(`{"iss":%q,"aud":%q,"sub":"ann","scope":"look","exp":%d}`, issuer, public, time.Now().Add(time.Hour).Unix())
	reader := "Bearer " + oidctest.SignIDToken(key, "k", oidc.ES256, claims)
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
		c.options.Access = runtimeapi.Access{Issuer: issuer, PublicURL: public, Scope: "all", ReadScope: "look"}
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
