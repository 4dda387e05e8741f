package login_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/login"
)

const (
	origin      = "https://api.test"
	deviceReply = `{"device_code":"the-device","user_code":"WXYZ","verification_uri":"https://api.test/enter","expires_in":60}`
)

// deviceProvider answers with no socket, so that a test's clock can pass over the waits between requests.
type deviceProvider struct {
	device string // its answer to the first request, if not deviceReply
	// refusals answer the requests for a token, in turn. The last stays, and "" gives the token.
	refusals []string
	sent     []string
}

func (p *deviceProvider) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := r.ParseForm(); err != nil {
		return nil, err
	}
	p.sent = append(p.sent, r.URL.Path+" "+r.Form.Encode())
	w := httptest.NewRecorder()
	w.Header().Set("Content-Type", "application/json")
	switch {
	case r.URL.Path == "/metadata":
		fmt.Fprintf(w, `{"issuer":%q,"token_endpoint":"%[1]s/token","device_authorization_endpoint":"%[1]s/device"}`, origin)
	case r.URL.Path == "/device":
		fmt.Fprint(w, cmp.Or(p.device, deviceReply))
	case p.refusals[0] == "":
		fmt.Fprint(w, `{"access_token":"access-token","refresh_token":"refresh-token"}`)
	default:
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"error":%q}`, p.refusals[0])
		p.refusals = p.refusals[min(1, len(p.refusals)-1):]
	}
	return w.Result(), nil
}

// logIn returns all that the person reads, and the login that is stored, or nil.
func (p *deviceProvider) logIn(t *testing.T, scheme catalog.Scheme, clientSecret string) (said string, stored *credential.Login) {
	server, err := url.Parse(origin)
	h.Must(t, err)
	scheme.Name = "o"
	var out strings.Builder
	attempt := login.Attempt{
		API: login.API{
			Server:  server,
			Origins: []string{origin},
			Operations: []*catalog.Operation{
				{Security: []catalog.Requirement{{Schemes: []string{"o"}, Scopes: []string{"write", "read"}}}},
			},
			File: credential.NewLoginFile(t.TempDir(), "t", server),
		},
		Provider: credential.Provider{
			Scheme:       scheme,
			Chosen:       map[credential.Setting]string{credential.ClientID: "app", credential.Params: "resource=api"},
			ClientSecret: clientSecret,
		},
		Wait:   10 * time.Minute,
		Client: &http.Client{Transport: p},
		Out:    &out,
	}
	synctest.Test(t, func(t *testing.T) { fmt.Fprint(&out, attempt.Run(t.Context())) })
	stored, err = attempt.API.File.Read()
	h.Must(t, err)
	return out.String(), stored
}

func documented() catalog.Scheme {
	return catalog.Scheme{DeviceFlow: catalog.Flow{StartURL: "/device", TokenURL: "/token"}}
}

func TestADeviceLoginWaitsForThePerson(t *testing.T) {
	for name, scheme := range map[string]catalog.Scheme{"by the document": documented(), "by RFC 8414": {MetadataURL: "/metadata"}} {
		t.Run(name, func(t *testing.T) {
			p := &deviceProvider{refusals: []string{"authorization_pending", "slow_down", ""}}
			said, stored := p.logIn(t, scheme, "")
			h.Contains(t, said, `the code "WXYZ"`, "\n  https://api.test/enter\n", "Logged in", "!-token")
			h.Contains(t, strings.Join(p.sent, "\n"), "/device client_id=app&resource=api&scope=read+write\n")
			h.Contains(t, p.sent[len(p.sent)-1], "/token client_id=app&device_code=the-device&", "resource=api", "!scope")
			if stored == nil || stored.RefreshToken != "refresh-token" || stored.RefreshURL != origin+"/token" {
				t.Errorf("stored %+v", stored)
			}
		})
	}
}

func TestADeviceLoginThatFailsStoresNothing(t *testing.T) {
	pending := []string{"authorization_pending"}
	for _, c := range []struct {
		name     string
		provider deviceProvider
		says     string
	}{
		{"denied", deviceProvider{refusals: []string{"access_denied"}}, "the login was denied"},
		{"expired, says the provider", deviceProvider{refusals: []string{"expired_token"}}, "the code expired"},
		{"expired, says the clock", deviceProvider{refusals: pending}, "the code expired"},
		{"abandoned", deviceProvider{device: strings.Replace(deviceReply, `"expires_in":60`, `"interval":-1`, 1), refusals: pending}, "within 10m0s"},
		{"the secret is quoted", deviceProvider{refusals: []string{"unknown the-secret"}}, "the provider refused the login"},
		{"not a web page", deviceProvider{device: strings.Replace(deviceReply, "https:", "file:", 1)}, "no code and web page"},
	} {
		t.Run(c.name, func(t *testing.T) {
			said, stored := c.provider.logIn(t, documented(), "the-secret")
			h.Contains(t, said, c.says, "nothing was stored", "!the-secret")
			if stored != nil {
				t.Errorf("stored %+v", stored)
			}
		})
	}
}
