//go:build e2e

package e2e

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
)

// gateway is a grpc-gateway in its strict mode, in which an escaped slash does not divide a resource name.
type gateway struct {
	url        string
	requestLog // the method that each request was routed to, and the name that it was given
}

func startGateway(t *testing.T) *gateway {
	g := &gateway{}
	mux := runtime.NewServeMux(runtime.WithUnescapingMode(runtime.UnescapingModeAllExceptReserved))
	for method, rule := range map[string]string{
		"GetShelf":    "GET /v1/{name=shelves/*}",
		"GetBook":     "GET /v1/{name=shelves/*/books/*}",
		"ArchiveBook": "POST /v1/{name=shelves/*/books/*}:archive",
	} {
		verb, template, _ := strings.Cut(rule, " ")
		err := mux.HandlePath(verb, template, func(w http.ResponseWriter, r *http.Request, fields map[string]string) {
			if verb == http.MethodPost {
				var request map[string]string
				if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
					http.Error(w, err.Error(), http.StatusBadRequest)
					return
				}
			}
			g.add(method + " " + fields["name"])
			replyWith("application/json", "{}")(w, r)
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	g.url = startAPI(t, mux)
	return g
}

func (p product) testGateway(t *testing.T) {
	const book = "shelves/ann@example.com/books/two words"
	api := startGateway(t)
	response, err := http.Get(api.url + "/v1/shelves%2F1")
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if response.StatusCode != http.StatusNotFound {
		t.Fatalf("an escaped slash got the status %d, so the gateway is not strict", response.StatusCode)
	}

	c := client.Go(t, overStdio(p.With("serve", "testdata/library.swagger.json", "--prefix", "library", "--base-url", api.url)))
	client.Call[struct{}](t, c, "library_get_shelf", client.Object{"name": "shelves/1"})
	client.Call[struct{}](t, c, "library_get_book", client.Object{"name": book})
	client.Call[struct{}](t, c, "library_archive_book", client.Object{"name": book})
	client.WantError(t, c, "library_get_shelf", client.Object{"name": book, "_unchecked": true}, "must match")

	api.wantRequests(t, "GetShelf shelves/1", "GetBook "+book, "ArchiveBook "+book)
}
