//go:build e2e

package client

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Post makes each call as one HTTP request. It is for large arguments, which the official Go client
// decodes whole to find the tool's name, in fifty times their size.
type Post struct {
	URL      string
	Revision string // of MCP
}

// CallTool returns a tool's result. Any other reply is an error that has its status and text.
func (p Post) CallTool(ctx context.Context, params *mcp.CallToolParams) (*mcp.CallToolResult, error) {
	body, err := p.message(params)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{
		"Content-Type":         {"application/json"},
		"Accept":               {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {p.Revision},
		"Mcp-Method":           {"tools/call"},
		"Mcp-Name":             {params.Name},
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	var reply struct{ Result *mcp.CallToolResult }
	if json.Unmarshal(text, &reply) != nil || reply.Result == nil {
		return nil, fmt.Errorf("status %d: %s", response.StatusCode, text)
	}
	return reply.Result, nil
}

// message returns a call as JSON. Arguments that are JSON already go in as they are, as encoding/json is slow to check them.
func (p Post) message(params *mcp.CallToolParams) (message []byte, err error) {
	arguments, isJSON := params.Arguments.(json.RawMessage)
	if !isJSON {
		if arguments, err = json.Marshal(params.Arguments); err != nil {
			return nil, err
		}
	}
	meta := ""
	if p.Revision >= "2026-07-28" {
		meta = fmt.Sprintf(`"_meta":{%q:%q,%q:{}},`, mcp.MetaKeyProtocolVersion, p.Revision, mcp.MetaKeyClientCapabilities)
	}
	const layout = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{%s"arguments":%s,"name":%q}}`
	return fmt.Appendf(nil, layout, meta, []byte(arguments), params.Name), nil
}
