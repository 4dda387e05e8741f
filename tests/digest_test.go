package tests

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/icholy/digest"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

// digestAPI takes ann's password, and counts the requests that it processes.
type digestAPI struct {
	challenge digest.Challenge
	// staleNonces is how many right answers it first turns away as stale.
	staleNonces int32

	answers, processed atomic.Int32
}

func (a *digestAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	challenge := a.challenge
	if got, err := digest.ParseCredentials(r.Header.Get("Authorization")); err == nil {
		want, _ := digest.Digest(&challenge, digest.Options{
			Method: r.Method, URI: r.RequestURI, Count: got.Nc, Cnonce: got.Cnonce, Username: "ann", Password: "right:password",
		})
		isRight := got.Response == want.Response
		challenge.Stale = isRight && a.answers.Add(1) <= a.staleNonces
		if isRight && !challenge.Stale {
			a.processed.Add(1)
			h.Reply(jsonType, `"right:password"`)(w, r)
			return
		}
	}
	w.Header().Add("WWW-Authenticate", `Basic realm="r"`)
	w.Header().Add("WWW-Authenticate", challenge.String())
	w.WriteHeader(http.StatusUnauthorized)
}

func TestDigest(t *testing.T) {
	for name, c := range map[string]struct {
		algorithm, password string
		staleNonces         int32
		requests, processed int
		says                string
	}{
		"MD5":                  {"MD5", "right:password", 0, 2, 1, "MASKED"},
		"SHA-256":              {"SHA-256", "right:password", 0, 2, 1, "MASKED"},
		"a stale nonce":        {"MD5", "right:password", 1, 3, 1, "MASKED"},
		"nonces always stale":  {"MD5", "right:password", 100, 3, 0, "401"},
		"a wrong password":     {"MD5", "wrong:password", 0, 2, 0, "check T_MCP_AUTH_S"},
		"an unknown algorithm": {"MD5-sess", "right:password", 0, 1, 0, "no Digest challenge"},
	} {
		for tool, arguments := range map[string]string{"t_get": `{}`, "t_add": `{"a":"b"}`} {
			t.Run(name+"/"+tool, func(t *testing.T) {
				challenge := digest.Challenge{Realm: "r", Nonce: "n", Algorithm: c.algorithm, QOP: []string{"auth"}}
				api := &digestAPI{challenge: challenge, staleNonces: c.staleNonces}
				env := map[string]string{"T_MCP_AUTH_S": "ann:" + c.password}
				rig := h.Start(t, h.Setup{Document: securedBy("{type: http, scheme: Digest}"), Env: env, API: api.ServeHTTP})
				h.Contains(t, rig.Call(t, tool, arguments).Text, c.says, "!"+c.password)

				sent := rig.API.Requests()
				if len(sent) != c.requests || int(api.processed.Load()) != c.processed {
					t.Errorf("%d requests, of which %d were processed; want %d and %d",
						len(sent), api.processed.Load(), c.requests, c.processed)
				}
				for _, request := range sent {
					h.Contains(t, fmt.Sprint(request.Header), "!password", "!Basic")
					if tool == "t_add" && request.Content != arguments {
						t.Errorf("the body was %q", request.Content)
					}
				}
			})
		}
	}
}
