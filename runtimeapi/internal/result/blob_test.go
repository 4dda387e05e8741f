package result_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/held"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/inbound"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/result"
)

func shapeBlob(t *testing.T, call result.Call, mediaType, body string) *mcp.CallToolResult {
	t.Helper()
	shaper := &result.Shaper{MaxBytes: 2000, Saves: true, Held: held.NewStore[*result.Whole](memory.NewBudget(1<<20), 1<<20)}
	call.Owner = inbound.Caller{}
	answer := &reply.Reply{Status: http.StatusOK, Header: http.Header{"Content-Type": {mediaType}}, Blob: []byte(body)}
	shown, err := shaper.Shape(t.Context(), call, &url.URL{Scheme: "https", Host: "example.com", Path: "/x"}, answer)
	h.Must(t, err)
	return shown
}

func TestWhatBecomesOfBytes(t *testing.T) {
	large := strings.Repeat("\x00", 3000)
	png := "\x89PNG\r\n\x1a\n" + large
	for name, c := range map[string]struct {
		method, mediaType, body string
		recipient               result.Recipient
		last                    mcp.Content
		says                    string
	}{
		"an image":               {"GET", "image/png", png, result.Model, &mcp.ImageContent{}, ""},
		"an unlabelled image":    {"GET", "application/octet-stream", png, result.ModelInCodex, &mcp.ImageContent{}, ""},
		"an image for no model":  {"GET", "image/tiff", large, result.Model, &mcp.TextContent{}, "3000 bytes of image/tiff"},
		"a small file":           {"GET", "application/pdf", "%PDF", result.Model, &mcp.EmbeddedResource{}, "4 bytes of application/pdf"},
		"a large file":           {"GET", "application/pdf", large, result.Model, &mcp.TextContent{}, "call again with _save"},
		"a file for a program":   {"GET", "application/pdf", large, result.Program, &mcp.EmbeddedResource{}, ""},
		"a write's file":         {"PUT", "application/pdf", large, result.Model, &mcp.EmbeddedResource{}, "do not repeat"},
		"a write's file, Codex":  {"PUT", "application/pdf", large, result.ModelInCodex, &mcp.TextContent{}, "To save it, pass held"},
		"a large sound":          {"GET", "audio/mpeg", large, result.Model, &mcp.AudioContent{}, ""},
		"a large sound in Codex": {"GET", "audio/mpeg", large, result.ModelInCodex, &mcp.TextContent{}, "_save"},
	} {
		t.Run(name, func(t *testing.T) {
			op := h.Parse(t, h.Document(h.Operation(c.method+" /x", ""))).Catalog.Operations[0]
			blocks := shapeBlob(t, result.Call{Operation: op, Recipient: c.recipient}, c.mediaType, c.body).Content
			if last := blocks[len(blocks)-1]; reflect.TypeOf(last) != reflect.TypeOf(c.last) {
				t.Errorf("the last block is %T, want %T", last, c.last)
			}
			if text, isText := blocks[0].(*mcp.TextContent); isText != (c.says != "") {
				t.Errorf("the first block is %T", blocks[0])
			} else if isText {
				h.Contains(t, text.Text, c.says)
			}
		})
	}
}

func TestOnlyCodexGetsAnImageWithoutStructuredContent(t *testing.T) {
	op := h.Parse(t, h.Document(h.Operation("GET /x", ""))).Catalog.Operations[0]
	for recipient, want := range map[result.Recipient]bool{result.Program: true, result.Model: true, result.ModelInCodex: false} {
		call := result.Call{Operation: op, Layout: result.NewLayout(`{"type":"object"}`), Recipient: recipient}
		if got := shapeBlob(t, call, "image/png", "\x89PNG").StructuredContent != nil; got != want {
			t.Errorf("recipient %d has structured content: %t", recipient, got)
		}
	}
}

func TestAFileShownAsTextFitsTheLimit(t *testing.T) {
	op := h.Parse(t, h.Document(h.Operation("GET /x", ""))).Catalog.Operations[0]
	for size := 1000; size < 1600; size += 7 {
		call := result.Call{Operation: op, Recipient: result.ModelInCodex}
		text, err := json.Marshal(shapeBlob(t, call, "application/pdf", strings.Repeat("\x00", size)).Content)
		h.Must(t, err)
		if len(text) > 2000 {
			t.Fatalf("a file of %d bytes takes %d as text", size, len(text))
		}
	}
}

func TestRecipientOf(t *testing.T) {
	for agent, want := range map[string]result.Recipient{"codex-mcp-client/0.177.4": result.ModelInCodex, "node": result.Model} {
		request := &mcp.CallToolRequest{
			Session: &mcp.ServerSession{},
			Params:  &mcp.CallToolParamsRaw{},
			Extra:   &mcp.RequestExtra{Header: http.Header{"User-Agent": {agent}}},
		}
		if got := result.RecipientOf(request); got != want {
			t.Errorf("%s is recipient %d, want %d", agent, got, want)
		}
	}
	if got := result.RecipientOf(&mcp.CallToolRequest{}); got != result.Program {
		t.Errorf("a call with no client has recipient %d", got)
	}
}
