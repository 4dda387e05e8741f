package describe_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/describe"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func TestBoilerplate(t *testing.T) {
	for _, c := range []struct {
		sentence            string
		sharing, operations int
		kept                bool
	}{
		{"Requires a login.", 4, 20, true},
		{"Requires a login.", 5, 20, false},
		{"Requires a login.", 3, 6, false},
		{"Requires a login.", 3, 7, true},
		{"Requires a login.", 2, 2, true},
		{"This cannot be undone.", 5, 5, true},
		{"Deprecated, so use v2 instead.", 5, 5, true},
		{"OAuth apps need the repo scope.", 1, 1, false},
		{"An OAuth client may book a telescope.", 1, 1, true},
	} {
		operations := make([]*spec.Operation, c.operations)
		for i := range operations {
			operations[i] = &spec.Operation{Summary: fmt.Sprint("Get thing ", i)}
			if i < c.sharing {
				operations[i].Description = c.sentence
			}
		}
		got := describe.Drafts(operations)[0].Description(&catalog.Operation{})
		if strings.Contains(got, c.sentence) != c.kept {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestDescription(t *testing.T) {
	paged := []catalog.Argument{{Paging: catalog.Cursor}}
	for _, c := range []struct {
		source      spec.Operation
		op          catalog.Operation
		title, want string
	}{
		{source: spec.Operation{Summary: "list pets", Description: "Lists all the pets. Newest first."}, title: "List pets", want: "List pets. Newest first."},
		{
			source: spec.Operation{ID: "createUser", Method: "POST", Path: "/u", Summary: "--- User start ---"},
			title:  "Create user", want: "Create user (POST /u).",
		},
		{
			source: spec.Operation{ID: "setOldRules", Method: "PUT", Path: "/r", Description: "Deprecated; use setRules."},
			title:  "Set old rules", want: "Set old rules (PUT /r). Deprecated; use setRules.",
		},
		{source: spec.Operation{Summary: "eBay orders"}, title: "eBay orders", want: "eBay orders."},
		{source: spec.Operation{ID: "pets_petList", Method: "GET", Path: "/p"}, title: "Pets list", want: "Pets pet list (GET /p)."},
		{
			source: spec.Operation{ID: "getPet", Method: "GET", Path: "/p", Description: "Manages pets.", DescribedByPath: true},
			title:  "Get pet", want: "Get pet (GET /p). Manages pets.",
		},
		{
			source: spec.Operation{Summary: "Drop", Description: "Slow."},
			op:     catalog.Operation{Deprecated: true, Effect: catalog.Irreversible, Arguments: paged, Body: &catalog.Body{Rule: "Give a or b."}},
			title:  "Drop", want: "Drop. Deprecated. Irreversible. Give a or b. Slow.",
		},
		{
			source: spec.Operation{Summary: "Find", Settings: spec.Settings{Title: "Mine", Description: "My *own*."}},
			op:     catalog.Operation{Effect: catalog.Write, IsQuery: true, Arguments: paged},
			title:  "Mine", want: "My own. Paged.",
		},
	} {
		draft := describe.Drafts([]*spec.Operation{&c.source})[0]
		if got := draft.Description(&c.op); got != c.want || draft.Title != c.title {
			t.Errorf("got %q titled %q, want %q titled %q", got, draft.Title, c.want, c.title)
		}
	}
}

func TestSameSummariesNameTheirPaths(t *testing.T) {
	drafts := describe.Drafts([]*spec.Operation{
		{Method: "GET", Path: "/a", Summary: "List"}, {Method: "GET", Path: "/b", Summary: "list"}, {Summary: "Other"},
	})
	for i, want := range []string{"List. Calls GET /a.", "List. Calls GET /b.", "Other."} {
		if got := drafts[i].Description(&catalog.Operation{}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDetailIsShorterInALargeAPI(t *testing.T) {
	var detail strings.Builder
	for i := range 30 {
		fmt.Fprintf(&detail, "This is the sentence that has number %d of them all. ", i)
	}
	for count, limit := range map[int]int{describe.ManyOperations: 1024, describe.ManyOperations + 1: 305} {
		operations := make([]*spec.Operation, count)
		for i := range operations {
			operations[i] = &spec.Operation{}
		}
		operations[0] = &spec.Operation{Summary: "Get", Description: detail.String()}
		if got := len(describe.Drafts(operations)[0].Description(&catalog.Operation{})); got > limit || got < limit-60 {
			t.Errorf("among %d operations it has %d bytes, want just under %d", count, got, limit)
		}
	}
}
