package tests

import (
	"net/http"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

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
			read += len(answer.Get("data.0.log").Str)
			call = answer.Get("next").Raw
		}
		if read != 5000 {
			t.Errorf("read %d characters, want 5000", read)
		}
	})
	t.Run("a blob over the limit is described", func(t *testing.T) {
		rig := h.Start(t, h.Setup{Document: h.Operation("GET /x", ""), API: h.Reply("image/png", strings.Repeat("\x89", 5_000_001))})
		answer := rig.Succeed(t, "t_op", `{}`)
		if len(answer.Content) != 1 || !strings.Contains(answer.Text, "5000001 bytes of image/png") {
			t.Errorf("got %d blocks and %s", len(answer.Content), answer.Text)
		}
	})
}
