package argument

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/convert"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// role is the part that a value plays in paging.
type role int

const (
	noRole role = iota
	cursorRole
	backwardCursorRole
	numberRole
	offsetRole
	sizeRole
)

// roleOf recognizes the common names of the values that choose a page. name is in the spelling of wording.Letters.
func roleOf(name string, s *schema.Schema) role {
	named := roleByName(name)
	if named == noRole {
		return noRole
	}
	s = s.Resolved()
	if s.Type == schema.Boolean || s.Type == schema.Object {
		return noRole
	}
	switch name {
	case "after", "afterid", "startingafter", "marker", "continue", "startat":
		// These also name filters.
		if isAboutTime(s) && !isAboutPages(s) {
			return noRole
		}
	case "start", "from", "first":
		countsItems := isAboutPages(s) || convert.Mentions(s.Description, "offset", "index", "skip") || s.Default == "0"
		if !countsItems || isAboutTime(s) || !takesNumber(s) {
			return noRole
		}
	}
	isPosition := named == numberRole || named == offsetRole
	switch {
	case named == backwardCursorRole && s.Format != "" && s.Format != "uuid":
		return noRole
	case named == offsetRole && convert.Mentions(s.Description, "byte", "bytes", "timezone", "utc", "seconds", "minutes"):
		return noRole
	case isPosition && s.Type == schema.String && !countsInText(named, s):
		return cursorRole
	}
	return named
}

func roleByName(name string) role {
	switch name {
	case "cursor", "pagecursor", "nextcursor", "startcursor", "aftercursor", "pagetoken", "nexttoken", "nextpagetoken",
		"paginationtoken", "paginationkey", "continuationtoken", "continuation", "skiptoken", "startingafter", "pageafter",
		"marker", "continue", "after", "afterid", "scrollid", "batchtoken", "bookmark":
		return cursorRole
	case "before", "beforeid", "endingbefore", "pagebefore", "prevcursor", "previouscursor":
		return backwardCursorRole
	case "page", "pagenumber", "pagenum", "pageno", "pageindex", "currentpage":
		return numberRole
	case "offset", "pageoffset", "skip", "skipcount", "startat", "startindex", "startposition", "firstresult", "start", "from", "first":
		return offsetRole
	case "limit", "pagelimit", "size", "pagesize", "perpage", "pagelen", "itemsperpage", "hitsperpage", "resultsperpage",
		"maxresults", "maxitems", "maxpagesize", "max", "count", "top", "take", "rows":
		return sizeRole
	}
	return noRole
}

func isAboutTime(s *schema.Schema) bool {
	hasTimeFormat := strings.Contains(s.Format, "date") || strings.Contains(s.Format, "time")
	return hasTimeFormat || convert.Mentions(s.Description, "time", "times", "timestamp", "timestamps", "datetime", "date", "epoch")
}

func isAboutPages(s *schema.Schema) bool {
	return convert.Mentions(s.Description, "page", "pages", "paged", "paging", "paginate", "paginated", "paginating", "pagination")
}

func takesNumber(s *schema.Schema) bool {
	types := s.Types()
	return slices.Contains(types, schema.Integer) || slices.Contains(types, schema.Number)
}

// countsInText reports whether a page or an offset that is typed as a string is a number all the same, and not a token.
func countsInText(named role, s *schema.Schema) bool {
	switch {
	case rawjson.IsDigits(strings.Trim(s.Default, `"`)), strings.Contains(s.Format, "int"):
		return true
	case convert.Mentions(s.Description, "token", "cursor", "opaque", "previous"):
		return false
	}
	return named == numberRole || convert.Mentions(s.Description, "number", "skip", "index", "zero")
}

// pagingName returns an argument's name in the spelling of roleOf, or "" if nothing in its location chooses a page.
func pagingName(d *draft) string {
	switch d.In {
	case catalog.Query, catalog.Field:
		return wording.Letters(cmp.Or(d.Key, d.Name))
	case catalog.Header:
		return strings.TrimPrefix(strings.TrimPrefix(wording.Letters(cmp.Or(d.Key, d.Name)), "x"), "ms")
	}
	return ""
}

// paging returns the way in which a whole argument chooses a page, if it does.
func paging(d *draft) catalog.Paging {
	switch roleOf(pagingName(d), d.schema) {
	case cursorRole:
		return catalog.Cursor
	case backwardCursorRole:
		return catalog.BackwardCursor
	case numberRole, offsetRole:
		if d.schema.Resolved().Type == schema.String {
			return catalog.Cursor // a reply may still give a token for it
		}
		return catalog.Position
	}
	return ""
}

// pages finds the arguments, and the members of arguments, by which pages are counted.
func pages(drafts []*draft) catalog.Pages {
	var found catalog.Pages
	for _, d := range drafts {
		name := pagingName(d)
		if d.Fixed != "" {
			continue
		}
		if named := roleOf(name, d.schema); named != cursorRole {
			record(&found, named, catalog.Place{Argument: d.Name}, d.schema)
		}
		if d.In != catalog.WholeBody && !groupsPaging(name) && !spreadsIntoQuery(d) {
			continue
		}
		for _, member := range d.schema.Resolved().Properties {
			memberName := wording.Letters(member.Name)
			named := cmp.Or(roleOf(memberName, member.Schema), roleOf(name+memberName, member.Schema))
			record(&found, named, catalog.Place{Argument: d.Name, Member: member.Name}, member.Schema)
		}
	}
	return found
}

// groupsPaging reports whether an object's name says that its members choose a page, as in page[number].
func groupsPaging(name string) bool {
	switch name {
	case "page", "paging", "pagination", "pageable", "pageinfo", "pagerequest", "options", "query":
		return true
	}
	return false
}

// spreadsIntoQuery reports whether each member of an object is sent as a query parameter of its own, whatever the
// object's name. That is the default style of a query, which an Encoding leaves unnamed.
func spreadsIntoQuery(d *draft) bool {
	return d.In == catalog.Query && d.Encoding.Style == "" && d.Encoding.MediaType == ""
}

// record notes the first place for each role. Of a page number and an offset it takes one, as a call should give only one.
func record(found *catalog.Pages, named role, place catalog.Place, s *schema.Schema) {
	hasPosition := found.Number.Exists() || found.Offset.Exists()
	switch {
	case named == numberRole && !hasPosition:
		found.Number = place
		found.Start = start(s.Resolved())
	case named == offsetRole && !hasPosition:
		found.Offset = place
		found.Start = start(s.Resolved())
	case named == cursorRole && !found.Cursor.Exists():
		found.Cursor = place
	case named == sizeRole && !found.Size.Exists():
		found.Size = place
		size, _ := strconv.ParseUint(strings.Trim(s.Resolved().Default, `"`), 10, 31) // 0 if there is none
		found.DefaultSize = int(size)
	}
}

// statedStart matches "1-based", "zero indexed", "starting at 0", "the first page is 1" and "defaults to 1".
var statedStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(0|1|zero|one)[- ](?:based|indexed)\b|` +
		`\b(?:(?:start|begin)\w* (?:at|from|with)|first page is|defaults?(?: value)?(?: to| is|:)?) (?:page )?\W?(0|1|zero|one)\b`)
})

// start returns the number from which a page number or an offset counts, if its schema shows that.
func start(s *schema.Schema) catalog.Start {
	stated := strings.Trim(s.Default, `"`)
	if stated == "" && slices.Contains(s.Bounds, schema.Bound{Keyword: "minimum", Value: "1"}) {
		stated = "1" // a minimum of 0 shows nothing, as many APIs read 0 as "not given"
	}
	if stated == "" && s.Description != "" {
		if match := statedStart().FindStringSubmatch(s.Description); match != nil {
			stated = strings.ToLower(match[1] + match[2])
		}
	}
	switch stated {
	case "0", "zero":
		return catalog.FromZero
	case "1", "one":
		return catalog.FromOne
	}
	return ""
}

// WithReply adds to a Request's Pages what Azure's x-ms-pageable and OData say of the reply, whose schema may be nil.
// It returns nil if nothing at all is known.
func WithReply(found catalog.Pages, source *spec.Operation, reply *schema.Schema) *catalog.Pages {
	if pageable := source.Node.Get("x-ms-pageable"); pageable != nil {
		found.Items = cmp.Or(pageable.Get("itemName").String(), "value")
		found.NextLink = pageable.Get("nextLinkName").String() // null says that the one page has it all
	}
	for _, name := range []string{"@odata.nextLink", "odata.nextLink"} {
		if reply != nil && reply.Resolved().Property(name) != nil {
			found.Items = cmp.Or(found.Items, "value")
			found.NextLink = cmp.Or(found.NextLink, name)
		}
	}
	if found == (catalog.Pages{}) {
		return nil
	}
	return &found
}
