// Command notes serves the Notes API at /api/, and its MCP server beside it at /mcp.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/examples/notes"
	"github.com/openapi2mcp/openapi2mcp/examples/notes/notesmcp"
)

func main() {
	address := flag.String("http", "127.0.0.1:8080", "the address to serve on")
	flag.Parse()
	routes, err := newRoutes(context.Background(), cmp.Or(os.Getenv("NOTES_TOKEN"), "example-token"))
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("serving http://%s/api/ and /mcp", *address)
	server := &http.Server{Addr: *address, Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}

func newRoutes(ctx context.Context, token string) (http.Handler, error) {
	api := notes.NewAPI(token)
	server, err := notesmcp.New(notesmcp.Options{
		APIHandler: api, // calls stay in this process, and still pass the API's own token check
		Credential: func(context.Context, *notesmcp.Call) (string, error) { return token, nil },
		Tools:      []notesmcp.Tool{journalTool()},
	})
	if err != nil {
		return nil, err
	}
	endpoint, err := server.Handler(ctx)
	if err != nil {
		return nil, err
	}
	routes := http.NewServeMux()
	routes.Handle("/api/", api)
	routes.Handle("/mcp", endpoint)
	return routes, nil
}

// journalTool is written by hand, and calls a generated operation.
func journalTool() notesmcp.Tool {
	type entry struct {
		Title string   `json:"title"`
		Text  string   `json:"text"`
		Tags  []string `json:"tags"`
	}
	return notesmcp.Tool{
		Definition: &mcp.Tool{
			Name: "notes_journal", Title: "Write in the journal", Description: "Add a journal entry under today's date.",
			InputSchema: json.RawMessage(`{"type":"object","properties":{"text":{"type":"string"}},"required":["text"]}`),
			Annotations: &mcp.ToolAnnotations{DestructiveHint: new(bool), OpenWorldHint: new(bool)},
		},
		Handler: func(ctx context.Context, server *notesmcp.Server, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			var e entry
			if err := json.Unmarshal(request.Params.Arguments, &e); err != nil {
				return nil, err
			}
			e.Title = time.Now().Format(time.DateOnly)
			e.Tags = []string{"journal"}
			return server.Call(ctx, request, notesmcp.ToolCreateNote, e), nil
		},
	}
}
