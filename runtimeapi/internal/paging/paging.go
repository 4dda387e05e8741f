// Package paging finds, in a reply, the arguments of the call that gets the next page.
// A wrong answer would repeat or lose rows without a word, so in doubt it gives none.
//
// It tries a link, then a cursor, then counting. What arguments cannot express travels in _skip, as a mark.
package paging

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/arguments"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/request"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// Call is a call that may get a page. Call Resume before its request is sent, and Next with its reply.
type Call struct {
	Catalog *catalog.Catalog
	// Builder and Checker are those of the call's operation.
	Builder *request.Builder
	Checker *arguments.Checker
	// Signer and Caller bind a link to this server and to who was given it.
	Signer interface{ Tag(texts ...string) string }
	Caller interface{ Identity() string }
	// Values are the checked arguments.
	Values rawjson.Object
	// AllPages asks for a next page even where the reply gives no sign of one.
	AllPages bool
	// FirstPages must be set with AllPages, and be the same for each page of a list.
	FirstPages *FirstPages

	url         *url.URL // of the request
	followsLink bool
	previous    previousPage
}

// Page is the reply to a Call.
type Page struct {
	Status int
	Header http.Header
	// Data is compact JSON, or "".
	Data string
}

// Outcome is what a reply shows of the page after it.
type Outcome int

// The outcomes.
const (
	// NoSign says that the reply shows nothing either way.
	NoSign Outcome = iota
	// Full says that the reply shows nothing either way, but is a full page, so that another may well follow.
	Full
	// Last says that no page follows.
	Last
	// More says that a page follows, or with AllPages, that one may.
	More
	// Repeated says that the reply is the page before it again, and that Arguments get the one that was wanted.
	Repeated
	// PastTheEnd says that the reply is no page at all, as the one before it was the last. Only AllPages leads there.
	PastTheEnd
	// Unsure says that AllPages may not be met: there could be more, and no call would show it.
	Unsure
)

// Next is an Outcome, with the call that it leads to.
type Next struct {
	Outcome Outcome
	// Arguments are those of the call, or nil if none can be made.
	Arguments rawjson.Object
}

func (c *Call) operation() *catalog.Operation { return c.Builder.Operation }

// pages returns what the document shows of the operation's pages, which may be nothing.
func (c *Call) pages() catalog.Pages {
	if known := c.operation().Pages; known != nil {
		return *known
	}
	return catalog.Pages{}
}

// arguments returns the call's arguments, less the server's own.
func (c *Call) arguments() rawjson.Object { return tool.WithoutOwn(c.operation(), c.Values) }

// Next reads a reply. Only a read or a query has a next page.
func (c *Call) Next(ctx context.Context, page Page) Next {
	op := c.operation()
	switch {
	case c.IsPastTheEnd(page.Status):
		return Next{Outcome: PastTheEnd}
	case !op.Reads(), page.Status >= http.StatusMultipleChoices:
		return Next{}
	}
	byHeader := c.fromLinkHeader(ctx, page.Header["Link"])
	if byHeader.Outcome == More && c.gotWholeList(page) {
		return Next{Outcome: Last}
	}
	expectsPages := op.Pages != nil || op.Paged() || c.followsLink
	if byHeader.Arguments != nil || !expectsPages && !mayShowPaging(page) {
		return c.named(byHeader, NoSign)
	}

	found := readSigns(page, c.pages(), expectsPages)
	next := c.fromSigns(ctx, found, byHeader.Outcome)
	if byHeader.Outcome == More && next.Outcome != Repeated {
		next.Outcome = More
	}
	if next.Outcome == NoSign {
		next.Outcome = c.withoutSign(page, found)
	}
	return next
}

// withoutSign judges a page that has nothing to say whether another follows.
func (c *Call) withoutSign(page Page, found *signs) Outcome {
	switch {
	case c.AllPages && c.mayHaveMore(page, found):
		return Unsure
	case !c.AllPages && c.pagesByPosition() && c.isFull(found):
		return Full
	}
	return NoSign
}

// mayHaveMore judges a page that gives no sign and cannot be counted on from. An object has room for a cursor,
// so its silence is taken for the end, unless the page is full.
func (c *Call) mayHaveMore(page Page, found *signs) bool {
	switch {
	case strings.HasPrefix(page.Data, `"`):
		return c.operation().Paged() && !c.givesCursor()
	case c.statedSize() > 0:
		return c.isFull(found)
	}
	return found.list().length > 0 && strings.HasPrefix(page.Data, "[") && c.operation().Paged()
}

// fromSigns follows the conventions of a reply's members and headers. byHeader is what its Link header showed.
func (c *Call) fromSigns(ctx context.Context, found *signs, byHeader Outcome) Next {
	if c.previous.facts.has(hadNoNumber) && c.repeatsPrevious(found) {
		return c.secondPage(ctx)
	}
	flag := found.flag()
	if flag == Last {
		return Next{Outcome: Last}
	}
	if link := c.linkInBody(found); link != "" {
		return c.named(c.fromURL(ctx, link), flag)
	}
	if next := c.fromCursor(ctx, found, flag); next.Outcome != NoSign {
		return c.named(next, flag)
	}
	wouldNameNext := c.followsLink || c.previous.facts.has(namedNext) || c.pages().NextLink != ""
	saysLast := byHeader == Last || wouldNameNext || found.saysNoNext()
	if flag == NoSign && saysLast {
		return Next{Outcome: Last}
	}
	if c.followsLink || c.givesCursor() {
		return Next{Outcome: flag} // the page's position in the list is not known
	}
	if byHeader == More {
		return Next{Outcome: More} // the link shows that counting is not how this API pages
	}
	return c.fromCounts(ctx, found, flag)
}

// named finishes a Next that a link or a cursor gave. One that leads nowhere does not overrule a flag that says more follows.
func (c *Call) named(next Next, flag Outcome) Next {
	if flag == More {
		next.Outcome = More
	}
	if c.AllPages && next.Arguments != nil && next.Arguments.Get(tool.SkipArgument(c.operation())) == "" {
		next.Arguments = c.withMark(next.Arguments, previousPage{facts: namedNext}.mark())
	}
	return next
}

// checked gives each value its type, and drops arguments that would be refused or would get the same page again.
func (c *Call) checked(ctx context.Context, values rawjson.Object) Next {
	checked, err := c.Checker.CheckExact(ctx, values.String())
	text := checked.Values.String()
	switch {
	case err != nil, strings.Contains(text, secret.Mask):
		return Next{Outcome: More}
	case text == c.arguments().String():
		return Next{Outcome: Last}
	}
	return Next{Outcome: More, Arguments: checked.Values}
}

// valueAt returns the JSON that the call gives at a place, or "".
func (c *Call) valueAt(place catalog.Place) string {
	value := c.Values.Get(place.Argument)
	if place.Member == "" {
		return value
	}
	return rawjson.ParseObject(value).Get(place.Member)
}

// with returns arguments that have a JSON value at a place.
func with(values rawjson.Object, place catalog.Place, value string) rawjson.Object {
	if place.Member != "" {
		value = rawjson.ParseObject(values.Get(place.Argument)).With(place.Member, value).String()
	}
	return values.With(place.Argument, value)
}
