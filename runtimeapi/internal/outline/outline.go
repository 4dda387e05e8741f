// Package outline finds the id of a JSON-RPC message that cannot be decoded, such as one that is too large to keep.
package outline

import (
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

const (
	longestString  = 1 << 10
	longestOutline = 64 << 10
)

// Outline keeps the top level of the JSON that is written to it, in bounded memory. Objects and arrays within
// are kept empty, and so are strings over 1 KB. The zero value is ready to use.
type Outline struct {
	text        []byte
	depth       int
	inString    bool
	escaped     bool
	stringStart int // where in text the content of the current string begins
	stringBytes int
}

// Write takes the next piece of the message. It never fails.
func (o *Outline) Write(piece []byte) (int, error) {
	for _, b := range piece {
		if o.inString {
			o.takeFromString(b)
		} else {
			o.take(b)
		}
	}
	return len(piece), nil
}

func (o *Outline) take(b byte) {
	switch b {
	case ' ', '\t', '\r', '\n':
	case '{', '[':
		o.keep(b)
		o.depth++
	case '}', ']':
		o.depth--
		o.keep(b)
	case '"':
		o.keep(b)
		o.inString = true
		o.stringStart = len(o.text)
		o.stringBytes = 0
	default:
		o.keep(b)
	}
}

func (o *Outline) takeFromString(b byte) {
	o.inString = o.escaped || b != '"'
	o.escaped = !o.escaped && b == '\\'
	if o.inString {
		o.stringBytes++
	}
	if o.inString && o.stringBytes > longestString {
		o.text = o.text[:o.stringStart]
	} else {
		o.keep(b)
	}
}

func (o *Outline) keep(b byte) {
	if o.depth <= 1 && len(o.text) < longestOutline {
		o.text = append(o.text, b)
	}
}

// ID returns the message's id as JSON, or "null" if what was written shows none.
func (o *Outline) ID() string {
	id := gjson.GetBytes(o.text, "id")
	// A number at the end of a message that was cut short may be only the start of the id.
	isWhole := id.Index+len(id.Raw) < len(o.text) && gjson.Valid(id.Raw)
	isID := id.Type == gjson.Number || id.Str != ""
	if !isWhole || !isID {
		return "null"
	}
	return id.Raw
}

// IsResponse reports whether the message answers a request, so that its id is of the other side's choosing.
func (o *Outline) IsResponse() bool {
	has := func(key string) bool { return gjson.GetBytes(o.text, key).Exists() }
	return !has("method") && (has("result") || has("error"))
}

// Refusal returns a JSON-RPC error response to the message, as one line.
func (o *Outline) Refusal(code int, reason string) []byte {
	id := o.ID()
	if o.IsResponse() {
		id = "null"
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`+"\n", id, code, rawjson.Quote(reason))
}

// Of returns the outline of a message, or of its start.
func Of(message []byte) *Outline {
	o := &Outline{}
	_, _ = o.Write(message) // it never fails
	return o
}
