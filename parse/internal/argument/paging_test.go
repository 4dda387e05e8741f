package argument_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func TestPages(t *testing.T) {
	query := func(name, schema string) string {
		return "parameters: [{name: " + name + ", in: query, schema: {" + schema + "}}]"
	}
	page := func(start catalog.Start) *catalog.Pages {
		return &catalog.Pages{Number: catalog.Place{Argument: "page"}, Start: start}
	}
	const odata = `responses: {200: {content: {application/json: {schema: {properties: {"@odata.nextLink": {type: string}}}}}}}`
	for members, want := range map[string]*catalog.Pages{
		query("page", "type: integer, default: 0"):                          page(catalog.FromZero),
		query("page", "type: integer, minimum: 1"):                          page(catalog.FromOne),
		query("page", "type: integer, minimum: 0"):                          page(""),
		query("page", "type: integer, description: The page (1-based)"):     page(catalog.FromOne),
		query("page", "type: integer, description: Pages start at zero."):   page(catalog.FromZero),
		query("page", "type: integer, description: Defaults to 10 a page."): page(""),
		query("page", "type: string, description: A token."):                nil,
		query("offset", "type: string"):                                     nil,
		query("offset", "type: integer, description: In bytes."):            nil,
		query("start", "type: integer, description: A Unix timestamp."):     nil,
		query("start", "type: integer, description: The first index."):      {Offset: catalog.Place{Argument: "start"}},
		query("per_page", "type: integer, default: 30"):                     {Size: catalog.Place{Argument: "per_page"}, DefaultSize: 30},
		query("page", "type: object, properties: {after: {type: string}}"):  {Cursor: catalog.Place{Argument: "page", Member: "after"}},
		"x-ms-pageable: {nextLinkName: more, itemName: bins}":               {Items: "bins", NextLink: "more"},
		"x-ms-pageable: {nextLinkName: null}":                               {Items: "value"},
		odata:                                                               {Items: "value", NextLink: "@odata.nextLink"},
	} {
		if diff := cmp.Diff(want, operation(t, "GET /x", members).Pages); diff != "" {
			t.Errorf("%s: %s", members, diff)
		}
	}
	for style, want := range map[string]*catalog.Pages{
		"form":       {Number: catalog.Place{Argument: "filter", Member: "page"}},
		"deepObject": nil,
	} {
		members := "parameters: [{name: filter, in: query, style: " + style + ", schema: {properties: {page: {type: integer}}}}]"
		if diff := cmp.Diff(want, operation(t, "GET /x", members).Pages); diff != "" {
			t.Errorf("an object in the style %s: %s", style, diff)
		}
	}
	if got := operation(t, "PUT /x", query("page", "type: integer")).Pages; got != nil {
		t.Errorf("a write has pages: %v", got)
	}
}
