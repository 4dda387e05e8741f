package credential_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
)

func TestATokenKeepsItsOwnLabelAndGoesWithTheKeysThatItCompletes(t *testing.T) {
	for _, c := range []struct {
		token string
		op    *catalog.Operation
		want  string
	}{
		{"Token abc", requiring("oauth"), "Token abc"},
		{"a=b c", requiring("oauth"), "Bearer a=b c"},
		{"abc", requiring("key", "oauth"), "k=1Bearer abc"},
		{"abc", requiring("key", "sid", "oauth"), "Bearer abc"},
	} {
		store := newStore(t, config(variables{"TOKEN": c.token, "AUTH_KEY": "1"}))
		if got, _, err := authorize(t.Context(), store, credential.Call{Operation: c.op}); got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.token, got, err, c.want)
		}
	}
}

func TestARefreshAndAnExchangeTakeExtraParameters(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		endpoint := &issuer{}
		env := variables{"AUTH_OAUTH_REFRESH_TOKEN": "refresh-token-0", "AUTH_OAUTH_PARAMS": "resource=a", "EXCHANGE_PARAMS": "resource=b"}
		wantToken(t, endpoint.store(t, env), credential.Call{}, 1)
		if want := "grant_type=refresh_token&refresh_token=refresh-token-0&resource=a"; endpoint.form != want {
			t.Errorf("refreshed with %s, want %s", endpoint.form, want)
		}

		config := config(env)
		config.Client = &http.Client{Transport: endpoint}
		config.Exchange.URL = "https://issuer.test"
		wantToken(t, newStore(t, config), credential.Call{CallerToken: "ann"}, 2)
		if !strings.Contains(endpoint.form, "resource=b") {
			t.Errorf("exchanged with %s", endpoint.form)
		}
	})
}
