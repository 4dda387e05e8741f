package result

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
)

// MaxBlobBytes is the size of the largest image, sound or file that is sent to the client.
const MaxBlobBytes = 5_000_000

// showBlob returns the result for a reply that is not text.
func (s *Shaper) showBlob(ctx context.Context, whole *Whole, v view, address *url.URL, r *reply.Reply) (*mcp.CallToolResult, error) {
	mediaType := catalog.BareMediaType(r.Header.Get("Content-Type"))
	if mediaType == "" {
		mediaType = http.DetectContentType(r.Blob)
	}
	described := fmt.Sprintf("The reply is %d bytes of %s", len(r.Blob), mediaType)
	if len(r.Blob) > MaxBlobBytes {
		whole.notes = append(
			whole.notes,
			fmt.Sprintf("%s, over the limit of %d, and is not included.", described, MaxBlobBytes),
			s.howToSave(whole),
		)
		return s.show(ctx, whole, v)
	}

	block := contentBlock(r.Blob, mediaType, address)
	if v.layout == nil && len(whole.notes) == 0 {
		return &mcp.CallToolResult{Content: []mcp.Content{block}}, nil
	}
	if v.layout == nil {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: strings.Join(whole.notes, " ")}, block}}, nil
	}
	// A tool that has an output schema must give structured content.
	whole.notes = append(whole.notes, described+", attached.")
	shown, err := s.show(ctx, whole, v)
	if err != nil {
		return nil, err
	}
	shown.Content = append(shown.Content, block)
	return shown, nil
}

func (s *Shaper) howToSave(whole *Whole) string {
	switch {
	case whole.changed:
		return doNotRepeat
	case s.Saves:
		return "To save it, call again with " + tool.SaveArgument(whole.operation) + " and a file's name."
	}
	return "It can be saved to a file once the operator allows a folder with --files."
}

func contentBlock(blob []byte, mediaType string, address *url.URL) mcp.Content {
	switch kind, _, _ := strings.Cut(mediaType, "/"); kind {
	case "image":
		return &mcp.ImageContent{Data: blob, MIMEType: mediaType}
	case "audio":
		return &mcp.AudioContent{Data: blob, MIMEType: mediaType}
	}
	uri := address.Scheme + "://" + address.Host + address.EscapedPath()
	return &mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: uri, MIMEType: mediaType, Blob: blob}}
}
