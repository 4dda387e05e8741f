//go:build e2e

package e2e

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

func (p product) testCancellation(t *testing.T) {
	var stalled atomic.Int32
	api := http.NewServeMux()
	api.HandleFunc("GET /api/notes", func(_ http.ResponseWriter, r *http.Request) {
		stalled.Add(1)
		defer stalled.Add(-1)
		<-r.Context().Done()
	})
	api.HandleFunc("GET /api/notes/1", replyWith("application/json", `{"title":"still here"}`))
	// The server's own timeout must not be what ends the request.
	server := p.build(t, notesDocument, "notes-mcp").With("--base-url", startAPI(t, api), "--timeout", "1h")

	for _, library := range []client.Library{client.V1, client.V2} {
		eachTransport(t, string(library), server, func(t *testing.T, endpoint client.Endpoint) {
			c := library.Connect(t, endpoint)
			ctx, abort := context.WithCancel(t.Context())
			defer abort()
			ended := make(chan error, 1)
			go func() {
				_, err := c.CallTool(ctx, &mcp.CallToolParams{Name: "notes_list_notes"})
				ended <- err
			}()

			process.Await(t, "the request to reach the API", func() bool { return stalled.Load() == 1 })
			abort()
			if err := <-ended; err == nil || !strings.Contains(err.Error(), "aborted") {
				t.Errorf("the call ended with %v, want it aborted", err)
			}
			process.Await(t, "the API's request to be cancelled", func() bool { return stalled.Load() == 0 })

			// A server that died would have ended the request too.
			if got := client.Call[struct{ Title string }](t, c, "notes_get_note", client.Object{"id": 1}).Data.Title; got != "still here" {
				t.Errorf("the next call read the title %q", got)
			}
		})
	}
}
