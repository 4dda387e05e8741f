package script_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestPagesGoesOnWhereAReplyGivesNoSign(t *testing.T) {
	const page = "{name: page, in: query, schema: {type: integer}}"
	const pageFromOne = "{name: page, in: query, schema: {type: integer, minimum: 1}}"
	const more = `{"a":[1],"has_more":true}`
	const whole = `[{"id":1},{"id":2},{"id":3}]`
	const offset = "{name: offset, in: query, schema: {type: integer}}"
	for _, c := range []struct {
		name, parameter string
		replies         map[string]string // by the query; any other gets 404
		want            string
		requests        int
	}{
		{"to a short page", offset, map[string]string{"": "[1,2]", "offset=2": "[3]"}, `{"data":[[1,2],[3]]`, 2},
		{"to an empty page", pageFromOne, map[string]string{"": "[1]", "page=2": "[2]", "page=3": "[]"}, `{"data":[[1],[2]]`, 3},
		{"to a page with no list", offset, map[string]string{"": `{"a":[1]}`, "offset=1": `{}`}, `{"data":[{"a":[1]}]`, 2},
		{"to a missing page", pageFromOne, map[string]string{"": "[1]"}, `{"data":[[1]]`, 2},
		{"to a repeated page", offset, map[string]string{"": `[{"id":1,"at":1}]`, "offset=1": `[{"id":1,"at":2}]`}, `{"data":[[{"id":1,"at":1}]]`, 2},
		{"to a part of a whole list", page, map[string]string{"": whole, "page=1": `[{"id":1},{"id":2}]`}, `{"data":[` + whole + `]`, 2},
		{"to a later part of it", pageFromOne, map[string]string{"": whole, "page=2": `[{"id":3}]`}, `{"data":[` + whole + `]`, 2},
		{"to a page with one new item", pageFromOne, map[string]string{"": whole, "page=2": `[{"id":3},{"id":4}]`}, `{"id":4}]]`, 2},
		{"to equal items with no id", pageFromOne, map[string]string{"": "[1,2]", "page=2": "[1]"}, `{"data":[[1,2],[1]]`, 2},
		{"to items that share an id", pageFromOne, map[string]string{"": `[{"id":1},{"id":2},{"id":1}]`, "page=2": `[{"id":1}]`}, `],[{"id":1}]]`, 2},
		{"from an unstated 0", page, map[string]string{"": "[1,2]", "page=1": "[3]"}, `{"data":[[1,2],[3]]`, 2},
		{"from an unstated 1", page, map[string]string{"": "[1,2]", "page=1": "[1,2]", "page=2": "[3]"}, `{"data":[[1,2],[3]]`, 3},
		{"but not past the last link", page, map[string]string{"": `{"a":[1],"next":"/x?page=2"}`, "page=2": `{"a":[2]}`}, `{"a":[2]}]`, 2},
		{"but not past an empty start", page, map[string]string{"": "[]"}, `{"data":[[]]`, 1},
		{"or says that it cannot", page, map[string]string{"": `{"a":1}`}, "may lack some", 1},
		{"as with a cursor that no reply gives", "{name: after, in: query}", map[string]string{"": "[1]"}, "may lack some", 1},
		{
			"past a total that counts one page", offset + ", {name: limit, in: query, schema: {default: 1}}",
			map[string]string{"": `{"a":[1],"total":1}`, "offset=1": `{"a":[2],"total":1}`}, `{"a":[2],"total":1}]`, 3,
		},
		{"or throws", offset, map[string]string{"": `{"a":[1],"b":[1]}`}, "not known", 1},
		{
			"or for a promised page that repeats", page,
			map[string]string{"": more, "page=1": more, "page=2": more}, "not known", 3,
		},
		{"and throws for a promised page", offset, map[string]string{"": `{"a":[1],"total":2}`}, "404", 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			rig := start(t, h.Setup{
				Document: h.Operation("GET /x", "parameters: ["+c.parameter+"]"),
				API: func(w http.ResponseWriter, r *http.Request) {
					if reply, found := c.replies[r.URL.RawQuery]; found {
						h.Reply("application/json", reply)(w, r)
					} else {
						http.NotFound(w, r)
					}
				},
			})
			h.Contains(t, rig.Call(t, "t_run_read", source(`return pages("t_op")`)).Text, c.want)
			if got := len(rig.API.Requests()); got != c.requests {
				t.Errorf("%d requests, want %d", got, c.requests)
			}
		})
	}
}

func TestPagesFollowsLinksThatArgumentsCannotExpress(t *testing.T) {
	rig := start(t, h.Setup{API: func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/items/page/"))
		if page < 2 {
			w.Header().Set("Link", fmt.Sprintf(`</items/page/%d>; rel="next"`, page+1))
		}
		h.Reply("application/json", fmt.Sprintf("[%d]", page))(w, r)
	}})
	h.Contains(t, rig.Succeed(t, "t_run_read", source(`return pages("t_list")`)).Text, `"data":[[0],[1],[2]]`)
}

func TestPagesThrowsUnlessItReachesTheEnd(t *testing.T) {
	for link, says := range map[string]string{"https://elsewhere.test/items/page/2": "not known", "/items?page=%d": "circle"} {
		var calls atomic.Int32
		rig := start(t, h.Setup{API: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Link", "<"+strings.ReplaceAll(link, "%d", fmt.Sprint(calls.Add(1)%2))+`>; rel="next"`)
		}})
		rig.Fail(t, "t_run_read", source(`return pages("t_list")`), says)
	}
}
