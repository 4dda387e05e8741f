package sdk

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestAListIsOneLineOfJSON(t *testing.T) {
	for _, test := range []struct{ name, schema, params, want string }{
		{"a schema of many lines", "{\r\n  \"type\": \"object\"\n}", `{}`, `"inputSchema":{"type":"object"}`},
		{"a schema that is not JSON", `{"type":`, `{}`, "the definition of the tool own is not JSON"},
		{"a cursor", `{}`, `{"cursor":"2"}`, "invalid cursor"},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				generated := &mcp.Tool{Name: "generated", InputSchema: json.RawMessage(`{}`)}
				own := &mcp.Tool{Name: "own", InputSchema: json.RawMessage(test.schema)}
				c := initialized(t, serverOf(nil, generated, own), unbatchedRevision)
				c.send(`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":` + test.params + `}`)
				c.expect(test.want)
			})
		})
	}
}

func TestAResultIsOneLineOfJSONWithAllThatItHolds(t *testing.T) {
	changed := func(change func(*mcp.CallToolResult)) *mcp.CallToolResult {
		result := rawResult(`{"a":1}`)
		change(result)
		return result
	}
	other := &mcp.TextContent{Text: "other"}
	annotated := &mcp.TextContent{Text: `{"a":1}`, Annotations: &mcp.Annotations{Priority: 1}}
	for _, test := range []struct {
		name   string
		result *mcp.CallToolResult
		want   string
	}{
		{"raw", rawResult(`{"a":1}`), `"result":{"content":[{"type":"text","text":"{\"a\":1}"}],"structuredContent":{"a":1}}`},
		{"raw of many lines", rawResult("{\n\"a\":1}"), `"structuredContent":{"a":1}`},
		{"the user's of many lines", &mcp.CallToolResult{StructuredContent: json.RawMessage("{\n\"a\":1}")}, `"structuredContent":{"a":1}`},
		{"the user's that is not JSON", &mcp.CallToolResult{StructuredContent: json.RawMessage(`{"a":`)}, `"id":1,"error"`},
		{"none", nil, `"content":[]`},
		{"made an error", changed(func(r *mcp.CallToolResult) { r.IsError = true }), `"isError":true`},
		{"with meta", changed(func(r *mcp.CallToolResult) { r.Meta = mcp.Meta{"b": 2} }), `"b":2`},
		{"with other text", changed(func(r *mcp.CallToolResult) { r.Content[0] = other }), "other"},
		{"with more text", changed(func(r *mcp.CallToolResult) { r.Content = append(r.Content, other) }), "other"},
		{"with annotations", changed(func(r *mcp.CallToolResult) { r.Content[0] = annotated }), "priority"},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				call := func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) { return test.result, nil }
				c := initialized(t, serverOf(call), unbatchedRevision)
				c.send(callOf(1, "any"))
				c.expect(test.want)
			})
		})
	}
}

func TestToolsNeedNoRawResultWriter(t *testing.T) {
	serverSide, clientSide := mcp.NewInMemoryTransports()
	if _, err := newTestServer().Connect(t.Context(), serverSide, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "c"}, nil).Connect(t.Context(), clientSide, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	if list, err := session.ListTools(t.Context(), nil); err != nil || len(list.Tools) != 1 {
		t.Errorf("listing gave %v, %v", list, err)
	}
	if result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "quick"}); err != nil || result.IsError {
		t.Errorf("calling gave %v, %v", result, err)
	}
}

// A later SDK might write a message in pieces, or space it differently.
func TestAPlaceholderThatIsNotRecognizedIsAValidError(t *testing.T) {
	var out strings.Builder
	_, writer := NewRawResultWriter(t.Context(), &out, new(Buffers))
	placeholder := writer.placeholderFor(batchedRevision, func(out []byte) []byte { return append(out, `"a":1`...) })
	compact, _ := json.Marshal(placeholder)
	indented, _ := json.MarshalIndent(placeholder, "", " ")
	ways := [][][]byte{{indented}}
	for cut := 2; cut < len(compact)-1; cut++ {
		ways = append(ways, [][]byte{compact[:cut], compact[cut:]})
	}
	for _, pieces := range ways {
		out.Reset()
		for _, piece := range pieces {
			_, _ = writer.Write(piece)
		}
		var result mcp.CallToolResult
		if err := json.Unmarshal([]byte(out.String()), &result); err != nil || !result.IsError || len(result.Content) != 1 {
			t.Fatalf("%q was written as %s", pieces, &out)
		}
	}
}

func TestADiscardedResultIsFreed(t *testing.T) {
	_, writer := NewRawResultWriter(t.Context(), nil, new(Buffers))
	message, _ := json.Marshal(writer.placeholderFor(batchedRevision, func(out []byte) []byte { return out }))
	writer.discard(message)
	if len(writer.results) != 0 {
		t.Error("the result is still kept")
	}
}
