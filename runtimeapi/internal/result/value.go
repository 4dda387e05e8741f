package result

import (
	"context"
	"encoding/base64"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
)

// Value is what a script returns, which is cut and held as a reply is.
type Value struct {
	// Data is compact JSON, or "".
	Data string
	// Members are the result's others. They are shown whole, and should take less than a quarter of the limit.
	Members rawjson.Object
	Notes   []string
	// Changed says that making the value changed something, so that it must not be made again.
	Changed bool
}

// Value returns the result for a script's value.
func (s *Shaper) Value(ctx context.Context, owner Owner, value Value) (*mcp.CallToolResult, error) {
	whole := &Whole{data: rawjson.QuoteLargeIntegers(value.Data), members: value.Members, notes: value.Notes, changed: value.Changed}
	return s.show(ctx, whole, view{owner: owner})
}

// Hold holds JSON without showing it, and returns the value of held that reads it from its start.
func (s *Shaper) Hold(owner Owner, data string) string {
	return s.hold(owner, &Whole{data: rawjson.QuoteLargeIntegers(data)})
}

func (s *Shaper) hold(owner Owner, whole *Whole) string {
	return position{handle: s.Held.Put(owner.Identity(), whole, whole.size())}.String()
}

// HeldData returns all the data of a held reply, and the notes that go with it.
func (s *Shaper) HeldData(owner Owner, held string) (data string, notes []string, err error) {
	whole, _, err := s.find(owner, held)
	if err != nil {
		return "", nil, err
	}
	if whole.nextPage != "" {
		return whole.data, []string{"held() gives one page, and " + whole.operation.Name + " had more. Use pages() for all."}, nil
	}
	return whole.data, whole.notes, nil
}

// Saved returns the result for a reply whose Data describes the file that it was saved to.
func (s *Shaper) Saved(ctx context.Context, call Call, r *reply.Reply) (*mcp.CallToolResult, error) {
	whole := newWhole(call, r)
	whole.members = append(rawjson.Object{{Key: "saved", Value: r.Data}}, whole.members...)
	whole.data = ""
	return s.show(ctx, whole, view{owner: call.Owner})
}

// HeldContent returns a held reply as a file's content, and its media type.
func (s *Shaper) HeldContent(owner Owner, held string) (content, mediaType string, err error) {
	whole, _, err := s.find(owner, held)
	if err != nil {
		return "", "", err
	}
	data := gjson.Parse(whole.data)
	switch {
	case whole.isBytes:
		blob, err := base64.StdEncoding.DecodeString(data.Get("base64").Str)
		return string(blob), data.Get("content_type").Str, err
	case data.Type == gjson.String:
		return data.Str, "text/plain", nil
	}
	return whole.data, "application/json", nil
}
