//go:build e2e

package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

// startAPI serves handler on loopback until the test ends, and returns its URL.
func startAPI(t *testing.T, handler http.Handler) string {
	api := httptest.NewServer(handler)
	t.Cleanup(api.Close)
	return api.URL
}

func replyWith(mediaType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		_, _ = io.WriteString(w, body) // the caller is the one to notice
	}
}
