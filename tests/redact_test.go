package tests

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/parse"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/script"
)

const (
	redactedValue = "078-05"
	redactedRow   = `{"id":1,"ssn":"078-05-1120"}`
	redactedPage  = `{"items":[` + redactedRow + `]}`
	peopleSchema  = `responses: {200: {content: {application/json: {schema: {type: object, properties: {items: {type: array,
		items: {type: object, properties: {id: {type: integer}, ssn: {type: string}}}}}}}}},
		400: {content: {application/json: {schema: {properties: {error: {properties: {card: {}}}}}}}}}`
)

func TestRedactedFieldReachesNothing(t *testing.T) {
	for _, c := range []struct {
		name, mediaType, body string
		status                int
		want                  string
	}{
		{"JSON", "application/json", redactedPage, 200, `{"items":[{"id":1}]}`},
		{"mislabelled JSON", "text/plain", redactedPage, 200, `{"items":[{"id":1}]}`},
		{"escaped and repeated keys", "application/json", `{"items":{"\u0073sn":"078-05","ssn":"078-05"}}`, 200, `{"items":{}}`},
		{"an error", "application/json", redactedPage, 400, `{"items":[{"id":1}]}`},
		{"cut short", "application/json", redactedPage[:len(redactedPage)-2], 200, "withheld"},
		{"not JSON", "application/json", redactedPage + "<hr>", 500, "withheld"},
		{"XML", "application/xml", "<ssn>078-05</ssn>", 200, "withheld"},
		{"bytes", "application/pdf", "\x00078-05", 200, "withheld"},
		{"a range of bytes", "application/json", redactedRow + "\n" + redactedRow, 206, "withheld"},
		{"lines", "application/x-ndjson", redactedPage + "\nssn 078-05\n", 200, `[{"items":[{"id":1}]}]`},
		{"events", "text/event-stream", "data: " + redactedPage + "\n\ndata: 078-05\n\n", 200, `[{"data":{"items":[{"id":1}]}}]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			folder := t.TempDir()
			inspect := func(next runtimeapi.Handler) runtimeapi.Handler {
				return func(ctx context.Context, call *runtimeapi.Call) (*runtimeapi.Result, error) {
					result, err := next(ctx, call)
					if err == nil {
						h.Contains(t, result.Data+string(result.Blob), "!"+redactedValue)
					}
					return result, err
				}
			}
			rig := h.Start(t, h.Setup{
				Document: curated("GET /x", "redact: [items.ssn]", ""),
				Options:  runtimeapi.Options{Files: folder, Middleware: []runtimeapi.Middleware{inspect}},
				API: func(w http.ResponseWriter, _ *http.Request) {
					w.Header().Set("Content-Type", c.mediaType)
					w.Header().Set("Content-Range", "bytes 10-69/100")
					w.WriteHeader(c.status)
					_, _ = w.Write([]byte(c.body))
				},
			})
			h.Contains(t, rig.Call(t, "t_op", `{}`).Text, c.want, "!"+redactedValue)

			saving := rig.Call(t, "t_op", `{"_save":"reply"}`)
			saved, _ := os.ReadFile(filepath.Join(folder, "reply"))
			h.Contains(t, saving.Text+string(saved), c.want, "!"+redactedValue)
		})
	}
}

func TestRedactedFieldIsNotHeldOrScripted(t *testing.T) {
	rig := h.Start(t, h.Setup{
		Document: curated("GET /x", "redact: ['items[].ssn', error.card]", peopleSchema),
		Options:  runtimeapi.Options{Scripts: script.Engine{}, MaxResult: 2000},
		API:      h.Reply("application/json", `{"items":[`+strings.Repeat(redactedRow+",", 500)+redactedRow+`]}`),
	})
	held := rig.Succeed(t, "t_op", `{}`).Get("held").Raw
	h.Contains(t, rig.Succeed(t, "t_more", `{"held":`+held+`}`).Text, `{"id":1}`, "!"+redactedValue)
	h.Contains(t, rig.Succeed(t, "t_run_read", `{"script":"return (await call('op')).items[0]"}`).Text, `{"id":1}`)
	reply, err := rig.Server.Do(t.Context(), "t_op", nil)
	h.Must(t, err)
	h.Contains(t, reply.Data, `{"id":1}`, "!"+redactedValue)
	listed, err := json.Marshal(rig.Server.Tools()[0])
	h.Must(t, err)
	h.Contains(t, string(listed), `"id"`, "!ssn")
}

func TestMistakenReplySettings(t *testing.T) {
	for _, c := range []struct{ document, want string }{
		{curated("GET /x", "redact: [items.snn]", peopleSchema), `error: x-mcp redacts "items.snn", which the reply of GET /x does not have: there is no field "snn"; did you mean "ssn"?`},
		{curated("GET /x", "redact: [ssn]", peopleSchema), "there are only items"},
		{curated("GET /x", "redact: [items.]", ""), "error: x-mcp's redact takes paths"},
		{curated("GET /x", "redact: {ssn: true}", ""), "error: x-mcp's redact takes paths"},
		{curated("GET /x", "fields: [itmes.id]", peopleSchema), `warning: x-mcp's fields has "itmes.id"`},
		{curated("GET /x", "", "") + "x-mcp: {redact: [ssn]}", "error: x-mcp's redact belongs on an operation"},
		{curated("GET /x", "", "") + "x-mcp: {prefx: a}", "(expected prefix)"},
		{curated("GET /x", "", "") + "x-mcp: {prefix: A-b}", "prefix"},
	} {
		h.Contains(t, problemsOf(t, c.document), c.want)
	}
	if got := problemsOf(t, curated("GET /x", "fields: ['*', data.items.0.id, -items.ssn]", peopleSchema)); got != "" {
		t.Error(got)
	}
}

// FuzzSettingPaths checks that a path in redact or fixed is either refused, or does what it says to any reply or call.
func FuzzSettingPaths(f *testing.F) {
	for _, path := range []string{"a.b", "a[].b", "a[*].b", "*.b", "a.*", "a..b", "a.0", "[", "a[b]", "a.b.c", "a.[]"} {
		f.Add(path, `{"a":[{"b":"078-05"}]}`)
		f.Add(path, `{"a":{"b":"078-05","B":{"c":1}}}`)
	}
	f.Fuzz(func(t *testing.T, path, value string) {
		quoted, _ := json.Marshal(path)
		document := `{"openapi":"3.1.0","info":{"title":"T"},"paths":{"/x":{"post":{"operationId":"op","x-mcp":{"redact":[` +
			string(quoted) + `],"fixed":{` + string(quoted) + `:"ours"}},"requestBody":{"content":{"application/json":` +
			`{"schema":{"type":"object","additionalProperties":true}}}}}}}}`
		result, err := parse.Parse(t.Context(), parse.Options{Spec: "-", Stdin: strings.NewReader(document), Prefix: "t"})
		if err != nil {
			return
		}
		var sent json.RawMessage
		api := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if err := json.NewDecoder(r.Body).Decode(&sent); err != nil {
				sent = nil
			}
			h.Reply("application/json", value)(w, r)
		})
		server, err := runtimeapi.New(result.Catalog, runtimeapi.Options{APIHandler: api})
		h.Must(t, err)
		isPlain := strings.Trim(path, "abcdefghijklmnopqrstuvwxyz.") == "" && !strings.HasPrefix(path, "body")
		for _, arguments := range []string{`{"body":{}}`, `{"body":` + value + `}`} {
			sent = nil
			reply, err := server.Do(t.Context(), "t_op", json.RawMessage(arguments))
			if isPlain && sent != nil && gjson.GetBytes(sent, path).Str != "ours" {
				t.Errorf("%s is not fixed in %s", path, sent)
			}
			if err != nil || reply.Data == "" {
				continue
			}
			if !json.Valid([]byte(reply.Data)) || isPlain && gjson.Get(reply.Data, path).Exists() {
				t.Errorf("redacting %s left %s", path, reply.Data)
			}
		}
	})
}
