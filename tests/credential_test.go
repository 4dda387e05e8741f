package tests

import (
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

const secret = "s3cret/va+lue=9f8e7d"

func secured(scheme string) string {
	return h.Operation("GET /x", "") + "security: [{main: [read]}]\ncomponents: {securitySchemes: {main: " + scheme + "}}\n"
}

func TestCredentialsReachTheAPI(t *testing.T) {
	file := filepath.Join(h.Write(t, map[string]string{"token": "\ufeff" + secret + "\r\n"}), "token")
	for _, c := range []struct{ name, document, variable, value, header, want string }{
		{"a cookie", secured("{type: apiKey, in: cookie, name: sid}"), "T_MCP_AUTH_MAIN", secret, "Cookie", "sid=" + secret},
		{"the only scheme's, by the short name", secured("{type: apiKey, in: header, name: X-Key}"), "T_MCP_TOKEN", secret, "X-Key", secret},
		{"from a file", secured("{type: http, scheme: bearer}"), "T_MCP_AUTH_MAIN_FILE", file, "Authorization", "Bearer " + secret},
		{"another HTTP scheme", secured("{type: http, scheme: Token}"), "T_MCP_AUTH_MAIN", secret, "Authorization", "Token " + secret},
		{"a key that is only a parameter", h.Operation("GET /x", "parameters: [{name: X-Api-Key, in: header, required: true, schema: {type: string}}]"), "T_MCP_TOKEN", secret, "X-Api-Key", secret},
		{"a scheme that nothing requires", h.Operation("GET /x", "") + "components: {securitySchemes: {main: {type: http, scheme: basic}}}", "T_MCP_AUTH_MAIN", "a:b", "Authorization", "Basic YTpi"},
		{"not another program's", secured("{type: http, scheme: bearer}"), "T_TOKEN", secret, "Authorization", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			rig := h.Start(t, h.Setup{Document: c.document, Env: map[string]string{c.variable: c.value}})
			rig.Succeed(t, "t_op", `{}`)
			if rig.API.Last(t).Header.Get(c.header) != c.want {
				t.Errorf("sent %v", rig.API.Last(t).Header)
			}
		})
	}
}

func TestSecretsAreMaskedInEveryForm(t *testing.T) {
	encode := base64.StdEncoding.EncodeToString
	for _, form := range []string{
		secret, url.QueryEscape(secret), strings.ToLower(url.QueryEscape(url.QueryEscape(secret))), `s3cret\/va\u002Blue\u003d9f8e7d`, "s3cret&#47;va&#43;lue=9f8e7d",
		encode([]byte(secret)), encode([]byte("u:" + secret)), encode([]byte("user" + secret + "!")),
	} {
		for _, status := range []int{http.StatusOK, http.StatusBadRequest} {
			rig := h.Start(t, h.Setup{
				Document: h.Operation("GET /x", ""),
				Env:      map[string]string{"T_MCP_TOKEN": secret},
				API: func(w http.ResponseWriter, _ *http.Request) {
					w.Header().Set("Content-Type", jsonType)
					w.Header().Set("Location", "/"+form)
					w.WriteHeader(status)
					fmt.Fprintf(w, `{"echo":"%s"}`, form)
				},
			})
			h.Contains(t, rig.Call(t, "t_op", `{}`).Text, "__MASKED_SECRET__", "never send that back", "!9f8e7d", "!"+form[6:len(form)-6])
		}
	}
}

func TestPlainHTTPGetsNoCredential(t *testing.T) {
	var sent atomic.Bool
	client := &http.Client{Transport: roundTripper(func(*http.Request) (*http.Response, error) {
		sent.Store(true)
		return nil, io.EOF
	})}
	server, err := runtimeapi.New(
		h.Parse(t, h.Operation("GET /x", "")+"servers: [{url: 'http://api.invalid'}]").Catalog,
		runtimeapi.Options{
			HTTPClient: client, Logger: quiet(), Getenv: func(name string) string { return map[string]string{"T_MCP_TOKEN": secret}[name] },
		},
	)
	h.Must(t, err)
	if answer := server.Call(t.Context(), nil, "t_op", nil); !answer.IsError || sent.Load() {
		t.Errorf("an error: %t; sent: %t", answer.IsError, sent.Load())
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestRefreshTokens(t *testing.T) {
	file := filepath.Join(h.Write(t, map[string]string{"refresh": "refresh-token-0"}), "refresh")
	var issued, valid atomic.Int32
	setup := h.Setup{
		Document: secured("{type: oauth2, flows: {authorizationCode: {tokenUrl: /token}}}"),
		Env:      map[string]string{"T_MCP_AUTH_MAIN_CLIENT_ID": "app", "T_MCP_AUTH_MAIN_REFRESH_TOKEN_FILE": file},
		API: func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path == "/token" && r.FormValue("refresh_token") == fmt.Sprint("refresh-token-", issued.Load()):
				valid.Store(issued.Add(1))
				const tokens = `{"access_token":"access-token-%d","refresh_token":"refresh-token-%[1]d","expires_in":3600}`
				h.Reply(jsonType, fmt.Sprintf(tokens, issued.Load()))(w, r)
			case r.Header.Get("Authorization") == fmt.Sprint("Bearer access-token-", valid.Load()):
				fmt.Fprint(w, r.Header.Get("Authorization"), " access-token-1")
			default:
				w.WriteHeader(http.StatusUnauthorized)
			}
		},
	}
	rig := h.Start(t, setup)
	var calls sync.WaitGroup
	for range 20 {
		calls.Go(func() { h.Contains(t, rig.Call(t, "t_op", `{}`).Text, `"status":200`, "!access-token") })
	}
	calls.Wait()
	if issued.Load() != 1 {
		t.Errorf("%d refreshes for concurrent calls, want 1", issued.Load())
	}
	valid.Store(0) // the API revokes the access token
	h.Contains(t, rig.Succeed(t, "t_op", `{}`).Text, "!access-token")
	h.Start(t, setup).Succeed(t, "t_op", `{}`)
	if kept, _ := os.ReadFile(file); string(kept) != "refresh-token-3\n" {
		t.Errorf("after a revocation and a restart, the file holds %q", kept)
	}
}

func TestPrivateAuthorityAndClientCertificate(t *testing.T) {
	api := h.NewTLSServer(t, h.Reply(jsonType, "{}"), tls.RequireAnyClientCert)
	folder := h.Write(t, api.Files)
	certificate := filepath.Join(folder, "cert.pem")
	key := filepath.Join(folder, "key.pem")
	with := func(files runtimeapi.TLS) *h.Rig {
		return h.Start(t, h.Setup{Document: h.Operation("POST /x", ""), Options: runtimeapi.Options{BaseURL: api.URL, TLS: files}})
	}
	with(runtimeapi.TLS{}).Fail(t, "t_op", `{}`, "Options.TLS.CAFile")
	with(runtimeapi.TLS{CAFile: certificate}).Fail(t, "t_op", `{}`)
	with(runtimeapi.TLS{CAFile: certificate, CertFile: certificate, KeyFile: key}).Succeed(t, "t_op", `{}`)
}

func TestAFixedHeaderIsNoArgument(t *testing.T) {
	rig := h.Start(t, h.Setup{
		Document: h.Operation("GET /x", "parameters: [{name: x-version, in: header, required: true, schema: {type: string}}]"),
		Options:  runtimeapi.Options{Headers: http.Header{"X-Version": {"2022-11-28"}}}, API: h.Reply(jsonType, `"2022-11-28"`),
	})
	rig.Fail(t, "t_op", `{"x-version":"1"}`, "unknown")
	h.Contains(t, rig.Succeed(t, "t_op", `{}`).Text+rig.API.Last(t).Header.Get("X-Version"), `"data":"2022-11-28"}2022-11-28`)
}
