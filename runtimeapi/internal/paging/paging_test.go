package paging_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

// The wanted outcomes that are not arguments.
const (
	lastPage = ""
	unknown  = "more, but no arguments"
	fullPage = "a note that more may follow"
)

// parameters spells query parameters from words such as "q", "page:int" and "page:int=1", in which 1 is the default.
func parameters(words string) string {
	var declared []string
	for word := range strings.FieldsSeq(words) {
		word, value, hasDefault := strings.Cut(word, "=")
		name, kind, _ := strings.Cut(word, ":")
		schema := map[string]string{"": "type: string", "int": "type: integer", "list": "type: array, items: {type: string}"}[kind]
		if hasDefault {
			schema += ", default: " + value
		}
		declared = append(declared, `{name: "`+name+`", in: query, schema: {`+schema+`}}`)
	}
	return "parameters: [" + strings.Join(declared, ", ") + "]"
}

func link(target string) string { return "Link: <" + target + `>; rel="next"` }

type nextCase struct{ name, members, call, header, reply, want string }

// check calls GET /x, or the route that starts the case's name. In what it compares, a mark keeps only its kind and its link.
func (c nextCase) check(t *testing.T) {
	t.Helper()
	route := "GET /x"
	if strings.Contains(c.name, " /") {
		route, _, _ = strings.Cut(c.name, ":")
	}
	rig := h.Start(t, h.Setup{Document: h.Operation(route, c.members), API: func(w http.ResponseWriter, r *http.Request) {
		for line := range strings.Lines(c.header) {
			name, value, _ := strings.Cut(line, ":")
			w.Header().Add(name, strings.TrimSpace(value))
		}
		h.Reply("application/json", c.reply)(w, r)
	}})
	reply, err := rig.Server.Do(t.Context(), "t_op", json.RawMessage(c.call))
	h.Must(t, err)
	got := regexp.MustCompile(`~(link)\.[\w-]+\.|~(after)[^"]*`).ReplaceAllString(reply.Next, "$1$2")
	if got == "" && reply.More {
		got = unknown
	}
	if strings.Contains(strings.Join(reply.Notes, " "), "t_op gave a full page") {
		got += fullPage
	}
	if got != c.want {
		t.Errorf("got %q, want %q", got, c.want)
	}
}

func run(t *testing.T, cases []nextCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, c.check)
	}
}

func TestLinks(t *testing.T) {
	const deepPage = "parameters: [{name: page, in: query, style: deepObject, schema: {type: object, properties: {number: {type: integer}}}}]"
	const flatPage = "parameters: [{name: pageable, in: query, schema: {type: object, properties: {page: {type: integer}}}}]"
	const pipes = "parameters: [{name: k, in: query, style: pipeDelimited, explode: false, schema: {type: array, items: {type: string}}}]"
	long := "[" + strings.Repeat("1,", 3000) + "1]"
	linkBetweenLists := `{"data":` + long + `,"links":{"next":"/x?t=1"},"included":` + long + `}`
	page := parameters("page")
	cursor := parameters("cursor")
	run(t, []nextCase{
		{"a link", parameters("q page"), `{"q":"a"}`, link("/x?q=a&page=2"), "[]", `{"q":"a","page":"2"}`},
		{"by another path", page, `{}`, link("/7/x?page=2"), "[]", `{"page":"2"}`},
		{"that changes a filter", parameters("since"), `{"since":"1"}`, link("/x?since=9"), "[]", `{"since":"9"}`},
		{"that pages by its path", page, `{}`, link("/x/page/2?size=20"), "[]", `{"_skip":"link/x/page/2?size=20"}`},
		{"with a token beside the page", page, `{}`, link("/x?page=2&t=a b"), "[]", `{"_skip":"link?page=2&t=a%20b"}`},
		{"to another origin", page, `{"page":"2"}`, "", `{"next":"https://api.test/x/page/3"}`, unknown},
		{"back to the start", page, `{"page":"2"}`, link("/x"), "[]", lastPage},
		{"a semicolon", cursor, `{"cursor":"a"}`, link("/x?cursor=b;c"), "[]", `{"cursor":"b;c"}`},
		{"a broken escape", cursor, `{"cursor":"a"}`, link("/x?cursor=%zz"), "[]", unknown},
		{"backwards", parameters("before after"), `{"before":"9"}`, link("/x?after=8"), "[]", `{"after":"8"}`},
		{"a list that moves", parameters("k:list"), `{"k":["a"]}`, link("/x?k=b&k=c"), "[]", `{"k":["b","c"]}`},
		{"a list respelled", parameters("k:list page"), `{"k":["a","b"]}`, link("/x?k=a,b&page=2"), "[]", `{"k":["a","b"],"page":"2"}`},
		{"a delimited list", pipes, `{"k":["a"]}`, link("/x?k=b|c"), "[]", `{"k":["b","c"]}`},
		{"a member in brackets", deepPage, `{}`, link("/x?page[number]=2"), "[]", `{"page":{"number":2}}`},
		{"a member on its own", flatPage, `{}`, link("/x?page=1"), "[]", `{"pageable":{"page":1}}`},
		{"PUT /x: a write", cursor, `{}`, link("/x?cursor=b"), `{"next_cursor":"b"}`, lastPage},

		{"a quoted relation", page, `{}`, `Link: </x?page=9>; title="a; rel=next, <b>"; rel=last`, "[]", lastPage},
		{"a quoted bracket", page, `{}`, `Link: </x?page=2>; title="\"<,"; REL="last Next"`, "[]", `{"page":"2"}`},
		{"a second rel", page, `{}`, `Link: </x?page=9>; rel=last; rel=next`, "[]", lastPage},
		{"an anchor", page, `{}`, `Link: </x?page=2>; rel=next; anchor="/y"`, "[]", lastPage},
		{"no results", page, `{}`, link("/x?page=2") + `; results="false"`, "[]", lastPage},
		{"a whole list", parameters("page limit"), `{"limit":"1"}`, link("/x?page=2&limit=1") + "\nX-Total-Count: 2", "[1,2]", lastPage},
		{"links that end before the total", parameters("page:int=1"), `{}`, "Link: </x>; rel=first", `{"items":[1],"total":9}`, lastPage},

		{"OData", "", `{}`, "", `{"value":[1],"@odata.nextLink":"/x?$skiptoken=a"}`, `{"_skip":"link?$skiptoken=a"}`},
		{"Azure", "x-ms-pageable: {nextLinkName: onward}", `{}`, "", `{"value":[],"onward":"x?t=1"}`, `{"_skip":"link?t=1"}`},
		{"between two long lists", "", `{}`, "", linkBetweenLists, `{"_skip":"link?t=1"}`},
		{"a list of links", page, `{}`, "", `{"a":[1],"links":[{"rel":"next","href":"/x?page=2"}]}`, `{"page":"2"}`},
		{"the next thing of a kind", "", `{}`, "", `{"tags":[1],"next":"/posts?id=8"}`, lastPage},
	})
}

func TestCursors(t *testing.T) {
	const inHeader = "parameters: [{name: x-ms-continuation, in: header, schema: {type: string}}]"
	cursor := parameters("cursor")
	inBoth := cursor + ", summary: Search runs, requestBody: {content: {application/json: {schema: {required: [q], properties: {q: {}, cursor: {}}}}}}"
	run(t, []nextCase{
		{"masked", cursor, `{}`, "", `{"next_cursor":"__MASKED_SECRET__"}`, unknown},
		{"echoed", cursor, `{"cursor":"a"}`, "", `{"cursor":"a"}`, lastPage},
		{"echoed, with more", cursor, `{"cursor":"a"}`, "", `{"cursor":"a","has_more":true}`, unknown},
		{"on the last page", cursor, `{}`, "", `{"next_cursor":"b","has_more":false}`, lastPage},
		{"the last id", parameters("after"), `{}`, "", `{"items":[{"id":1},{"id":2}],"has_more":true}`, `{"after":"2"}`},
		{"backwards", parameters("before after"), `{"before":"9"}`, "", `{"last_id":"8","has_more":true}`, unknown},
		{"in a header", cursor, `{}`, "X-Next-Cursor: b", `[1]`, `{"cursor":"b"}`},
		{"in a vendor's header", parameters("page"), `{}`, "Opc-Next-Page: b", `[1]`, `{"page":"b"}`},
		{"from header to header", inHeader, `{}`, "X-Ms-Continuation: b", `[1]`, `{"x-ms-continuation":"b"}`},
		{"a number in a header", parameters("page:int"), `{}`, "X-Next-Page: 2", `[1]`, `{"page":2}`},
		{"an empty header", parameters("page:int=1"), `{}`, "X-Next-Page:\nX-Total: 9", `[1]`, lastPage},
		{"a token called offset", parameters("offset"), `{}`, "", `{"records":[1],"offset":"itr/1"}`, `{"offset":"itr/1"}`},
		{"in an object", parameters("offset"), `{}`, "", `{"data":[1],"next_page":{"offset":"e"}}`, `{"offset":"e"}`},
		{"beside a wrapped list", cursor, `{}`, "", `{"result":{"things":[1],"next_cursor":"b"}}`, `{"cursor":"b"}`},
		{"in XML", parameters("marker"), `{}`, "", `<R><Marker/><Q><a>1</a></Q><NextMarker>a&amp;b</NextMarker></R>`, `{"marker":"a&b"}`},
		{"at the end of XML", parameters("marker"), `{"marker":"a"}`, "", `<R><Marker>a</Marker><NextMarker/></R>`, lastPage},
		{"POST /runs/search: in the query and the body", inBoth, `{"q":"a"}`, "", `{"next_cursor":"b"}`, `{"q":"a","cursor":"b"}`},
		{"that no argument takes", "", `{}`, "", `{"things":[1],"nextPageToken":"b"}`, unknown},
		{"a total after the last cursor", cursor, `{"cursor":"a"}`, "", `{"items":[1],"total":9}`, lastPage},
	})
}

func TestCounts(t *testing.T) {
	const inBody = "summary: Search runs, requestBody: {content: {application/json: {schema: {properties: " +
		"{pagination: {type: object, properties: {offset: {type: integer}, limit: {type: integer}}}}}}}}"
	offset := parameters("offset:int limit:int")
	page := parameters("page:int=1 limit:int")
	run(t, []nextCase{
		{"an offset and a total", offset, `{"offset":2}`, "", `{"items":[1,2],"total":5}`, `{"offset":4}`},
		{"at the total", offset, `{"offset":3}`, "", `{"items":[1,2],"total":5}`, lastPage},
		{"fewer than asked for", offset, `{"limit":9}`, "X-Total-Count: 5", `[1,2]`, `{"offset":2,"limit":9}`},
		{"a range", offset, `{}`, "Content-Range: 0-1/5", `[1,2]`, `{"offset":2}`},
		{"an offset and a flag", offset, `{}`, "", `{"incidents":[1,2],"more":true,"total":null}`, `{"offset":2}`},
		{"an offset that is ignored", offset, `{"offset":2}`, "", `{"items":[1,2],"offset":0,"total":5}`, unknown},
		{"an offset that the reply names", offset, `{}`, "", `{"deals":[1,2],"offset":977,"hasMore":true}`, `{"offset":977}`},
		{
			"an offset from 1",
			parameters("startIndex:int"),
			`{}`,
			"",
			`{"Resources":[1,2],"startIndex":1,"totalResults":3}`,
			`{"startIndex":3}`,
		},
		{"two lists", offset, `{}`, "", `{"a":[1,2],"b":[1],"total":5}`, unknown},
		{"a count of this page", offset, `{}`, "", `{"items":[1,2],"count":2}`, lastPage},
		{
			"POST /runs/search: in a body",
			inBody,
			`{"pagination":{"limit":1}}`,
			"",
			`{"a":[1],"total":2}`,
			`{"pagination":{"limit":1,"offset":1}}`,
		},

		{"a page count", page, `{"page":2}`, "", `{"items":[1],"total_pages":3}`, `{"page":3}`},
		{"at the page count", page, `{"page":3}`, "X-WP-TotalPages: 3", `[1]`, lastPage},
		{"pages from 0", parameters("page:int=0"), `{"page":1}`, "", `{"hits":[1],"nbPages":2}`, lastPage},
		{"an echo of 0", parameters("page:int"), `{}`, "", `{"content":[1],"number":0,"totalPages":2,"last":false}`, `{"page":1}`},
		{"an echo of 0 and a page count", parameters("page:int"), `{}`, "", `{"a":[1],"page":0,"pages":2}`, `{"page":1,"_skip":"after"}`},
		{"the last of those", parameters("page:int"), `{"page":1,"_skip":"~after.1.0.2"}`, "", `{"a":[1],"page":1,"pages":2}`, lastPage},
		{"an echo in text", parameters("page"), `{}`, "", `{"items":[1],"page":1,"pages":2}`, `{"page":"2"}`},
		{"a page that is ignored", page, `{"page":3}`, "", `{"items":[1],"page":1,"has_more":true}`, unknown},
		{"a page and a total", page, `{"limit":2}`, "X-Total-Count: 3", `[1,2]`, `{"page":2,"limit":2}`},
		{"the last of them", page, `{"page":2,"limit":2}`, "X-Total-Count: 3", `[1]`, lastPage},
		{"a lowered size", page, `{"limit":9}`, "X-Total-Count: 5", `[1,2]`, `{"page":2,"limit":9,"_skip":"after"}`},
		{"no sign on a short page", page, `{"limit":3}`, "", `[1,2]`, lastPage},
		{"no sign on a full page", page, `{"limit":2}`, "", `[1,2]`, fullPage},
		{"full by the default size", parameters("offset:int limit:int=2"), `{}`, "", `[1,2]`, fullPage},
		{"a total that may count only this page", page, `{"limit":2}`, "X-Total-Count: 2", `[1,2]`, fullPage},
		{"the same on a later page", page, `{"page":2,"limit":2}`, "X-Total-Count: 2", `[3,4]`, fullPage},
		{"a total of one short page", page, `{"limit":3}`, "X-Total-Count: 2", `[1,2]`, lastPage},
		{"a full page that ends the total", page, `{"page":2,"limit":2}`, "X-Total-Count: 4", `[3,4]`, lastPage},
		{"a full page that a cursor chose", parameters("cursor page:int limit:int"), `{"cursor":"a","limit":2}`, "", `[1,2]`, lastPage},
		{"a full page and only a size", parameters("limit:int"), `{"limit":2}`, "", `[1,2]`, lastPage},
		{"a full page with a flag", page, `{"limit":2}`, "", `{"items":[1,2],"has_more":false}`, lastPage},

		{"a flag and no argument", "", `{}`, "", `{"items":[1],"has_more":true}`, unknown},
		{"a total and no argument", "", `{}`, "X-Total-Count: 2", `[1]`, unknown},
		{"a total and only a size", parameters("limit:int"), `{}`, "", `{"items":[1],"total":2}`, unknown},
		{"the total of an invoice", "", `{}`, "", `{"lines":[1],"total":200,"next_payment":1}`, lastPage},
	})
}
