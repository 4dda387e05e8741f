// Package paging finds, in a reply, the arguments of the call that gets the next page.
// A wrong answer would repeat or lose rows without a word, so in doubt it gives none.
package paging

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/arguments"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// Call is the call that got a page.
type Call struct {
	Operation *catalog.Operation
	Checker   *arguments.Checker
	// Values are its checked arguments, less the server's own.
	Values rawjson.Object
	URL    *url.URL
}

// Next is what a reply says of the page after it.
type Next struct {
	// More says that there is such a page.
	More bool
	// Arguments are those of the call that gets it, or nil if no call can be made.
	Arguments rawjson.Object
}

// Next reads a reply's header and its data, which is compact JSON. Only a read or a query has a next page.
func (c *Call) Next(ctx context.Context, header http.Header, data string) Next {
	if !c.Operation.Reads() {
		return Next{}
	}
	var next Next
	if link := NextLink(header["Link"]); link != "" {
		next = c.checked(ctx, c.fromURL(link))
	}
	if next.Arguments == nil && c.Operation.Paged() && strings.HasPrefix(data, "{") {
		inBody := c.checked(ctx, c.fromBody(gjson.Parse(data)))
		next = Next{More: next.More || inBody.More, Arguments: inBody.Arguments}
	}
	return next
}

// checked gives each value its type, and drops arguments that would be refused or would get the same page again.
func (c *Call) checked(ctx context.Context, next Next) Next {
	if next.Arguments == nil {
		return next
	}
	checked, err := c.Checker.CheckExact(ctx, next.Arguments.String())
	text := checked.Values.String()
	switch {
	case err != nil, strings.Contains(text, secret.Mask):
		return Next{More: true}
	case text == c.Values.String():
		return Next{}
	}
	return Next{More: true, Arguments: checked.Values}
}
