package result

import (
	"net/http"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/paging"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
)

// headers returns, as a JSON object or "", the reply's headers that a caller may act on.
func headers(op *catalog.Operation, r *reply.Reply) string {
	var shown rawjson.Object
	hasNoBody := r.Data == "" && r.Blob == nil
	for name, values := range r.Header {
		unfollowedLink := name == "Link" && r.Next == "" && paging.HasNextLink(values)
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
	switch method {
	case http.MethodHead:
		return !mayHoldCredential(name) && !concernsTransport(name)
	case http.MethodOptions:
		return name == "Allow"
	}
	return false
}

// mayHoldCredential reports whether a header may hold a credential that the API has just issued, which no mask knows.
func mayHoldCredential(name string) bool {
	return slices.ContainsFunc(wording.Words(name), func(word string) bool {
		switch word {
		case "cookie", "cookie2", "auth", "authorization", "authenticate", "authentication",
			"token", "jwt", "session", "secret", "password", "credential", "csrf", "xsrf":
			return true
		}
		return false
	})
}

// concernsTransport reports whether a header is for the connection or for a browser, and says nothing of the resource.
func concernsTransport(name string) bool {
	switch name {
	case "Connection", "Keep-Alive", "Transfer-Encoding", "Date", "Server", "Via", "Vary", "Alt-Svc", "Strict-Transport-Security",
		"Content-Security-Policy", "Referrer-Policy", "Permissions-Policy", "Report-To", "Nel",
		"X-Content-Type-Options", "X-Frame-Options", "X-Xss-Protection":
		return true
	}
	return strings.HasPrefix(name, "Access-Control-") || strings.HasPrefix(name, "Cross-Origin-")
}
