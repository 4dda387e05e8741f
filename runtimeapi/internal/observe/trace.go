package observe

import (
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// PassTrace copies W3C trace context to the API's request, from the call's _meta or else its HTTP headers.
func PassTrace(to http.Header, meta mcp.Meta, from http.Header) {
	parent, _ := meta["traceparent"].(string)
	state, _ := meta["tracestate"].(string)
	if parent == "" {
		parent, state = from.Get("Traceparent"), strings.Join(from.Values("Tracestate"), ",")
	}
	if !validParent(parent) {
		return
	}
	to.Set("Traceparent", parent)
	const longestState = 512
	if state != "" && len(state) <= longestState && !strings.ContainsFunc(state, func(r rune) bool { return r < ' ' || r > '~' }) {
		to.Set("Tracestate", state)
	}
}

func validParent(parent string) bool {
	return parent != "" && slices.EqualFunc(strings.Split(parent, "-"), []int{2, 32, 16, 2}, func(field string, length int) bool {
		return len(field) == length && strings.Trim(field, "0123456789abcdef") == "" && (length == 2 || strings.Trim(field, "0") != "")
	})
}
