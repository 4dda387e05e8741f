// Package rpc is the smallest MCP client that can list and call tools. The SDK's
// client decodes each result in full, and would cost more than the servers that it times.
package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// revision is the newest one that every peer speaks.
const revision = "2025-06-18"

// Transport carries messages to one server.
type Transport interface {
	// Notify sends a message that has no answer.
	Notify(ctx context.Context, message string) error
	// Ask sends a request and returns its answer.
	Ask(ctx context.Context, message string) (string, error)
}

// Client makes one request at a time.
type Client struct {
	transport Transport
	lastID    int64
}

// Connect opens a session.
func Connect(ctx context.Context, transport Transport) (*Client, error) {
	c := &Client{transport: transport}
	_, err := c.request(ctx, "initialize",
		`{"protocolVersion":"`+revision+`","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	if err != nil {
		return nil, err
	}
	return c, transport.Notify(ctx, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
}

// ErrWrongID says that an answer is to some other request.
var ErrWrongID = errors.New("the answer has another request's id")

func (c *Client) request(ctx context.Context, method, params string) (gjson.Result, error) {
	c.lastID++
	answer, err := c.transport.Ask(ctx,
		`{"jsonrpc":"2.0","id":`+strconv.FormatInt(c.lastID, 10)+`,"method":"`+method+`","params":`+params+`}`)
	if err != nil {
		return gjson.Result{}, fmt.Errorf("%s: %w", method, err)
	}
	result := gjson.Get(answer, "result")
	switch {
	case !result.Exists():
		return result, fmt.Errorf("%s: no result in %.300s", method, answer)
	case gjson.Get(answer, "id").Int() != c.lastID:
		return result, ErrWrongID
	}
	return result, nil
}

// NextID returns the id that the next request will have.
func (c *Client) NextID() int64 { return c.lastID + 1 }

// Tools returns the tools on every page of the list, and the pages' size in bytes.
func (c *Client) Tools(ctx context.Context) (tools []gjson.Result, size int, err error) {
	params := "{}"
	for {
		page, err := c.request(ctx, "tools/list", params)
		if err != nil {
			return nil, 0, err
		}
		tools = append(tools, page.Get("tools").Array()...)
		size += len(page.Raw)
		cursor := page.Get("nextCursor")
		if cursor.Str == "" {
			return tools, size, nil
		}
		params = `{"cursor":` + cursor.Raw + `}`
	}
}

// Result is a tool's result, still encoded.
type Result struct{ JSON string }

// Failed reports whether the result is a tool error.
func (r Result) Failed() bool { return gjson.Get(r.JSON, "isError").Bool() }

// Text joins the result's text blocks.
func (r Result) Text() string {
	var text strings.Builder
	for _, block := range gjson.Get(r.JSON, "content.#.text").Array() {
		text.WriteString(block.Str)
	}
	return text.String()
}

// Call calls a tool.
func (c *Client) Call(ctx context.Context, tool string, arguments json.RawMessage) (Result, error) {
	result, err := c.request(ctx, "tools/call", `{"name":"`+tool+`","arguments":`+string(arguments)+`}`)
	return Result{result.Raw}, err
}
