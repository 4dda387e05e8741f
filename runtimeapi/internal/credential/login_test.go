package credential_test

import (
	"net/url"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/credential"
)

// BenchmarkLookingForALogin measures what a call pays for the chance that a person has logged in since the last one.
func BenchmarkLookingForALogin(b *testing.B) {
	server := &url.URL{Scheme: "https", Host: "api.test"}
	for _, c := range []struct{ name, folder, token string }{
		{"no folder", "", ""},
		{"no credential", b.TempDir(), ""},
		{"a variable", b.TempDir(), "the-token"},
	} {
		b.Run(c.name, func(b *testing.B) {
			config := config(variables{"TOKEN": c.token})
			config.Login = credential.LoginConfig{Folder: c.folder, Server: server}
			store, err := credential.NewStore(config)
			call := credential.Call{Operation: requiring("oauth"), URL: server}
			for b.Loop() {
				if err != nil {
					b.Fatal(err)
				}
				_, err = store.For(b.Context(), call)
			}
		})
	}
}
