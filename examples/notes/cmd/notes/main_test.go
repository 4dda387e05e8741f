package main

import (
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestNotes(t *testing.T) {
	routes, err := newRoutes(t.Context(), "a-token")
	h.Must(t, err)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	client := h.Connect(t, &mcp.StreamableClientTransport{Endpoint: server.URL + "/mcp"}, nil, "")

	client.Succeed(t, "notes_create_note", `{"title":"Milk"}`)
	h.Contains(t, client.Succeed(t, "notes_journal", `{"text":"Rain"}`).Text, `"id":2`, `"tags":["journal"]`)
	h.Contains(t, client.Succeed(t, "notes_update_note", `{"id":1,"text":"Two litres"}`).Text, `"title":"Milk","text":"Two litres"`)

	first := client.Succeed(t, "notes_list_notes", `{"per_page":1}`)
	h.Contains(t, first.Text, "Milk", "!Rain")
	h.Contains(t, client.Succeed(t, "notes_list_notes", first.Get("next").Raw).Text, "Rain", "!Milk", "!next")

	client.Succeed(t, "notes_add_attachment", `{"id":1,"file":{"filename":"list.txt","text":"eggs"}}`)
	h.Contains(t, client.Succeed(t, "notes_get_attachment", `{"id":1,"filename":"list.txt"}`).Text, "eggs")
	client.Succeed(t, "notes_delete_note", `{"id":1}`)
	client.Fail(t, "notes_get_note", `{"id":1}`, "404", "no such note")
}
