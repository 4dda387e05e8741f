package result_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestARefusalSaysWhatTheReplySays(t *testing.T) {
	const lacksScope = `WWW-Authenticate: Bearer realm="a, b", error="insufficient_scope"`
	for _, c := range []struct {
		status              int
		headers, body, want string
	}{
		{403, "X-RateLimit-Remaining: 0", "", "rate limit is spent. Try again later"},
		{403, "X-RateLimit-Remaining: 0\nX-RateLimit-Reset: 4102444800", "", "s, at 2100-01-01T00:00:00Z"},
		{429, "X-Rate-Limit-Remaining: 0\nX-Rate-Limit-Reset: 4102444800000", "", "s, at 2100-01-01T00:00:00Z"},
		{429, "RateLimit-Remaining: 0.0\nRateLimit-Reset: 90", "", "resets in 1m30s"},
		{429, "X-RateLimit-Remaining: 0\nX-RateLimit-Reset: 2100-01-01T00:00Z", "", "resets (2100-01-01T00:00Z)"},
		{429, `RateLimit: "minute";r=5;t=1, "day";r=0;t=7200`, "", "resets in 2h0m0s"},
		{403, "X-RateLimit-Remaining: 0\nRetry-After: 7", "", "rate limit is spent. Wait before you call again (Retry-After: 7)"},
		{403, "X-RateLimit-Remaining: 10", "", "lack a permission"},
		{404, "X-RateLimit-Remaining: 0", "", "Check the ids"},
		{403, lacksScope + `, scope="repo:write admin"`, "", `lacks the scope "repo:write admin" (insufficient_scope). The same call`},
		{401, lacksScope, "", "lacks a scope"},
		{403, "Content-Type: application/json", `{"error":"insufficient_scope","scope":"api"}`, `lacks the scope "api"`},
		{401, `WWW-Authenticate: Bearer error="invalid_token", scope="api"`, "", "T_MCP_TOKEN"},
	} {
		rig := start(t, h.Operation("POST /x", "summary: Add"), func(w http.ResponseWriter, _ *http.Request) {
			for line := range strings.SplitSeq(c.headers, "\n") {
				name, value, _ := strings.Cut(line, ": ")
				w.Header().Set(name, value)
			}
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		})
		rig.Fail(t, "t_op", "{}", c.want)
	}
}
