package main

import (
	"encoding/json"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/inspect"
)

func TestInspectOneTool(t *testing.T) {
	workspace(t, nil)
	for _, name := range []string{"shop_list_orders", "list_orders", "listOrders"} {
		h.Contains(t, command(t, 0, "inspect after.yaml --tool "+name),
			"GET /orders", "$.paths['/orders'].get", "query shop", `"required": [`, "missing-description", "!shop_list_users")
	}
	h.Contains(t, command(t, 1, "inspect after.yaml --tool list_order"), "did you mean shop_list_orders?")

	var tool inspect.Tool
	h.Must(t, json.Unmarshal([]byte(command(t, 0, "inspect after.yaml --tool list_orders --json")), &tool))
	h.Contains(t, string(tool.InputSchema), `"shop"`, `"_fields"`)
}

func TestInspectKeepsAPersonsFiles(t *testing.T) {
	workspace(t, nil)
	h.Contains(t, command(t, 0, "inspect before.yaml --html page.html --write-overlay o.yaml"), "Wrote page.html", "Wrote o.yaml")
	command(t, 0, "inspect before.yaml --overlay o.yaml --strict")
	command(t, 0, "inspect after.yaml --html page.html")

	write(t, "o.yaml", "edited")
	h.Contains(t, command(t, 1, "inspect before.yaml --write-overlay o.yaml"), "o.yaml exists")
	h.Contains(t, command(t, 1, "inspect before.yaml --html before.yaml"), "before.yaml is not a page")
	files := snapshot(t, ".")
	if files["o.yaml"] != "edited" || files["before.yaml"] != before {
		t.Errorf("the files are now %q and %q", files["o.yaml"], files["before.yaml"])
	}
	h.Contains(t, files["page.html"], "shop_list_users")
}

func TestThePageHoldsNoCredential(t *testing.T) {
	workspace(t, nil)
	origin := httptest.NewServer(h.Reply("application/yaml", before))
	defer origin.Close()
	address := strings.Replace(origin.URL, "//", "//ada:s3cret@", 1)
	command(t, 0, "inspect "+address+"/api.yaml?key=s3cret --allow-ref "+address+" --header X-Key:s3cret --html page.html")
	h.Contains(t, snapshot(t, ".")["page.html"], "generate "+origin.URL+"/api.yaml", "--allow-ref PREFIX", "!s3cret")
}

func TestInspectJSON(t *testing.T) {
	workspace(t, nil)
	var report inspect.Report
	h.Must(t, json.Unmarshal([]byte(command(t, 0, "inspect before.yaml --json")), &report))
	want := inspect.Finding{
		Kind: "post-looks-like-read", Tool: "shop_search_stock", Position: "before.yaml:5:43", Fix: "x-mcp: {effect: read}",
		Message: "is a POST that seems only to read, so hosts will ask before each call",
	}
	diff := cmp.Diff(want, report.Findings[len(report.Findings)-1], cmpopts.IgnoreUnexported(want))
	if diff != "" || len(report.Tools) != 4 || len(report.Toolsets) != 2 {
		t.Errorf("%d tools in %d toolsets; %s", len(report.Tools), len(report.Toolsets), diff)
	}
}
