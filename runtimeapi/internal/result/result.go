// Package result turns a whole reply into what a model reads: within its
// context, true to the output schema, and with nothing dropped in silence.
package result

import (
	"context"
	"fmt"
	"net/url"
	"unicode"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/held"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/paging"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/setting"
)

// MinBytes is the smallest limit on a result that leaves room for its note.
const MinBytes = 500

// Shaper makes the results of one server, and holds the replies that it has to cut. It is safe for concurrent use.
type Shaper struct {
	// MaxBytes limits a result's text.
	MaxBytes int
	Held     *held.Store[*Whole]
	// MoreTool is the name of the tool that calls More.
	MoreTool string
	// HasScripts says that a note may point to scripts.
	HasScripts bool
	// Saves says that a note may point to _save.
	Saves bool
	// Naming is how a note names a setting of the server.
	Naming setting.Naming
}

// Owner is the caller who alone may read a held reply.
type Owner interface{ Identity() string }

// Call is a model's call of an operation.
type Call struct {
	Operation *catalog.Operation
	Layout    *Layout
	// Values are the checked arguments, with _fields and _skip among them.
	Values rawjson.Object
	Owner  Owner
	// Recipient is who gets the result.
	Recipient Recipient
}

// mark returns the part of the call's _skip that chooses a page.
func (c Call) mark() string {
	return paging.SplitSkip(c.Values.Get(tool.SkipArgument(c.Operation))).Mark
}

// Continue answers a call whose _skip points into a held reply. It returns nil if the API has to be called.
func (s *Shaper) Continue(ctx context.Context, call Call) (*mcp.CallToolResult, error) {
	v, err := s.viewOf(call)
	if err != nil || v.from.handle == "" {
		return nil, err
	}
	whole, found := s.Held.Get(call.Owner.Identity(), v.from.handle)
	if found && whole.isReplyTo(call) {
		v.isHeld = true
		return s.show(ctx, whole, v)
	}
	if call.Operation.Effect != catalog.Read {
		return nil, fmt.Errorf(
			"the reply that %s continues is no longer held, or was for other arguments. Start again without it",
			v.skipName,
		)
	}
	return nil, nil
}

// Shape returns the result for a reply whose status is below 400. address is the URL that was called.
func (s *Shaper) Shape(ctx context.Context, call Call, address *url.URL, r *reply.Reply) (*mcp.CallToolResult, error) {
	v, err := s.viewOf(call)
	if err != nil {
		return nil, err
	}
	whole := newWhole(call, r)
	whole.fields = v.fields
	if r.Blob != nil {
		return s.showBlob(ctx, whole, v, address, r)
	}
	return s.show(ctx, whole, v)
}

// Structured returns a result that has a JSON object both as text and as structured content.
func Structured(object string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: object}}, StructuredContent: rawjson.Value(object)}
}

// Failure returns a tool error that says text.
func Failure(text string) *mcp.CallToolResult {
	first, size := utf8.DecodeRuneInString(text)
	text = string(unicode.ToUpper(first)) + text[size:]
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}
