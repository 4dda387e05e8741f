package observe

import (
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// PassTrace copies W3C trace context to the API's request, from the call's _meta or else its HTTP headers.
// It leaves out what is not well formed.
func PassTrace(to http.Header, meta mcp.Meta, from http.Header) {
	parent, _ := meta["traceparent"].(string)
	state, _ := meta["tracestate"].(string)
	if parent == "" {
		parent = from.Get("Traceparent")
		state = strings.Join(from.Values("Tracestate"), ",")
	}
	if !validParent(parent) {
		return
	}
	to.Set("Traceparent", parent)
	const longestState = 512
	isPrintable := !strings.ContainsFunc(state, func(r rune) bool { return r < ' ' || r > '~' })
	if state != "" && len(state) <= longestState && isPrintable {
		to.Set("Tracestate", state)
	}
}

// validParent reports whether parent is a version, a trace id, a parent id and flags, in lower-case hexadecimal.
func validParent(parent string) bool {
	if parent == "" {
		return false
	}
	return slices.EqualFunc(strings.Split(parent, "-"), []int{2, 32, 16, 2}, func(field string, length int) bool {
		isHex := strings.Trim(field, "0123456789abcdef") == ""
		isZeroID := length > 2 && strings.Trim(field, "0") == ""
		return len(field) == length && isHex && !isZeroID
	})
}
