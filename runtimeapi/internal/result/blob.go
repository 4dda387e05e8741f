package result

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
)

// MaxBlobBytes is the size of the largest image, sound or file that is sent to the client.
const MaxBlobBytes = 5_000_000

func (c *Call) blob(r *reply.Reply, e envelope) *mcp.CallToolResult {
	mediaType := catalog.BareMediaType(r.Header.Get("Content-Type"))
	if mediaType == "" {
		mediaType = http.DetectContentType(r.Blob)
	}
	described := fmt.Sprintf("The reply is %d bytes of %s", len(r.Blob), mediaType)
	if len(r.Blob) > MaxBlobBytes {
		e.notes = append(e.notes, fmt.Sprintf("%s, over the limit of %d, and is not included.", described, MaxBlobBytes))
		return Structured(c.fit(e))
	}

	var block mcp.Content
	switch kind, _, _ := strings.Cut(mediaType, "/"); kind {
	case "image":
		block = &mcp.ImageContent{Data: r.Blob, MIMEType: mediaType}
	case "audio":
		block = &mcp.AudioContent{Data: r.Blob, MIMEType: mediaType}
	default:
		uri := c.URL.Scheme + "://" + c.URL.Host + c.URL.EscapedPath()
		block = &mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: uri, MIMEType: mediaType, Blob: r.Blob}}
	}
	shaped := &mcp.CallToolResult{}
	if c.Layout != nil {
		e.notes = append(e.notes, described+", attached.")
		shaped = Structured(c.fit(e))
	} else if len(e.notes) > 0 {
		shaped.Content = []mcp.Content{&mcp.TextContent{Text: strings.Join(e.notes, " ")}}
	}
	shaped.Content = append(shaped.Content, block)
	return shaped
}
