package save_test

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

const token = "a-long-secret-token"

func start(t *testing.T, route string, api http.HandlerFunc, options runtimeapi.Options) *h.Rig {
	t.Helper()
	return h.Start(t, h.Setup{Document: h.Operation(route, ""), API: api, Options: options, Env: map[string]string{"T_MCP_TOKEN": token}})
}

func wantFiles(t *testing.T, folder string, want int) {
	t.Helper()
	if entries, err := os.ReadDir(folder); err != nil || len(entries) != want {
		t.Errorf("the folder has %v (%v), want %d files", entries, err, want)
	}
}

func TestTheFileHasTheAPIsOwnBytes(t *testing.T) {
	for name, c := range map[string]struct{ mediaType, body, want string }{
		"bytes":           {"application/pdf", "%PDF\xff\x00" + strings.Repeat("x", 100000), ""},
		"spaced JSON":     {"application/json", "{\n  \"id\": 1234567890123456789\n}\n", ""},
		"another charset": {"text/csv", "\ufeffcaf\xe9\r\n", ""},
		"lines":           {"application/x-ndjson", "1\r\n2\r\n", ""},
		"a credential":    {"text/plain", "key=" + token, "key=__MASKED_SECRET__"},
	} {
		t.Run(name, func(t *testing.T) {
			rig := start(t, "GET /x", h.Reply(c.mediaType, c.body), runtimeapi.Options{Files: t.TempDir()})
			answer := rig.Succeed(t, "t_op", `{"_save":"out"}`)
			saved, err := os.ReadFile(answer.Get("saved.path").Str)
			h.Must(t, err)
			if c.want == "" {
				c.want = c.body
			}
			described := answer.Get("saved.size").Int() == int64(len(c.want)) && answer.Get("saved.type").Str == c.mediaType
			if string(saved) != c.want || !described || len(answer.Text) > 500 {
				t.Errorf("saved %.100q, and said %.500s", saved, answer.Text)
			}
		})
	}
}

func TestWhatMiddlewareRemovesIsNotSaved(t *testing.T) {
	hide := func(next runtimeapi.Handler) runtimeapi.Handler {
		return func(ctx context.Context, call *runtimeapi.Call) (*runtimeapi.Result, error) {
			result, err := next(ctx, call)
			result.Data = `{}`
			return result, err
		}
	}
	options := runtimeapi.Options{Files: t.TempDir(), Middleware: []runtimeapi.Middleware{hide}}
	rig := start(t, "GET /x", h.Reply("application/json", `{"private":1}`), options)
	_, err := rig.Server.Do(t.Context(), "t_op", map[string]string{"_save": "a"})
	h.Must(t, err)
	if saved, err := os.ReadFile(filepath.Join(options.Files, "a")); string(saved) != "{}" {
		t.Errorf("saved %s (%v)", saved, err)
	}
}

func TestABadNameIsRefusedBeforeAnythingIsSent(t *testing.T) {
	outside := h.Write(t, map[string]string{"files/old": "kept"})
	folder := filepath.Join(outside, "files")
	h.Must(t, os.Symlink(outside, filepath.Join(folder, "up")))
	h.Must(t, os.Symlink(filepath.Join(outside, "new"), filepath.Join(folder, "dangling")))
	rig := start(t, "POST /x", nil, runtimeapi.Options{Files: folder})
	for _, name := range []string{"old", "../new", filepath.Join(outside, "new"), "up/new", "dangling", "absent/new", "", ".", "a\nb"} {
		rig.Fail(t, "t_op", `{"_save":`+rawjson.Quote(name)+`}`, "Nothing was sent: _save")
	}
	if old, _ := os.ReadFile(filepath.Join(folder, "old")); string(old) != "kept" || len(rig.API.Requests()) > 0 {
		t.Errorf("the old file has %q, and the API got %d requests", old, len(rig.API.Requests()))
	}
	wantFiles(t, outside, 1)
	start(t, "GET /x", nil, runtimeapi.Options{}).Fail(t, "t_op", `{"_save":"a"}`, "Options.Files")
}

func TestNoFileIsLeftOfAReplyThatIsRefusedOrNotWhole(t *testing.T) {
	options := runtimeapi.Options{Files: t.TempDir(), MaxReply: 1000}
	long := h.Reply("text/plain", strings.Repeat("x", 2000))
	start(t, "GET /x", http.NotFound, options).Fail(t, "t_op", `{"_save":"a"}`, "404")
	start(t, "GET /x", long, options).Fail(t, "t_op", `{"_save":"a"}`, "not saved", "limit of 1000")
	h.Contains(t, start(t, "POST /x", long, options).Succeed(t, "t_op", `{"_save":"a"}`).Text, "succeeded", "not saved", `"data":"xxx`)
	wantFiles(t, options.Files, 0)
}

func TestSaveIsListedOnlyWhereItIsLikelyToBeNeeded(t *testing.T) {
	for _, c := range []struct{ mediaType, files, want string }{
		{"application/pdf", t.TempDir(), "_save"}, {"application/pdf", "", "!_save"}, {"application/json", t.TempDir(), "!_save"},
	} {
		document := h.Operation("GET /x", "responses: {200: {content: {"+c.mediaType+": {}}}}")
		schema := h.Start(t, h.Setup{Document: document, Options: runtimeapi.Options{Files: c.files}}).Server.Tools()[0].InputSchema
		h.Contains(t, string(schema.(json.RawMessage)), c.want)
	}
}

func TestAWritesReplyCanBeSavedAfterwards(t *testing.T) {
	for mediaType, body := range map[string]string{
		"application/pdf": strings.Repeat("\xff", 5_000_001), "text/plain": strings.Repeat("é\n", 30000),
	} {
		rig := start(t, "POST /x", h.Reply(mediaType, body), runtimeapi.Options{Files: t.TempDir()})
		held := regexp.MustCompile(`[A-Z2-7]{12}\.\d+\.[0-9a-f]+`).FindString(rig.Succeed(t, "t_op", `{}`).Text)
		answer := rig.Succeed(t, "t_more", `{"held":"`+held+`","_save":"out"}`)
		saved, err := os.ReadFile(answer.Get("saved.path").Str)
		if string(saved) != body || answer.Get("saved.type").Str != mediaType || len(rig.API.Requests()) != 1 {
			t.Errorf("%s: saved %d bytes (%v): %s", mediaType, len(saved), err, answer.Text)
		}
	}
}
