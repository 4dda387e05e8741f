package observe

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func TestPassTrace(t *testing.T) {
	const (
		parent = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-00"
		other  = "00-11111111111111111111111111111111-2222222222222222-01"
	)
	from := http.Header{"Traceparent": {other}, "Tracestate": {"a=1", "b=2"}}
	for _, c := range []struct{ name, parent, state, want string }{
		{"_meta wins", parent, "c=3", parent + " c=3"},
		{"the headers", "", "c=3", other + " a=1,b=2"},
		{"a line break in the state", parent, "c=3\r\nX: 1", parent + " "},
		{"a long state", parent, strings.Repeat("a", 513), parent + " "},
		{"upper case", strings.ToUpper(parent), "c=3", " "},
		{"a short field", parent[1:], "", " "},
		{"an id of zeros", strings.Replace(other, "2222222222222222", "0000000000000000", 1), "", " "},
	} {
		to := http.Header{}
		PassTrace(to, mcp.Meta{"traceparent": c.parent, "tracestate": c.state}, from)
		if got := to.Get("Traceparent") + " " + to.Get("Tracestate"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestACallIsLoggedAndCounted(t *testing.T) {
	var log strings.Builder
	metrics := NewMetrics(func() int { return 3 })
	synctest.Test(t, func(t *testing.T) {
		record := &Record{Tool: "t_op", Effect: catalog.Read, Caller: "a\nb", Status: 404, Outcome: Failed, Began: time.Now()}
		time.Sleep(1500 * time.Microsecond)
		record.Log(t.Context(), slog.New(slog.NewJSONHandler(&log, nil)))
		metrics.Count(record)
		metrics.Count(record)
	})
	page := httptest.NewRecorder()
	metrics.ServeHTTP(page, nil)
	for _, want := range []string{
		`"tool":"t_op","effect":"read","caller":"a\nb","status":404,"outcome":"error","ms":1.5}`,
		`mcp_tool_calls_total{tool="t_op",effect="read",outcome="error",status="404"} 2`,
		`mcp_tool_call_duration_seconds_count{effect="read"} 2`,
		"mcp_tool_calls_in_flight 3",
	} {
		if !strings.Contains(log.String()+page.Body.String(), want) {
			t.Errorf("want %s in %s%s", want, &log, page.Body)
		}
	}
}
