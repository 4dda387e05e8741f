package tests

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

const jsonType = "application/json"

func TestReplies(t *testing.T) {
	for _, c := range []struct{ name, mediaType, reply, call, want string }{
		{"a byte order mark", jsonType, "\ufeff{\"a\":1}", `{}`, `"data":{"a":1}}`},
		{"UTF-16", jsonType, "\xff\xfe[\x001\x00]\x00", `{}`, `"data":[1]}`},
		{"Shift JIS", "text/plain; charset=Shift_JIS", "\x82\xa0", `{}`, `"data":"あ"}`},
		{"bytes outside the charset", "text/plain", "a\xe9", `{}`, "\"data\":\"a\ufffd\",\"note\":\"Bytes that are not text"},
		{"half an emoji", jsonType, `["\ud83d","\uD83D\uDE00\uDE00","\\ud83d"]`, `{}`, `"data":["\ufffd","\uD83D\uDE00\ufffd","\\ud83d"]}`},
		{"JSON labelled as text is text", "text/plain", `{"a":1}`, `{}`, `"data":"{\"a\":1}"}`},
		{"text of an unknown type", "application/vnd.diff", "+a", `{}`, `"data":"+a"}`},
		{"JSON too deep for a client", jsonType, strings.Repeat("[", 900) + strings.Repeat("]", 900), `{}`, `"data":"[[[`},
		{"JSON Lines", "application/x-ndjson", "{\"a\": 1}\r\n\n2\nbroken", `{}`, `"data":[{"a":1},2,"broken"]}`},
		{"events", "text/event-stream", ": hi\n\nevent: e\nid: 1\ndata: {\"a\":\ndata: 1}\n\ndata: [DONE]\n\n", `{}`, `"data":[{"event":"e","id":"1","data":{"a":1}},{"data":"[DONE]"}]}`},
		{"a field with a dot", jsonType, `{"@odata.count":1,"b":2}`, `{"_fields":["@odata.count"]}`, `"data":{"@odata.count":1}}`},
		{"a field from the envelope", jsonType, `[{"a":1,"b":2}]`, `{"_fields":["data.a"]}`, `"data":[{"a":1}]}`},
		{"a field of one item", jsonType, `{"l":[{"a":1},{"a":2,"b":3}]}`, `{"_fields":["l[1].a"]}`, `"data":{"l":[{"a":2}]}}`},
		{"a field of an empty list", jsonType, `{"l":[],"b":2}`, `{"_fields":["l.a"]}`, `"data":{"l":[]}}`},
		{"one field of two", jsonType, `{"a":1,"b":2}`, `{"_fields":["a","c"]}`, `"data":{"a":1},"note":"Nothing matches _fields c."}`},
		{"a skip past the end", jsonType, `[1,2]`, `{"_skip":5}`, `"data":[],"note":"There are only 2 items."}`},
		{"a skip in short text", "text/plain", "héllo", `{"_skip":2}`, `"data":"llo"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			rig := h.Start(t, h.Setup{Document: h.Operation("GET /x", ""), API: h.Reply(c.mediaType, c.reply)})
			h.Contains(t, rig.Succeed(t, "t_op", c.call).Text, `{"status":200,`+c.want)
		})
	}
}

func TestNext(t *testing.T) {
	for _, c := range []struct{ name, parameter, link, reply, want string }{
		{"a cursor", "cursor", "", `{"response_metadata":{"next_cursor":"c2"}}`, `{"q":"a","cursor":"c2"}`},
		{"an empty cursor", "cursor", "", `{"response_metadata":{"next_cursor":""}}`, ""},
		{"a cursor after the last page", "cursor", "", `{"next_cursor":"c2","has_more":false}`, ""},
		{"a page token", "pageToken", "", `{"nextPageToken":"t"}`, `{"q":"a","pageToken":"t"}`},
		{"the last id", "starting_after", "", `{"data":[{"id":"x"},{"id":"y"}],"has_more":true}`, `{"q":"a","starting_after":"y"}`},
		{"a URL in the body", "offset", "", `{"links":{"next":{"href":"/x?offset=20&q=a"}}}`, `{"q":"a","offset":"20"}`},
		{"a link with a comma", "page", `</x?page=1>; rel=first, </x?page=2&q=a,b>; title="x"; rel="next last"`, `[]`, `{"q":"a,b","page":"2"}`},
		{"a link that the tool cannot follow", "size", `<https://elsewhere.test/x?token=t&size=9>; rel="next"`, `[]`, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			const text = "in: query, schema: {type: string}"
			rig := h.Start(t, h.Setup{
				Document: h.Operation("GET /x", "parameters: [{name: q, "+text+"}, {name: "+c.parameter+", "+text+"}]"),
				API: func(w http.ResponseWriter, r *http.Request) {
					w.Header().Set("Link", c.link)
					h.Reply(jsonType, c.reply)(w, r)
				},
			})
			answer := rig.Succeed(t, "t_op", `{"q":"a"}`)
			if got := answer.Get("next").Raw; got != c.want {
				t.Errorf("next is %s, want %s", got, c.want)
			}
			if shown := answer.Get("headers.link").Exists(); shown != (c.link != "" && c.want == "") {
				t.Errorf("the Link header is shown: %t", shown)
			}
		})
	}
}

func TestCutResults(t *testing.T) {
	long := `"` + strings.Repeat("x", 5000) + `"`
	t.Run("a write is not to be repeated", func(t *testing.T) {
		rig := h.Start(t, h.Setup{
			Document: h.Operation("POST /x", ""),
			API:      h.Reply(jsonType, `{"id":7,"log":`+long+`}`),
			Options:  runtimeapi.Options{MaxResult: 1000},
		})
		h.Contains(t, rig.Succeed(t, "t_op", `{"_fields":["id","typo"]}`).Text, `"id":7`, "typo", "do not repeat", "of 5000", "!_skip")
	})
	t.Run("an oversized item can be read whole", func(t *testing.T) {
		rig := h.Start(t, h.Setup{
			Document: h.Operation("GET /x", ""),
			API:      h.Reply(jsonType, `[{"id":1,"log":`+long+`},{"id":2}]`),
			Options:  runtimeapi.Options{MaxResult: 1000},
		})
		h.Contains(t, rig.Succeed(t, "t_op", `{}`).Text, `"id":1`, "Also cut short: 0.log", `"next":{"_skip":"`)
		read := 0
		for call := `{"_fields":["0.log"]}`; call != ""; {
			answer := rig.Succeed(t, "t_op", call)
			read, call = read+len(answer.Get("data.0.log").Str), answer.Get("next").Raw
		}
		if read != 5000 {
			t.Errorf("read %d characters, want 5000", read)
		}
	})
	t.Run("a blob over the limit is described", func(t *testing.T) {
		rig := h.Start(t, h.Setup{Document: h.Operation("GET /x", ""), API: h.Reply("image/png", strings.Repeat("\x89", 5_000_001))})
		answer := rig.Succeed(t, "t_op", `{}`)
		if len(answer.Content) != 1 ||
			!strings.Contains(answer.Text, "5000001 bytes of image/png") {
			t.Errorf("got %d blocks and %s", len(answer.Content), answer.Text)
		}
	})
}

func endless(mediaType, chunk string, pause time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		for r.Context().Err() == nil {
			fmt.Fprint(w, chunk)
			_ = http.NewResponseController(w).Flush()
			time.Sleep(pause)
		}
	}
}

func TestUnboundedReplies(t *testing.T) {
	var bomb bytes.Buffer
	zipper := gzip.NewWriter(&bomb)
	_, _ = zipper.Write(bytes.Repeat([]byte("a"), 20<<20))
	h.Must(t, zipper.Close())
	small := runtimeapi.Options{MaxReply: 100_000}
	for name, c := range map[string]struct {
		api     http.HandlerFunc
		options runtimeapi.Options
		says    string
	}{
		"endless":       {endless(jsonType, strings.Repeat("[1],", 999), 0), small, "limit of 100000 bytes"},
		"a slow stream": {endless("text/event-stream", "data: 1\n\ndata: ", 10*time.Millisecond), runtimeapi.Options{Timeout: 300 * time.Millisecond}, "more was coming"},
		"a live stream": {endless("application/x-ndjson", strings.Repeat("[1]\n", 999), 10*time.Millisecond), runtimeapi.Options{}, "still running"},
		"gzip": {func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			h.Reply("text/plain", bomb.String())(w, r)
		}, small, "limit of 100000 bytes"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			overHTTP := h.Setup{Document: h.Operation("GET /x", ""), API: c.api, Options: c.options}
			inProcess := h.Setup{Document: overHTTP.Document, Options: c.options}
			inProcess.Options.APIHandler = c.api
			for _, setup := range []h.Setup{overHTTP, inProcess} {
				h.Contains(t, h.Start(t, setup).Succeed(t, "t_op", `{}`).Get("note").Str, c.says)
			}
		})
	}
}

func TestWritesAreSentOnce(t *testing.T) {
	for _, route := range []string{"GET /auth.revoke", "DELETE /x", "POST /x"} {
		t.Run(route, func(t *testing.T) {
			var calls atomic.Int32
			rig := h.Start(t, h.Setup{
				Document: h.Operation(route, "parameters: [{name: Idempotency-Key, in: header, schema: {type: string}}]"),
				API: func(http.ResponseWriter, *http.Request) {
					if calls.Add(1) == 2 {
						panic(http.ErrAbortHandler)
					}
				},
			})
			rig.Succeed(t, "t_op", `{"Idempotency-Key":"k"}`)
			if r := rig.API.Last(t); r.Header.Get("Idempotency-Key") != "k" || r.TransferEncoding != nil {
				t.Errorf("sent %v, encoded as %v", r.Header, r.TransferEncoding)
			}
			rig.Fail(t, "t_op", `{"Idempotency-Key":"k"}`, "unknown")
			if calls.Load() != 2 {
				t.Errorf("the API got %d requests, want 2", calls.Load())
			}
		})
	}
}

func TestRetries(t *testing.T) {
	for name, c := range map[string]struct {
		api   http.HandlerFunc
		tries int
		says  string
	}{
		"three tries": {func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }, 3, "502"},
		"half a body": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "9")
			fmt.Fprint(w, "[1")
		}, 3, "tried again"},
		"a wait past the timeout": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		}, 1, "3600"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rig := h.Start(t, h.Setup{Document: h.Operation("GET /x", ""), API: c.api})
			rig.Fail(t, "t_op", `{}`, c.says)
			if len(rig.API.Requests()) != c.tries {
				t.Errorf("%d tries, want %d", len(rig.API.Requests()), c.tries)
			}
		})
	}
}

func TestRedirects(t *testing.T) {
	to := func(status int, target string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/x" {
				http.Redirect(w, r, target, status)
			}
		}
	}
	write := h.Operation("POST /x", body(jsonType, "{properties: {a: {}}}"))
	for status, want := range map[int]string{http.StatusTemporaryRedirect: `POST {"a":1}`, http.StatusSeeOther: "GET "} {
		rig := h.Start(t, h.Setup{Document: write, API: to(status, "/y")})
		rig.Succeed(t, "t_op", `{"a":1}`)
		if r := rig.API.Last(t); r.URL.Path != "/y" || r.Method+" "+r.Content != want {
			t.Errorf("after %d came %s %s %s", status, r.Method, r.URL, r.Content)
		}
	}

	other := h.NewAPI(t, nil)
	options := runtimeapi.Options{RedirectHosts: []string{other.Listener.Addr().String()}, Headers: http.Header{"X-Tenant": {"acme"}}}
	h.Start(t,
		h.Setup{Document: write, API: to(http.StatusTemporaryRedirect, other.URL), Options: options}).Fail(t, "t_op", `{"a":1}`, "307")
	rig := h.Start(t, h.Setup{
		Document: h.Operation("GET /x", ""),
		API:      to(http.StatusFound, other.URL),
		Options:  options,
		Env:      map[string]string{"T_MCP_TOKEN": secret},
	})
	rig.Succeed(t, "t_op", `{}`)
	if got := other.Requests(); len(got) != 1 || got[0].Header.Get("Authorization")+got[0].Header.Get("X-Tenant") != "" {
		t.Errorf("the other host got %d requests, the last with %v", len(got), other.Last(t).Header)
	}
}

func TestCancellationAndProgress(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancelled := make(chan struct{})
	rig := h.Start(t, h.Setup{
		Document: h.Operation("GET /x", ""),
		API: func(_ http.ResponseWriter, r *http.Request) {
			<-r.Context().Done()
			close(cancelled)
		},
		Options: runtimeapi.Options{Timeout: time.Hour},
		Client:  mcp.ClientOptions{ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { cancel() }},
	})
	parameters := &mcp.CallToolParams{Name: "t_op"}
	parameters.SetProgressToken("p")
	if _, err := rig.CallTool(ctx, parameters); err == nil {
		t.Error("a cancelled call succeeded")
	}
	<-cancelled
}
