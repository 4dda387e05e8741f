package reply_test

import (
	"encoding/json"
	"net/http"
	"runtime"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/send"
)

const (
	jsonType  = "application/json"
	linesType = "application/x-ndjson"
	eventType = "text/event-stream"
)

func response(mediaType, body string) *send.Response {
	return &send.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {mediaType}}, Body: body}
}

func broken(mediaType, body string) *send.Response {
	r := response(mediaType, body)
	r.Incomplete = "It broke off."
	return r
}

func partial(mediaType, contentRange, body string) *send.Response {
	r := response(mediaType, body)
	r.Status = http.StatusPartialContent
	r.Header.Set("Content-Range", contentRange)
	return r
}

func secrets() secret.Set { return secret.New("open-sesame", "987654321") }

func TestDecode(t *testing.T) {
	textThenZero := strings.Repeat("a", 600) + "\x00"
	tooDeep := strings.Repeat("[", reply.MaxDepth+1) + strings.Repeat("]", reply.MaxDepth+1)
	for name, c := range map[string]struct {
		response   *send.Response
		expectJSON bool
		data, blob string // in which * is the mask
		note       string
		incomplete bool
	}{
		"no body":                    {response: response(jsonType, "")},
		"JSON":                       {response: response(jsonType, "\ufeff{ \"a\" : [1, \" \"] }"), data: `{"a":[1," "]}`},
		"a labelled scalar":          {response: response(jsonType, "7"), data: `7`},
		"an unlabelled scalar":       {response: response("", "7"), data: `"7"`},
		"unlabelled JSON":            {response: response("", "[7]"), data: `[7]`},
		"text":                       {response: response("text/plain", "[7"), data: `"[7"`},
		"JSON labelled as text":      {response: response("text/plain", "[7]"), expectJSON: true, data: `[7]`},
		"JSON labelled as bytes":     {response: response("application/octet-stream", "[7]"), expectJSON: true, data: `[7]`},
		"text labelled as bytes":     {response: response("application/octet-stream", "[7]\n"), data: `"[7]\n"`},
		"bytes":                      {response: response("application/octet-stream", "\x01\x02"), blob: "\x01\x02"},
		"bytes after text":           {response: response("application/octet-stream", textThenZero), blob: textThenZero},
		"JSON with a wrong charset":  {response: response(jsonType+"; charset=ISO-8859-1", `"é"`), data: `"é"`},
		"JSON that is Latin-1":       {response: response(jsonType+"; charset=ISO-8859-1", "\"\xe9\""), data: `"é"`},
		"JSON that is UTF-16":        {response: response(jsonType+"; charset=utf-16le", "7\x00"), data: `7`},
		"lines labelled as JSON":     {response: response(jsonType, "{}\r\n\n[1]\n"), data: `[{},[1]]`},
		"such lines that stop":       {response: response(jsonType, "{}\n{\"a"), data: `[{}]`, note: "middle", incomplete: true},
		"JSON and then text":         {response: response(jsonType, "{}\nError"), data: `"{}\nError"`},
		"a web page":                 {response: response("text/html", "<p>"), data: `"<p>"`},
		"a web page in JSON's place": {response: response("text/html", "<p>"), expectJSON: true, data: `"<p>"`, note: "login page"},
		"an image":                   {response: response("image/x-portable-bitmap", "P1"), blob: "P1"},
		"text of an odd type":        {response: response("application/x-odd", "hello"), data: `"hello"`},
		"bytes of an odd type":       {response: response("application/x-odd", "h\xffo"), blob: "h\xffo"},
		"half an emoji":              {response: response(jsonType, `"\ud83d"`), data: `"\ufffd"`},
		"too deep":                   {response: response(jsonType, tooDeep), data: `"` + tooDeep + `"`},
		"Latin-1":                    {response: response("text/plain; charset=iso-8859-1", "\xe9"), data: `"é"`},
		"not UTF-8":                  {response: response("text/plain", "\xe9"), data: "\"\ufffd\"", note: "charset"},

		"a secret":              {response: response(jsonType, `["open-sesame"]`), data: `["*"]`, note: "masked"},
		"a secret in bytes":     {response: response("image/png", "open-sesame"), blob: "*", note: "masked"},
		"a secret as a number":  {response: response(jsonType, `{"a": 987654321, "b": 2}`), data: `{"a":"*","b":2}`, note: "masked"},
		"a secret in a number":  {response: response(jsonType, `["\"987654321",-987654321.5]`), data: `["\"*","-*.5"]`, note: "masked"},
		"a secret alone":        {response: response(jsonType, `987654321`), data: `"*"`, note: "masked"},
		"a secret in a line":    {response: response(linesType, "[987654321]\n"), data: `[["*"]]`, note: "masked"},
		"a secret in no number": {response: response(jsonType, `[x987654321]`), data: `"[x*]"`, note: "masked"},
		"half a secret":         {response: broken(jsonType, `["open-ses`), data: `"[\""`, note: "broke off", incomplete: true},
		"half of one in bytes":  {response: broken("image/png", `.open-ses`), blob: ".", note: "broke off", incomplete: true},

		"JSON that stops":    {response: response(jsonType, ` [1,[tr`), data: `" [1,[tr"`, note: "middle of its JSON", incomplete: true},
		"masked and stopped": {response: response(jsonType, `[987654321`), data: `"[*"`, note: "middle of its JSON", incomplete: true},
		"JSON that is wrong": {response: response(jsonType, `[1,]`), data: `"[1,]"`},
		"a cut number":       {response: broken(jsonType, `12`), data: `"12"`, note: "broke off", incomplete: true},

		"lines":             {response: response(linesType, "{}\r\n\n\x1e1\nx"), data: `[{},1,"x"]`},
		"lines that stop":   {response: response(linesType, "{}\n{\"a"), data: `[{}]`, note: "middle of its JSON", incomplete: true},
		"lines that broke":  {response: broken(linesType, "1\n2"), data: `[1]`, note: "broke off", incomplete: true},
		"an event":          {response: response(eventType, ":\r\revent: e\nid: 1\ndata: [1,\ndata: 2]"), data: `[{"event":"e","id":"1","data":[1,2]}]`},
		"events that stop":  {response: response(eventType, "data: 1\n\ndata: {"), data: `[{"data":"1"}]`, note: "middle", incomplete: true},
		"a range of a file": {response: partial("image/png", "bytes 0-1/3", "ab"), blob: "ab", note: "bytes 0-1/3", incomplete: true},
		"the end of a file": {response: partial("image/png", "bytes 1-2/3", "bc"), blob: "bc", note: "only a part", incomplete: true},
		"of unknown length": {response: partial("image/png", "bytes 0-1/*", "ab"), blob: "ab", note: "only a part", incomplete: true},
		"of no named range": {response: partial(jsonType, "", "[1]"), data: "[1]", note: "only a part", incomplete: true},
		"all of a file":     {response: partial("image/png", "bytes 0-2/3", "abc"), blob: "abc", note: "is the whole"},
		"a range of JSON":   {response: partial(jsonType, "bytes 1-2/9", "12"), data: `"12"`, note: "only a part", incomplete: true},
		"a range of items":  {response: partial(jsonType, "items 0-0/2", "[1]"), data: "[1]", note: "only a part", incomplete: true},
		"all of the items":  {response: partial(jsonType, "0-0/1", "[1]"), data: "[1]", note: "is the whole"},
	} {
		t.Run(name, func(t *testing.T) {
			got := reply.Decode(c.response, c.expectJSON, secrets())
			if got.Data != strings.ReplaceAll(c.data, "*", secret.Mask) ||
				string(got.Blob) != strings.ReplaceAll(c.blob, "*", secret.Mask) {
				t.Errorf("got the data %s and the blob %q", got.Data, got.Blob)
			}
			notes := strings.Join(got.Notes, " ")
			if !strings.Contains(notes, c.note) || (notes == "") != (c.note == "") || got.Incomplete != c.incomplete {
				t.Errorf("got the notes %q, and Incomplete %t", notes, got.Incomplete)
			}
		})
	}
}

func TestHeadersAreMasked(t *testing.T) {
	for name, notes := range map[string]int{"Location": 1, "Set-Cookie": 0} {
		got := reply.Decode(&send.Response{Header: http.Header{name: {"a=open-sesame"}}}, false, secrets())
		if got.Header.Get(name) != "a="+secret.Mask || len(got.Notes) != notes {
			t.Errorf("got %v", got)
		}
	}
}

func TestALongTextSurvivesQuoting(t *testing.T) {
	text := strings.Repeat("😀\"é\n", 20000) + "."
	var got string
	err := json.Unmarshal([]byte(reply.Decode(response("text/plain", "x"+text), false, nil).Data), &got)
	if err != nil || got != "x"+text {
		t.Errorf("got %d bytes of %d: %v", len(got), len(text)+1, err)
	}
}

func TestCompact(t *testing.T) {
	for data, want := range map[string]string{"": "", "[ 1 ]": "[1]", "7": "7", "not JSON": `"not JSON"`} {
		edited := reply.Reply{Data: data}
		if edited.Compact(); edited.Data != want {
			t.Errorf("%q: got %q", data, edited.Data)
		}
	}
}

// All that Decode allocates is counted, as if none of it were collected before the end.
func TestAReplyFitsItsCost(t *testing.T) {
	const count = 20000
	items := strings.Repeat("  {\n    \"id\": 12345,\n    \"name\": \"a name of some length\"\n  },\n", count)
	lines := strings.Repeat("{\"id\":12345,\"name\":\"a name of some length\"}\n", count)
	for name, r := range map[string]*send.Response{
		"compact JSON":       response(jsonType, "["+strings.Repeat(`"abcdefghijklmnopqrstuvwxyz",`, count)+"1]"),
		"pretty JSON":        response(jsonType, "["+items+"1]"),
		"pretty and masked":  response(jsonType, "["+items+`"open-sesame"]`),
		"a masked number":    response(jsonType, "["+items+`987654321]`),
		"JSON that stops":    response(jsonType, "["+items),
		"masked text":        response("text/plain", items+"open-sesame"),
		"text in Latin-1":    response("text/plain; charset=iso-8859-1", items+"\xe9"),
		"masked bytes":       response("image/png", items+"open-sesame"),
		"masked JSON lines":  response(linesType, lines+`"open-sesame"`),
		"over the limit too": broken(jsonType, "["+items+"open-sesame"),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		reply.Decode(r, false, secrets())
		runtime.ReadMemStats(&after)
		cost := 1 + float64(after.TotalAlloc-before.TotalAlloc)/float64(len(r.Body))
		t.Logf("%s: %.2f bytes for each byte of the body", name, cost)
		if cost > memory.ReplyCost {
			t.Errorf("%s: that is more than ReplyCost", name)
		}
	}
}
