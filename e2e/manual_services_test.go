//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

const manualAccessToken = "issued-access-token"

// startManualServices stands in for every remote host that the manual's commands reach, and returns its URL.
func startManualServices(t *testing.T) string {
	const gitea = `{"swagger": "2.0", "info": {"title": "Gitea API", "version": "1"}, "basePath": "/api/v1",
		"paths": {"/user": {"get": {"operationId": "userGetCurrent"}}}}`
	routes := http.NewServeMux()
	address := startAPI(t, routes)
	addManualProvider(routes, address)
	routes.Handle("GET /openapi.yaml", withManualCredential(serveFile(notesDocument)))
	routes.Handle("GET /v1/pets", withManualCredential(replyWith("application/json", `[{"id": 1, "name": "Rex"}]`)))
	routes.Handle("GET /swagger.v1.json", replyWith("application/json", gitea))
	routes.Handle("GET /api/v1/user", withManualCredential(replyWith("application/json", `{"id": 1}`)))
	routes.Handle("GET /stripe/openapi/{commit}/openapi/spec3.yaml", serveFile(corpus+"stripe.yaml"))
	return address
}

// addManualProvider adds an OAuth 2 provider at which the person approves every login at once.
func addManualProvider(routes *http.ServeMux, address string) {
	metadata := fmt.Sprintf(`{"issuer": "%[1]s", "authorization_endpoint": "%[1]s/authorize",
		"token_endpoint": "%[1]s/token", "jwks_uri": "%[1]s/keys"}`, address)
	device := fmt.Sprintf(`{"device_code": "a-device", "user_code": "WXYZ", "verification_uri": "%s/enter",
		"interval": 1, "expires_in": 60}`, address)
	token := fmt.Sprintf(`{"access_token": %q, "token_type": "Bearer", "expires_in": 3600}`, manualAccessToken)
	routes.Handle("GET /.well-known/openid-configuration", replyWith("application/json", metadata))
	routes.Handle("POST /device", replyWith("application/json", device))
	routes.Handle("POST /token", replyWith("application/json", token))
	routes.HandleFunc("GET /authorize", func(w http.ResponseWriter, r *http.Request) {
		answer := url.Values{"code": {"a-code"}, "state": {r.FormValue("state")}}
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
	})
}

// withManualCredential answers 401 unless a request has one of the credentials that the manual's commands give or get.
func withManualCredential(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		authorization := r.Header.Get("Authorization")
		hasToken := authorization == "Bearer "+manualAccessToken || authorization == "Bearer example-token"
		hasKey := r.Header.Get("X-Api-Key") == "example-key"
		isSigned := strings.HasPrefix(authorization, "AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE/")
		if hasToken || hasKey || isSigned {
			next.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
}

func serveFile(path string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, path) })
}
