package result

import (
	"net/http"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
)

// headers returns, as a JSON object or "", the reply's headers that a caller may act on.
// paged says that next already stands for the Link header.
func (c *Call) headers(r *reply.Reply, paged bool) string {
	var shown rawjson.Object
	for name, values := range r.Header {
		if actionable(name, values[0]) || name == "Link" && !paged && nextLink(values) != "" ||
			slices.Contains(c.Operation.Headers, name) ||
			r.Data == "" && r.Blob == nil && describesBody(c.Operation.Method, name) {
			shown = append(shown, rawjson.Member{Key: strings.ToLower(name), Value: rawjson.Quote(strings.Join(values, ", "))})
		}
	}
	if shown == nil {
		return ""
	}
	slices.SortFunc(shown, func(a, b rawjson.Member) int { return strings.Compare(a.Key, b.Key) })
	return shown.String()
}

func actionable(name, value string) bool {
	switch name {
	case "Location", "Content-Location", "Operation-Location", "Azure-Asyncoperation", "Etag", "Retry-After",
		"Content-Range", "Content-Disposition", "X-Total-Count", "X-Total", "X-Next-Page", "Deprecation", "Sunset":
		return value != ""
	case "X-Ratelimit-Remaining", "Ratelimit-Remaining":
		return len(value) == 1 // fewer than ten calls are left
	}
	return false
}

// describesBody reports whether a header is the very answer to a method that gets no body.
func describesBody(method, name string) bool {
	return method == http.MethodHead && (name == "Content-Type" || name == "Content-Length" || name == "Last-Modified") ||
		method == http.MethodOptions && name == "Allow"
}
