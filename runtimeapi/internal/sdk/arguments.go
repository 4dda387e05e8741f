package sdk

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// DecodingCost is the bytes of memory that the SDK may take for each byte of a message that it decodes into maps and
// slices. It does that to _meta, and over HTTP, from 2026-07-28 on, to a call's arguments in order to find the tool's name.
const DecodingCost = 64

// deepestMessage bounds the validator's recursion. A deeper message is left for the SDK to refuse.
const deepestMessage = 1000

type argumentsKey struct{}

// SetAsideArguments returns a tools/call with empty arguments, which the SDK can decode cheaply,
// and a context from which Tools gets the real ones. It returns any other message as it is.
func SetAsideArguments(ctx context.Context, message gjson.Result) (context.Context, []byte) {
	arguments := message.Get("params.arguments")
	_, depth := rawjson.Survey(arguments.Raw)
	isCall := message.Get("method").Str == "tools/call" && arguments.IsObject()
	if !isCall || depth > deepestMessage || !gjson.Valid(arguments.Raw) {
		return ctx, []byte(message.Raw)
	}
	start := arguments.Index - message.Index
	rest := slices.Concat([]byte(message.Raw[:start]), []byte("{}"), []byte(message.Raw[start+len(arguments.Raw):]))
	return context.WithValue(ctx, argumentsKey{}, json.RawMessage(arguments.Raw)), rest
}

// restoreArguments undoes SetAsideArguments.
func restoreArguments(ctx context.Context, request *mcp.CallToolRequest) {
	if arguments, found := ctx.Value(argumentsKey{}).(json.RawMessage); found {
		request.Params.Arguments = arguments
	}
}
