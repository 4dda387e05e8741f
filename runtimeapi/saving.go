package runtimeapi

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/result"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/save"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

var errNotSaved = errors.New("the reply was not saved")

// originalBody is a reply's body as the API sent it, with the Data that it was decoded to.
// Decoding loses what a file must keep, such as its white space and its charset.
type originalBody struct {
	body, data string
}

// saves reports whether the call has asked for its reply to go to a file.
func (c *checkedCall) saves() bool { return c.values.Get(tool.SaveArgument(c.op.Operation)) != "" }

// performAndSave is perform for a call that saves. The reply's Data is then the file's path, size and type.
// If only the saving fails, the Error has the reply.
func (s *Server) performAndSave(ctx context.Context, in *invocation, call *checkedCall) (*Reply, error) {
	name := tool.SaveArgument(call.op.Operation)
	file, err := save.Create(s.files, gjson.Parse(call.values.Get(name)).Str)
	if err != nil {
		return nil, notSent(fmt.Errorf("%s: %w", name, err))
	}
	defer file.Close()
	call.original = &originalBody{}
	answer, err := s.perform(ctx, in, call)
	if err != nil {
		return nil, err
	}

	saved := ""
	if answer.Incomplete {
		err = errors.New("it is not whole. " + strings.Join(answer.Notes, " "))
	} else {
		saved, err = file.Write(contentOf(answer, call.original), catalog.BareMediaType(answer.Header.Get("Content-Type")))
	}
	if err != nil {
		cause := fmt.Errorf("the API answered %d, but %w: %w", answer.Status, errNotSaved, err)
		return nil, &Error{Delivery: Answered, Reply: answer, Err: cause}
	}
	answer.Data = saved
	answer.Blob = nil
	return answer, nil
}

// contentOf returns the bytes to save: the API's own, unless the reply is masked or redacted, or middleware has changed it.
func contentOf(answer *Reply, original *originalBody) string {
	switch {
	case answer.Blob != nil:
		return string(answer.Blob)
	case answer.Data == original.data && !strings.Contains(answer.Data, secret.Mask):
		return original.body
	}
	return rawjson.Text(gjson.Parse(answer.Data))
}

// saveHeld writes a held reply to a new file.
func (s *Server) saveHeld(in *invocation, held, name string) (*mcp.CallToolResult, error) {
	content, mediaType, err := s.shaper.HeldContent(&in.caller, held)
	if err != nil {
		return nil, err
	}
	file, err := save.Create(s.files, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	saved, err := file.Write(content, mediaType)
	if err != nil {
		return nil, err
	}
	return result.Structured(rawjson.Object{{Key: "saved", Value: saved}}.String()), nil
}
