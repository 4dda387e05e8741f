package main

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestTryingADocument(t *testing.T) {
	workspace(t, map[string]string{
		"read.js":  "\ufeff" + `await call("shop_list_orders"); return 6 * 7`,
		"write.js": `await call("shop_search_stock")`,
		"clear.js": `await call("shop_clear")`,
	})
	for _, c := range []struct {
		line       string
		code       int
		says, sent string
	}{
		{"tools before.yaml --read-only", 0, "shop_list_orders", ""},
		{"tools - --json", 0, `"inputSchema"`, ""},
		{"tools before.yaml --dry-run", 2, "--dry-run", ""},
		{"call before.yaml shop_list_orders", 0, `{"status":200`, "GET"},
		{"call before.yaml shop_clear {} --dry-run", 0, "DELETE http://", ""},
		{"call before.yaml", 2, "expected SPEC NAME [JSON]", ""},
		{"run before.yaml read.js", 0, `{"data":42}`, "GET"},
		{"run before.yaml read.js --dry-run --read-only", 0, `{"data":42}`, "GET"},
		{"run before.yaml write.js", 1, "--allow write", ""},
		{"run before.yaml write.js --allow write", 0, `"sent"`, "POST"},
		{"run before.yaml write.js --allow irreversible --exclude clear", 0, `"sent"`, "POST"},
		{"run before.yaml write.js --dry-run", 0, `"would_send"`, ""},
		{"run before.yaml clear.js --allow write --yes", 1, "--allow irreversible", ""},
		{"run before.yaml clear.js --allow irreversible", 1, "--yes or --at-most", ""},
		{"run before.yaml clear.js --allow irreversible --yes --dry-run", 0, `"would_send"`, ""},
		{"run before.yaml clear.js --allow irreversible --yes --at-most 0", 1, "--at-most is 0", ""},
		{"run before.yaml clear.js --allow irreversible --yes", 0, `"sent"`, "DELETE"},
		{"run before.yaml clear.js --allow irreversible --at-most 1", 0, `"sent"`, "DELETE"},
		{"run before.yaml clear.js --allow all", 2, "--allow must be", ""},
		{"run before.yaml read.js --scripts off", 1, "runs no scripts", ""},
		{"run before.yaml absent.js", 1, "cannot read the script", ""},
		{"run before.yaml", 1, "SyntaxError", ""}, // standard input holds YAML
		{"run -", 2, "cannot carry both", ""},
		{"config - codex", 2, "name a file", ""},
		{"tols before.yaml", 2, "did you mean tools?", ""},
	} {
		t.Run(c.line, func(t *testing.T) {
			api := h.NewAPI(t, nil)
			h.Contains(t, command(t, c.code, c.line+" --base-url "+api.URL), c.says)
			var sent string
			for _, request := range api.Requests() {
				sent += request.Method
			}
			if sent != c.sent {
				t.Errorf("sent %q, want %q", sent, c.sent)
			}
		})
	}
}

func TestConfigRunsServe(t *testing.T) {
	workspace(t, map[string]string{"o.yaml": "overlay: 1.0.0\nactions: [{target: $.info, update: {title: Store}}]"})
	var out, advice bytes.Buffer
	line := strings.Fields("config before.yaml cursor --overlay o.yaml --exclude clear --read-only")
	if code := run(t.Context(), line, streams{nil, &out, &advice}); code != 0 {
		t.Fatal(advice.String())
	}
	var settings struct {
		MCPServers map[string]struct{ Args []string }
	}
	h.Must(t, json.Unmarshal(out.Bytes(), &settings))
	folder, err := filepath.Abs(".")
	h.Must(t, err)
	want := []string{
		"serve", filepath.Join(folder, "before.yaml"), "--prefix", "store",
		"--overlay", filepath.Join(folder, "o.yaml"), "--exclude", "clear", "--read-only=true",
	}
	if diff := cmp.Diff(want, settings.MCPServers["store"].Args); diff != "" {
		t.Error(diff)
	}

	host := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer host.Close()
	h.Contains(t, command(t, 0, "config "+host.URL+"/before.yaml?key=hidden-key cursor"), "Replace SPEC", "!hidden-key")
}
