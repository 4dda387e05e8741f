package paging_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/arguments"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/paging"
)

// The wanted outcomes that are not arguments.
const (
	lastPage = ""
	unknown  = "more, but no arguments"
)

func TestNext(t *testing.T) {
	for _, c := range []struct{ name, route, parameters, sent, link, reply, want string }{
		{"a link", "GET /x", "q page", "q=a", "/x?q=a&page=2", "[]", `{"q":"a","page":"2"}`},
		{"a link by another path", "GET /x", "page", "", "/7/x?page=2", "[]", `{"page":"2"}`},
		{"a link that changes a filter", "GET /x", "since", "since=1", "/x?since=9", "[]", `{"since":"9"}`},
		{"a link that pages by its path", "GET /x", "page size", "", "/x/page/2?size=20", "[]", unknown},
		{"the same in a body", "GET /x", "page", "page=2", "", `{"next":"https://api.test/x/page/3"}`, unknown},
		{"a link back to the start", "GET /x", "page", "page=2", "/x", "[]", lastPage},
		{"a semicolon", "GET /x", "cursor", "cursor=a", "/x?cursor=b;c", "[]", `{"cursor":"b;c"}`},
		{"a broken escape", "GET /x", "cursor", "cursor=a", "/x?cursor=%zz", "[]", unknown},
		{"a masked cursor", "GET /x", "cursor", "", "", `{"next_cursor":"__MASKED_SECRET__"}`, unknown},
		{"an echoed cursor", "GET /x", "cursor", "cursor=a", "", `{"cursor":"a"}`, lastPage},
		{"a cursor on the last page", "GET /x", "cursor", "", "", `{"next_cursor":"b","has_more":false}`, lastPage},
		{"the last id", "GET /x", "after", "", "", `{"data":[{"id":1},{"id":2}],"has_more":true}`, `{"after":"2"}`},
		{"backwards", "GET /x", "before after", "before=9", "", `{"last_id":"8","has_more":true}`, unknown},
		{"backwards, by a link", "GET /x", "before after", "before=9", "/x?after=8", "[]", `{"after":"8"}`},
		{"a write", "PUT /x", "cursor", "", "/x?cursor=b", `{"next_cursor":"b"}`, lastPage},
	} {
		t.Run(c.name, func(t *testing.T) {
			header := http.Header{}
			if c.link != "" {
				header.Set("Link", "<"+c.link+`>; rel="next"`)
			}
			next := newCall(t, c.route, c.parameters, c.sent).Next(t.Context(), header, c.reply)
			got := lastPage
			if next.Arguments != nil {
				got = next.Arguments.String()
			} else if next.More {
				got = unknown
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// newCall returns a call of an operation whose query parameters are strings.
func newCall(t *testing.T, route, parameters, query string) *paging.Call {
	t.Helper()
	address, err := url.Parse("https://api.test/x?" + query)
	h.Must(t, err)
	var declared []string
	var values rawjson.Object
	for name := range strings.FieldsSeq(parameters) {
		declared = append(declared, "{name: "+name+", in: query, schema: {type: string}}")
		if address.Query().Has(name) {
			values = append(values, rawjson.TextMember(name, address.Query().Get(name)))
		}
	}
	c := h.Parse(t, h.Operation(route, "parameters: ["+strings.Join(declared, ", ")+"]")).Catalog
	op := c.Operations[0]
	return &paging.Call{Operation: op, Checker: arguments.NewChecker(op, schema.NewDecoder(c.Definitions)), Values: values, URL: address}
}
