package paging

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// mostCounted bounds every number that is counted with, so that no product of two overflows.
const mostCounted = 1<<31 - 1

// signs is what a reply may say of its pages.
type signs struct {
	// members are those of the reply, of the objects in it that commonly hold paging, and its headers, by wording.Letters.
	members map[string]gjson.Result
	// declaredLink is the text of the member that the document names as the next link.
	declaredLink string
	// expectsPages says that the document shows some paging, so that a vague name such as "total" can be trusted.
	expectsPages bool
	// sizeName is the name of the argument that sets a page's size, by wording.Letters.
	sizeName string
	list     func() list
}

// longValue is the length from which a member's value is taken to be data, in which no sign of paging is looked for.
const longValue = 2048

// mayShowPaging spares a plain reply from being read.
func mayShowPaging(page Page) bool {
	data := page.Data
	switch {
	case page.Header["X-Total-Count"] != nil:
		return true
	case !strings.HasPrefix(data, "{") || !strings.Contains(data, "["):
		return false
	case len(data) <= 2*longValue:
		return hasPagingWord(data)
	case hasPagingWord(data[:longValue]) || hasPagingWord(data[len(data)-longValue:]):
		return true
	}
	// Most replies have their signs before or after their one list. Those with two may have them in between.
	hasMemberAfterList := strings.Contains(data, `],"`)
	if !hasMemberAfterList {
		return false
	}
	for key, value := range (gjson.Result{Type: gjson.JSON, Raw: data}).All() {
		if len(value.Raw) < longValue && hasPagingWord(key.Raw+":"+value.Raw) {
			return true
		}
	}
	return false
}

func hasPagingWord(text string) bool {
	pieces := []string{`next`, `Next`, `ore":true`, `runcated":true`, `otal_count"`, `otalCount"`}
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(text, piece) })
}

func readSigns(page Page, known catalog.Pages, expectsPages bool) *signs {
	s := &signs{members: map[string]gjson.Result{}, expectsPages: expectsPages, sizeName: nameOf(known.Size)}
	data := gjson.Result{Type: gjson.JSON, Raw: page.Data}
	var top []member
	if data.IsObject() {
		top = membersOf(data)
		s.add(top)
		if wrapped := wrappedMembers(top); expectsPages && wrapped != nil {
			top = wrapped
			s.add(top)
		}
	}
	if expectsPages && strings.HasPrefix(page.Data, `"<`) {
		s.addXML(gjson.Parse(page.Data).Str)
	}
	if known.NextLink != "" {
		s.declaredLink = s.members[wording.Letters(known.NextLink)].Str
	}
	s.addHeaders(page.Header)
	s.list = sync.OnceValue(func() list {
		if data.IsArray() {
			return newList(data)
		}
		return findList(top, wording.Letters(known.Items))
	})
	return s
}

// member is a member of an object, by wording.Letters.
type member struct {
	name  string
	value gjson.Result
}

func membersOf(object gjson.Result) []member {
	var members []member
	for key, value := range object.All() {
		members = append(members, member{name: wording.Letters(key.Str), value: value})
	}
	return members
}

// add takes an object's own members before those of the objects in it.
func (s *signs) add(members []member) {
	for _, m := range members {
		if !m.value.IsObject() {
			s.set(m.name, m.value)
		}
	}
	for _, m := range members {
		switch {
		case m.name == "links" && m.value.IsArray():
			s.set("next", firstText(m.value.Get(`#(rel=="next")`), "href", "uri", "url"))
		case !m.value.IsObject() || !holdsPaging(m.name):
		case strings.HasPrefix(m.name, "next"):
			s.set("next", firstText(m.value, "href", "uri", "url", "link"))
			for _, inner := range membersOf(m.value) {
				s.set("next"+inner.name, inner.value)
			}
		default:
			s.add(membersOf(m.value))
		}
	}
}

func (s *signs) set(name string, value gjson.Result) {
	if !s.members[name].Exists() {
		s.members[name] = value
	}
}

func holdsPaging(name string) bool {
	switch name {
	case "meta", "metadata", "responsemetadata", "pagination", "paging", "pageinfo", "page", "pages", "pager", "links",
		"cursor", "cursors", "nextpage", "next", "resultinfo", "info":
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

// addHeaders reads X-Total-Count as totalcount, X-Pagination-Page-Count as pagecount, and Acme-Next-Cursor as nextcursor.
func (s *signs) addHeaders(header http.Header) {
	for key, values := range header {
		name := ""
		switch _, fromNext, hasNext := strings.Cut(key, "Next-"); {
		case len(values) == 0:
		case hasNext:
			name = "next" + fromNext
		case strings.HasPrefix(key, "X-"), strings.HasPrefix(key, "Pagination-"), strings.HasPrefix(key, "Total"):
			name = key
			for _, prefix := range []string{"X-", "Ms-", "Wp-", "Pagination-", "Paging-"} {
				name = strings.TrimPrefix(name, prefix)
			}
		case key == "Content-Range" && !strings.HasPrefix(values[0], "bytes"):
			_, total, _ := strings.Cut(values[0], "/")
			s.set("totalcount", textValue(total))
		}
		if name != "" {
			s.set(wording.Letters(name), textValue(values[0]))
		}
	}
}

func textValue(text string) gjson.Result { return gjson.Result{Type: gjson.String, Str: text} }

// flag returns what the reply's flags say: More, Last or NoSign.
func (s *signs) flag() Outcome {
	outcome := NoSign
	read := func(meansMore string, names ...string) {
		for _, name := range names {
			switch text := rawjson.Text(s.members[name]); {
			case text != "true" && text != "false":
			case text != meansMore:
				outcome = Last
			case outcome == NoSign:
				outcome = More
			}
		}
	}
	read("true", "hasmore", "hasnextpage", "hasnext", "more", "istruncated", "hasmoreitems", "hasmoreresults", "hasmorepages",
		"moreresults", "morerecords", "moreavailable", "moreitemsincollection")
	if s.expectsPages {
		read("false", "islast", "islastpage", "last", "lastpage", "endofstream")
	}
	// Where it is false, it may be about something else than pages.
	if outcome == NoSign && s.members["truncated"].Type == gjson.True {
		outcome = More
	}
	if outcome == More && !s.expectsPages && !s.list().found {
		return NoSign
	}
	return outcome
}

// saysNoNext reports whether the reply has a place for the next page's link or token, and leaves it empty.
func (s *signs) saysNoNext() bool {
	isEmpty := func(name string) bool {
		value := s.members[name]
		return value.Exists() && (rawjson.Text(value) == "" || value.Type == gjson.False)
	}
	return slices.ContainsFunc(linkNames(), isEmpty) || slices.ContainsFunc(tokenNames(), isEmpty)
}

func (s *signs) hasNumber(names ...string) bool {
	_, found := s.number(names...)
	return found
}

// number returns the first of some members that is a whole number, or digits.
func (s *signs) number(names ...string) (int64, bool) {
	for _, name := range names {
		if n, ok := wholeNumber(s.members[name]); ok {
			return n, true
		}
	}
	return 0, false
}

func wholeNumber(value gjson.Result) (int64, bool) {
	text := rawjson.Text(value)
	if !rawjson.IsDigits(text) {
		return 0, false
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil && n <= mostCounted
}
