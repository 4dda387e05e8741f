package tests

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

func TestAForwardedHeaderArrivesAndIsMaskedIfSecret(t *testing.T) {
	for _, c := range []struct {
		name, value string
		masked      bool
	}{
		{"X-Tenant-Id", "tenant-12345", false},
		{"X-Request-Id", "request-12345", false},
		{"X-User-Email", "ann@example.com", false},
		{"X-Api-Key", "key-1234567", true},
		{"X-Session-Id", "session-12345", true},
		{"X-Unheard-Of", "value-12345", true},
		{"X-User", "eyJhbGciOi.eyJzdWIi.c2ln", true},
	} {
		options := runtimeapi.Options{ForwardHeaders: []string{strings.ToLower(c.name)}}
		rig, url := serveHTTP(t, h.Setup{API: echoHeaders, Options: options})
		reply := post(t, url, callGet, c.name, c.value, "X-Other", "1")
		if sent := rig.API.Last(t).Header; sent.Get(c.name) != c.value || sent.Get("X-Other") != "" {
			t.Errorf("%s: the API got %v", c.name, sent)
		}
		if masked := !strings.Contains(reply, c.value); masked != c.masked {
			t.Errorf("%s: masked: %t", c.name, masked)
		}
		post(t, url, callGet)
		post(t, url, callGet, c.name, c.value, "Connection", "keep-alive, "+c.name)
		for _, request := range rig.API.Requests()[1:] {
			h.Contains(t, fmt.Sprint(request.Header), "!"+c.name)
		}
	}
}

func TestTheMCPTokenIsNotForwardedUnderAnotherName(t *testing.T) {
	const token = "inbound/token+12345"
	rig, url := serveHTTP(
		t,
		h.Setup{Options: runtimeapi.Options{ForwardHeaders: []string{"X-Copy"}, Access: runtimeapi.Access{Token: token}}},
	)
	for _, value := range []string{token, "Bearer " + token, "a=inbound%2Ftoken%2B12345", base64.StdEncoding.EncodeToString([]byte("u:" + token))} {
		h.Contains(t, post(t, url, callGet, "Authorization", "Bearer "+token, "X-Copy", value), "never passed to the API", "!12345")
	}
	h.Contains(t, post(t, url, callGet, "Authorization", "Bearer "+token, "X-Copy", strings.Repeat("a", 20000)), "over the limit")
	if rig.API.Requests() != nil {
		t.Error("a call was sent")
	}
}

func TestAForwardedHeaderStaysWithTheAPI(t *testing.T) {
	elsewhere := h.NewAPI(t, nil)
	_, url := serveHTTP(t, h.Setup{
		API:     func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, elsewhere.URL, http.StatusFound) },
		Options: runtimeapi.Options{ForwardHeaders: []string{"X-Tenant"}, RedirectHosts: []string{"127.0.0.1"}},
	})
	post(t, url, callGet, "X-Tenant", "a")
	h.Contains(t, fmt.Sprint(elsewhere.Last(t).Header), "!X-Tenant")
}

func TestAForwardedHeaderIsNoArgumentAndReplacesNoFixedValue(t *testing.T) {
	rig, url := serveHTTP(t, h.Setup{
		Document: h.Document(`paths: {/x: {get: {operationId: get, x-mcp: {fixed: {X-Zone: ours}},
  parameters: [{name: X-Tenant, in: header, required: true}, {name: X-Zone, in: header}]}}}`),
		Options: runtimeapi.Options{ForwardHeaders: []string{"X-Tenant", "X-Zone"}},
	})
	h.Contains(t, post(t, url, callGet, "X-Tenant", "a", "X-Zone", "theirs"), `"status":200`)
	h.Contains(t, fmt.Sprint(rig.API.Last(t).Header), "X-Tenant:[a]", "X-Zone:[ours]")
}

func TestHeadersThatCannotBeForwarded(t *testing.T) {
	document := securedBy("{type: apiKey, in: header, name: X-Key}")
	env := map[string]string{"T_MCP_AUTH_S": "a-key"}
	for name := range strings.FieldsSeq(`authorization Proxy-Authorization Connection TE Host Content-Length Mcp-Name X-Key x-fixed X-Own
		X-HTTP-Method-Override Idempotency-Key X-Amz-Date a:b`) {
		options := runtimeapi.Options{ForwardHeaders: []string{name}, Headers: http.Header{"X-Fixed": {"1"}}, UserHeader: "x-own"}
		h.Contains(t, startUpError(t, document, options, env), `Options.ForwardHeaders cannot be "`+name)
	}
	cookie := runtimeapi.Options{ForwardHeaders: []string{"Cookie"}}
	h.Contains(t, startUpError(t, securedBy("{type: apiKey, in: cookie, name: sid}"), cookie, nil), "holds the API's credential")
	// With no key of the operator's, the header replaces nothing.
	h.Contains(t, startUpError(t, document, runtimeapi.Options{ForwardHeaders: []string{"X-Key", "Cookie"}}, nil), "<nil>")
}
