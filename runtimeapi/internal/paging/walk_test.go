package paging_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

// mostPerPage is the limit to which the APIs below lower a page's size, without a word.
const mostPerPage = 4

// mayEndEmpty is the one style whose last page cannot be told: a page 1 that differs from the first page
// could also be that page, changed in the meantime.
const mayEndEmpty = "pages from an unstated 0 and a total"

// style is one way to page a list of the numbers from 0.
type style struct {
	name, parameters string
	// start returns the index of the first item that a request asks for.
	start func(query func(string) int, size int) int
	// reply returns the body for some items, which end at an index.
	reply func(header http.Header, items string, end, total int) string
}

func styles() []style {
	fromOne := func(query func(string) int, size int) int { return max(query("page")-1, 0) * size }
	fromZero := func(query func(string) int, size int) int { return query("page") * size }
	by := func(name string) func(func(string) int, int) int {
		return func(query func(string) int, _ int) int { return query(name) }
	}
	withTotal := func(header http.Header, items string, _, total int) string {
		header.Set("X-Total-Count", strconv.Itoa(total))
		return `{"items":` + items + `}`
	}
	withFlag := func(_ http.Header, items string, end, total int) string {
		return fmt.Sprintf(`{"items":%s,"has_more":%t}`, items, end < total)
	}
	withLink := func(_ http.Header, items string, end, total int) string {
		if end == total {
			return `{"items":` + items + `}`
		}
		return fmt.Sprintf(`{"items":%s,"@odata.nextLink":"/x?token=%d"}`, items, end)
	}
	return []style{
		{"an offset and a total", "offset:int", by("offset"), withTotal},
		{"an offset and a flag", "offset:int", by("offset"), withFlag},
		{"pages from 1 and a total", "page:int=1", fromOne, withTotal},
		{"pages from 0 and a total", "page:int=0", fromZero, withTotal},
		{"pages from an unstated 1 and a total", "page:int", fromOne, withTotal},
		{"pages from an unstated 1 and a flag", "page:int", fromOne, withFlag},
		{"pages from an unstated 0 and a flag", "page:int", fromZero, withFlag},
		{mayEndEmpty, "page:int", fromZero, withTotal},
		{"a link", "", by("token"), withLink},
	}
}

// serve starts an API with a list whose length is the argument n. Each item is padded to some bytes.
func (s style) serve(t *testing.T, padding int, options runtimeapi.Options) *h.Rig {
	t.Helper()
	total := 0
	return h.Start(t, h.Setup{
		Document: h.Operation("GET /x", parameters(s.parameters+" limit:int n:int")),
		Options:  options,
		API: func(w http.ResponseWriter, r *http.Request) {
			query := func(name string) int { return int(gjson.Parse(r.URL.Query().Get(name)).Int()) }
			if r.URL.Query().Has("n") {
				total = query("n")
			}
			size := mostPerPage
			if query("limit") > 0 {
				size = min(size, query("limit"))
			}
			start := min(s.start(query, size), total)
			end := min(start+size, total)
			var items []string
			for id := start; id < end; id++ {
				items = append(items, fmt.Sprintf(`{"id":%d,"text":%q}`, id, strings.Repeat("x", padding)))
			}
			h.Reply("application/json", s.reply(w.Header(), "["+strings.Join(items, ",")+"]", end, total))(w, r)
		},
	})
}

// walk follows next from each of a spread of calls, and wants every item once and in order, and no empty page after the first.
func (s style) walk(t *testing.T, get func(call string) (items gjson.Result, next string)) {
	t.Helper()
	for _, total := range []int{0, 1, 4, 5, 8, 11, 12} {
		for _, limit := range []string{"", `,"limit":1`, `,"limit":3`, `,"limit":8`} {
			first := fmt.Sprintf(`{"n":%d%s}`, total, limit)
			var got, want []int64
			for call := first; call != "" && len(got) <= total; {
				var items gjson.Result
				items, call = get(call)
				for _, id := range items.Get("#.id").Array() {
					got = append(got, id.Int())
				}
				if items.Raw == "[]" && total > 0 && s.name != mayEndEmpty {
					t.Errorf("%s: next led to an empty page", first)
					break
				}
			}
			for id := range total {
				want = append(want, int64(id))
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s: got %v", first, got)
			}
		}
	}
}

func TestGoCodeGetsEachItemOnce(t *testing.T) {
	for _, s := range styles() {
		t.Run(s.name, func(t *testing.T) {
			rig := s.serve(t, 0, runtimeapi.Options{})
			s.walk(t, func(call string) (gjson.Result, string) {
				reply, err := rig.Server.Do(t.Context(), "t_op", json.RawMessage(call))
				h.Must(t, err)
				return gjson.Get(reply.Data, "items"), reply.Next
			})
		})
	}
}

func TestAModelGetsEachItemOnceFromPagesThatAreCut(t *testing.T) {
	for _, s := range styles() {
		t.Run(s.name, func(t *testing.T) {
			rig := s.serve(t, 400, runtimeapi.Options{MaxResult: 1500, RateLimit: -1})
			s.walk(t, func(call string) (gjson.Result, string) {
				answer := rig.Succeed(t, "t_op", call)
				return answer.Get("data.items"), answer.Get("next").Raw
			})
		})
	}
}
