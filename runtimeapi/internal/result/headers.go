package result

import (
	"net/http"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/paging"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
)

// headers returns, as a JSON object or "", the reply's headers that a caller may act on.
func headers(op *catalog.Operation, r *reply.Reply) string {
	var shown rawjson.Object
	hasNoBody := r.Data == "" && r.Blob == nil
	for name, values := range r.Header {
		unfollowedLink := name == "Link" && r.Next == "" && paging.NextLink(values) != ""
		documented := slices.Contains(op.Headers, name)
		isTheAnswer := hasNoBody && describesBody(op.Method, name)
		wanted := unfollowedLink || documented || isTheAnswer
		if wanted || actionable(name, values[0]) {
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
	switch name {
	case "Content-Type", "Content-Length", "Last-Modified":
		return method == http.MethodHead
	case "Allow":
		return method == http.MethodOptions
	}
	return false
}
