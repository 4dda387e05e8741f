package result

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
)

// MaxBlobBytes is the size of the largest image, sound or file that is sent to the client.
const MaxBlobBytes = 5_000_000

// blobWrapping is about the bytes that surround a file's base64 where a host shows it as text, besides its URI and the notes.
const blobWrapping = 400

// Recipient is who gets a result, as far as that decides what becomes of a reply that is not text.
type Recipient int

const (
	// Program takes any bytes. It is Go code, the call command, or a client that reads a resource.
	Program Recipient = iota
	// Model is a model in a host that passes on or stores each kind of block.
	Model
	// ModelInCodex is shown every block but an image as text, and only the structured content of a result that has any.
	ModelInCodex
)

// RecipientOf returns who gets the result of a tool's call.
func RecipientOf(request *mcp.CallToolRequest) Recipient {
	if request.Session == nil {
		return Program
	}
	const codex = "codex-mcp-client"
	if client := request.ClientInfo(); client != nil && client.Name == codex {
		return ModelInCodex
	}
	// Over HTTP, a call in an earlier revision does not name its client.
	if request.Extra != nil && strings.HasPrefix(request.Extra.Header.Get("User-Agent"), codex+"/") {
		return ModelInCodex
	}
	return Model
}

// showBlob returns the result for a reply that is not text.
func (s *Shaper) showBlob(ctx context.Context, whole *Whole, v view, address *url.URL, r *reply.Reply) (*mcp.CallToolResult, error) {
	mediaType := catalog.BareMediaType(r.Header.Get("Content-Type"))
	// An image is often labelled as mere bytes, or by a name that no model knows, such as image/jpg.
	if detected := http.DetectContentType(r.Blob); mediaType == "" || isViewable(detected) {
		mediaType = detected
	}
	described := fmt.Sprintf("The reply is %d bytes of %s", len(r.Blob), mediaType)
	block := contentBlock(r.Blob, mediaType, address)
	if limit := s.blobLimit(whole, v.recipient, block); len(r.Blob) > limit {
		notIncluded := fmt.Sprintf("%s, over the limit of %d, and is not included.", described, limit)
		whole.notes = append(whole.notes, notIncluded, s.howToGet(whole, v.owner, r.Blob, mediaType))
		return s.show(ctx, whole, v)
	}

	_, isFile := block.(*mcp.EmbeddedResource)
	// A tool that has an output schema must give structured content, but Codex would then drop the block.
	isStructured := v.layout != nil && v.recipient != ModelInCodex
	if isFile && v.recipient != Program {
		whole.notes = append(whole.notes, described+", attached.", s.howToSave(whole))
	} else if isStructured {
		whole.notes = append(whole.notes, described+", attached.")
	}
	shown := &mcp.CallToolResult{}
	if isStructured {
		var err error
		if shown, err = s.show(ctx, whole, v); err != nil {
			return nil, err
		}
	} else if len(whole.notes) > 0 {
		shown.Content = []mcp.Content{&mcp.TextContent{Text: strings.Join(whole.notes, " ")}}
	}
	shown.Content = append(shown.Content, block)
	return shown, nil
}

// blobLimit returns the most bytes that block may hold. A host may show a file to its model as base64,
// which is of no use once it is cut, so a file has to fit the limit on results.
func (s *Shaper) blobLimit(whole *Whole, recipient Recipient, block mcp.Content) int {
	_, isImage := block.(*mcp.ImageContent)
	file, isFile := block.(*mcp.EmbeddedResource)
	switch {
	case isImage, recipient == Program:
		return MaxBlobBytes
	case recipient == Model && (!isFile || whole.changed):
		// The host plays a sound. It stores the file of a write, which cannot be fetched again.
		return MaxBlobBytes
	}
	room := s.MaxBytes - blobWrapping - len(strings.Join(whole.notes, " "))
	if isFile {
		room -= len(file.Resource.URI)
	}
	return min(base64.StdEncoding.DecodedLen(max(room, 0)), MaxBlobBytes)
}

// howToGet says how to get bytes that the result leaves out. Those of a write cannot be fetched again, so they are held.
func (s *Shaper) howToGet(whole *Whole, owner Owner, blob []byte, mediaType string) string {
	if !whole.changed {
		return s.howToSave(whole)
	}
	held := s.hold(owner, &Whole{data: BytesAsJSON(blob, mediaType), isBytes: true})
	if s.Saves {
		return fmt.Sprintf("%s To save it, pass held %q and %s with a file's name to %s.", doNotRepeat, held, tool.Save, s.MoreTool)
	}
	return fmt.Sprintf("%s It is held as %q, in base64. The operator can allow a folder for files with %s.",
		doNotRepeat, held, s.Naming.Text("--files"))
}

// BytesAsJSON returns bytes in the form of a file argument, which is how a script sees them.
func BytesAsJSON(blob []byte, mediaType string) string {
	return rawjson.Object{
		rawjson.TextMember("content_type", mediaType),
		rawjson.TextMember("base64", base64.StdEncoding.EncodeToString(blob)),
	}.String()
}

func (s *Shaper) howToSave(whole *Whole) string {
	save := tool.SaveArgument(whole.operation)
	switch {
	case whole.changed && s.Saves:
		return doNotRepeat + " To save the reply of a later call, pass " + save + " and a file's name."
	case whole.changed:
		return doNotRepeat + s.Naming.Text(" The reply of a later call can be saved once the operator allows a folder with --files.")
	case s.Saves:
		return "To save it, call again with " + save + " and a file's name."
	}
	return "It can be saved with " + save + s.Naming.Text(" once the operator allows a folder with --files.")
}

func contentBlock(blob []byte, mediaType string, address *url.URL) mcp.Content {
	if isViewable(mediaType) {
		return &mcp.ImageContent{Data: blob, MIMEType: mediaType}
	}
	if strings.HasPrefix(mediaType, "audio/") {
		return &mcp.AudioContent{Data: blob, MIMEType: mediaType}
	}
	uri := address.Scheme + "://" + address.Host + address.EscapedPath()
	return &mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: uri, MIMEType: mediaType, Blob: blob}}
}

// isViewable reports whether models take an image of this type. Another, such as TIFF, is treated as any file.
func isViewable(mediaType string) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, mediaType)
}
