package paging

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// members are those of a reply and of the objects in it that commonly hold paging, by plain name.
type members map[string]gjson.Result

// plainName spells next_page, nextPage and @odata.nextLink in one way.
func plainName(name string) string { return strings.Join(wording.Words(name), "") }

func (m members) add(object gjson.Result) {
	for key, value := range object.All() {
		name := plainName(key.Str)
		if value.IsObject() && holdsPaging(name) {
			if strings.HasPrefix(name, "next") {
				m["next"] = firstText(value, "href", "uri", "url", "link")
			}
			m.add(value)
		} else if !m[name].Exists() {
			m[name] = value
		}
	}
}

func holdsPaging(name string) bool {
	switch name {
	case "meta", "metadata", "responsemetadata", "pagination", "paging", "pageinfo", "page", "pages", "links",
		"cursor", "cursors", "nextpage", "next":
		return true
	}
	return false
}

func firstText(object gjson.Result, names ...string) gjson.Result {
	for _, name := range names {
		if value := object.Get(name); value.Str != "" {
			return value
		}
	}
	return gjson.Result{}
}

// moreFlag returns what the reply's flags say: that more follows, that nothing does, or neither.
func (m members) moreFlag() (more, last bool) {
	for _, name := range []string{"hasmore", "hasnextpage", "hasnext", "more", "istruncated"} {
		more = more || m[name].Type == gjson.True
		last = last || m[name].Type == gjson.False
	}
	return more, last
}

func (m members) nextURL() string {
	for _, name := range []string{"next", "nextlink", "odatanextlink", "nexturl", "nexturi", "nextpage", "nextpageurl", "nextpageuri"} {
		text := m[name].Str
		hasQuery := strings.Contains(text, "?") && strings.Contains(text, "=")
		if hasQuery || strings.Contains(text, "://") {
			return text
		}
	}
	return ""
}

// valueFor returns what the reply gives as the next value of a paging argument, or "".
func (m members) valueFor(argument catalog.Argument, more bool) string {
	own := plainName(argument.WireName())
	names := []string{"next" + own}
	if argument.Paging == catalog.Cursor {
		names = append(names,
			"nextcursor", "nextpagetoken", "nexttoken", "nextmarker", "nextpage", "next", "endcursor", "continuationtoken", own)
	}
	if argument.Paging == catalog.Cursor && more {
		names = append(names, "lastid")
	}
	for _, name := range names {
		if value := m[name]; value.Str != "" || value.Num != 0 {
			return rawjson.Text(value)
		}
	}
	if !more || !slices.Contains(wording.Words(argument.WireName()), "after") {
		return ""
	}
	if ids := m["data"].Get("#.id").Array(); len(ids) > 0 {
		return rawjson.Text(ids[len(ids)-1])
	}
	return ""
}

// fromBody follows the common conventions: a URL, a token or page number, or the last item's id.
func (c *Call) fromBody(data gjson.Result) Next {
	found := members{}
	found.add(data)
	more, last := found.moreFlag()
	if last {
		return Next{}
	}
	if link := found.nextURL(); link != "" {
		return c.fromURL(link)
	}
	for _, argument := range c.Operation.Arguments {
		if argument.Paging != catalog.Cursor && argument.Paging != catalog.Position {
			continue
		}
		value := found.valueFor(argument, more)
		if value == "" {
			continue
		}
		if argument.Paging == catalog.Cursor && c.pagesBackward() {
			// The reply's cursor points forward, so the two together would name an empty range.
			return Next{More: true}
		}
		return Next{More: true, Arguments: c.Values.With(argument.Name, rawjson.Quote(value))}
	}
	return Next{More: more}
}

func (c *Call) pagesBackward() bool {
	return slices.ContainsFunc(c.Operation.Arguments, func(a catalog.Argument) bool {
		return a.Paging == catalog.BackwardCursor && c.Values.Get(a.Name) != ""
	})
}
