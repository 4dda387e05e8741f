package paging

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// tokenNames are those under which replies give the next page's cursor, whatever its argument is called.
func tokenNames() []string {
	return []string{"nextcursor", "nextpagetoken", "nexttoken", "nextmarker", "nextcontinuationtoken", "nextpagecursor"}
}

// target is a place that a reply may give the next value of.
type target struct {
	catalog.Place
	name       string // as the API knows it, by wording.Letters
	takesToken bool
	isCounted  bool // it is a page number or an offset
}

func (c *Call) targets() []target {
	pages := c.pages()
	var targets []target
	for _, a := range c.operation().Arguments {
		goesForward := a.Paging == catalog.Cursor || a.Paging == catalog.Position
		if !goesForward || a.In == catalog.Query && c.hasField(a.WireName()) {
			continue
		}
		t := target{Place: catalog.Place{Argument: a.Name}, name: wording.Letters(a.WireName()), takesToken: a.Paging == catalog.Cursor}
		if a.In == catalog.Header {
			t.name = strings.TrimPrefix(strings.TrimPrefix(t.name, "x"), "ms")
		}
		t.isCounted = !t.takesToken || t.Place == pages.Number || t.Place == pages.Offset
		targets = append(targets, t)
	}
	for _, place := range []catalog.Place{pages.Cursor, pages.Number, pages.Offset} {
		if place.Member != "" {
			isCursor := place == pages.Cursor
			targets = append(targets, target{Place: place, name: wording.Letters(place.Member), takesToken: isCursor, isCounted: !isCursor})
		}
	}
	// Of a cursor and a page number that is typed as a string, a token is for the cursor.
	slices.SortStableFunc(targets, func(a, b target) int { return cmp.Compare(a.rank(), b.rank()) })
	return targets
}

// hasField reports whether the body has a field of a name. Servers that read a body often ignore the query's value.
func (c *Call) hasField(name string) bool {
	return slices.ContainsFunc(
		c.operation().Arguments,
		func(a catalog.Argument) bool { return a.In == catalog.Field && a.WireName() == name },
	)
}

func (t target) rank() int {
	if t.isCounted {
		return 1
	}
	return 0
}

// fromCursor passes on the value that the reply gives for the next page: a token, a number or the last item's id.
func (c *Call) fromCursor(ctx context.Context, found *signs, flag Outcome) Next {
	targets := c.targets()
	for _, t := range targets {
		value := found.valueFor(t, flag)
		if value == "" {
			continue
		}
		if !t.isCounted && c.pagesBackward() || c.followsLink {
			// The reply's cursor points forward, so the two together would name an empty range. And a link may hold more.
			return Next{Outcome: More}
		}
		return c.checked(ctx, with(c.arguments(), t.Place, c.typed(t.Place, value)))
	}
	hasToken := slices.ContainsFunc(tokenNames(), func(name string) bool { return found.members[name].Str != "" })
	if hasToken && !slices.ContainsFunc(targets, func(t target) bool { return t.isCounted }) {
		return Next{Outcome: More} // no argument takes it
	}
	return Next{}
}

// typed returns text as the JSON for a place. The Checker reads a string as a number, but not where the schema takes either.
func (c *Call) typed(place catalog.Place, text string) string {
	pages := c.pages()
	isCounted := place == pages.Number || place == pages.Offset
	isPlainNumber := rawjson.IsDigits(text) && gjson.Valid(text) && (text == "0" || text[0] != '0')
	if isCounted && isPlainNumber && !slices.Equal(c.schemaAt(place).Types(), []schema.Type{schema.String}) {
		return text
	}
	return rawjson.Quote(text)
}

// valueFor returns what the reply gives as the next value of a target, or "".
func (s *signs) valueFor(t target, flag Outcome) string {
	names := []string{"next" + t.name, "next" + strings.TrimPrefix(t.name, "page")}
	if t.name == "page" || t.name == "pagenumber" {
		names = []string{"nextpage", "nextpagenumber"}
	}
	if t.takesToken {
		names = append(names, tokenNames()...)
		names = append(names, "endcursor", "continuationtoken", "continuation", "aftercursor")
	}
	if !t.isCounted {
		names = append(names, "nextpage", "next")
	}
	for _, name := range names {
		if text := nextValue(s.members[name]); text != "" {
			return text
		}
	}
	if !t.takesToken || s.saysNoNext() {
		return ""
	}
	// Under the argument's own name, a number is the position of this page and not of the next.
	own := nextValue(s.members[cmp.Or(strings.TrimPrefix(t.name, "page"), t.name)])
	own = cmp.Or(nextValue(s.members[t.name]), own)
	isPosition := rawjson.IsDigits(own) && (t.isCounted || t.name == "page")
	if own != "" && !isPosition {
		return own
	}
	if flag != More || t.isCounted {
		return ""
	}
	if id := nextValue(s.members["lastid"]); id != "" || !strings.Contains(t.name, "after") {
		return id
	}
	return nextValue(s.list().lastID())
}

// nextValue returns a string or a number as text. APIs end a list with an empty string, null, 0 or -1.
func nextValue(value gjson.Result) string {
	if value.Str != "" || value.Num > 0 {
		return rawjson.Text(value)
	}
	return ""
}

func (c *Call) pagesBackward() bool {
	return slices.ContainsFunc(c.operation().Arguments, func(a catalog.Argument) bool {
		return a.Paging == catalog.BackwardCursor && c.Values.Get(a.Name) != ""
	})
}

// givesCursor reports whether the call chooses its page by a token.
func (c *Call) givesCursor() bool {
	return c.pagesBackward() || slices.ContainsFunc(c.targets(), func(t target) bool {
		given := rawjson.Text(gjson.Parse(c.valueAt(t.Place)))
		isPosition := t.isCounted && rawjson.IsDigits(given)
		return given != "" && !isPosition
	})
}
