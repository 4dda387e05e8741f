package result

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// MoreArguments are those of the tool that reads on in a held reply.
type MoreArguments struct {
	Held string `json:"held"`
	// Skip, if given, takes the place of the point where the reply was cut.
	Skip json.RawMessage `json:"_skip"`
	// Fields, if given, takes the place of those of the call that got the reply.
	Fields []string `json:"_fields"`
	// Save, if given, names a new file for the whole reply. It is not listed; the result that calls for it names it.
	Save *string `json:"_save"`
}

// Tool returns the tool that More answers.
func (s *Shaper) Tool() tool.Own {
	return tool.Own{
		Name:        s.MoreTool,
		Title:       "Read more of a result",
		Description: "Read on in a result that was cut, from where it stopped. Pass its held value. The API is not called again.",
		Effect:      catalog.Read,
		Arguments: []catalog.Argument{
			{Name: "held", Required: true, Schema: `{"type":"string"}`},
			{Name: tool.Skip, Schema: tool.SkipSchema},
			{Name: tool.Fields, Schema: tool.FieldsSchema},
		},
	}
}

// More returns a further part of a held reply.
func (s *Shaper) More(ctx context.Context, owner Owner, arguments MoreArguments) (*mcp.CallToolResult, error) {
	whole, from, err := s.find(owner, arguments.Held)
	if err != nil {
		return nil, err
	}
	v := view{owner: owner, isHeld: true, throughMore: true, from: from, fields: whole.fields}
	if arguments.Fields != nil {
		v.fields = fieldChoice{name: tool.Fields, paths: arguments.Fields, given: true}
	}
	if arguments.Skip != nil {
		if v.from, err = parseSkip(string(arguments.Skip)); err != nil {
			return nil, err
		}
		v.from.handle = from.handle
	}
	return s.show(ctx, whole, v)
}

func (s *Shaper) find(owner Owner, token string) (*Whole, position, error) {
	from, _ := parsePosition(token) // a malformed one has no handle, and so is not found
	whole, found := s.Held.Get(owner.Identity(), from.handle)
	if !found {
		return nil, from, errors.New(
			"that reply is not held, or no longer. A read can be made again. Do not repeat a write: read what it changed")
	}
	return whole, from, nil
}
