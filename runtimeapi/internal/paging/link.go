package paging

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/request"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// linkInBody returns the next page's URL from a reply's members, or "".
func (c *Call) linkInBody(found *signs) string {
	if link := found.declaredLink; link != "" {
		return link
	}
	for _, name := range linkNames() {
		text := found.members[name].Str
		if !isURL(text) {
			continue
		}
		// In the reply of an operation that shows no paging, a bare "next" is as likely to be the next thing of its kind.
		target, err := c.url.Parse(text)
		isOwnPath := err == nil && c.isOwnPath(target)
		if found.expectsPages || isOwnPath || namesPage(name) && found.list().found {
			return text
		}
	}
	return ""
}

func linkNames() []string {
	return []string{
		"odatanextlink", "nextlink", "nextpageurl", "nextpageuri", "nextpagelink", "nextrecordsurl", "nextpage",
		"nexturl", "nexturi", "nexthref", "next",
	}
}

func namesPage(name string) bool {
	return !slices.Contains([]string{"next", "nexturl", "nexturi", "nexthref"}, name)
}

// isURL tells a link from a token. Base64 may start with a slash too, but it has no question mark, dot or hyphen beside one.
func isURL(text string) bool {
	hasQuery := strings.Contains(text, "?") && strings.Contains(text, "=")
	isPath := strings.HasPrefix(text, "/") && (strings.ContainsAny(text, ".-_") || strings.Contains(text, "/page/"))
	return hasQuery || isPath || strings.Contains(text, "://")
}

// fromURL turns the next page's URL into the tool's arguments. Where they cannot express it, the link itself travels.
func (c *Call) fromURL(ctx context.Context, link string) Next {
	cannotFollow := Next{Outcome: More}
	target, err := c.url.Parse(strings.TrimSpace(link))
	if err != nil {
		return cannotFollow
	}
	target.RawQuery = escapeQuery(target.RawQuery)
	wanted, err := url.ParseQuery(target.RawQuery)
	if err != nil {
		return cannotFollow
	}
	m := c.mapQuery(wanted)
	samePath := c.isOwnPath(target)
	if samePath && !m.changed() {
		return Next{Outcome: Last} // the link is to this page, or to the first
	}

	byArguments := cannotFollow
	onlyFiltersChange := samePath && !m.unmapped
	if !c.followsLink && (m.changedPage || onlyFiltersChange) {
		byArguments = c.checked(ctx, m.arguments)
	}
	isRefused := byArguments.Outcome == More && byArguments.Arguments == nil
	if !m.unmapped && !isRefused {
		return byArguments
	}
	if carried, ok := c.carriedLink(target, m.changed()); ok {
		return Next{Outcome: More, Arguments: c.withMark(c.arguments(), c.linkMark(carried))}
	}
	byArguments.Outcome = More
	return byArguments
}

// escapeQuery escapes what APIs leave bare in a link and a request cannot carry, and the semicolon, at which some servers split.
func escapeQuery(query string) string {
	var escaped strings.Builder
	for _, b := range []byte(query) {
		switch {
		case b == ' ':
			escaped.WriteString("%20")
		case b > '~', strings.IndexByte(`;"<>\`, b) >= 0:
			escaped.WriteString(url.QueryEscape(string([]byte{b})))
		default:
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}

// linkMapping is the arguments that a link's query has been turned into.
type linkMapping struct {
	call      *Call
	arguments rawjson.Object

	changedPage  bool // an argument that chooses the page has a new value
	changedOther bool
	unmapped     bool // the link has a new value that no argument sends
}

func (m *linkMapping) changed() bool { return m.changedPage || m.changedOther || m.unmapped }

func (c *Call) mapQuery(wanted url.Values) *linkMapping {
	sent := c.url.Query()
	m := &linkMapping{call: c, arguments: c.arguments()}
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		// The API may spell a list in its own way.
		if strings.Join(wanted[key], ",") != strings.Join(sent[key], ",") {
			m.set(key, wanted[key])
		}
	}
	for _, argument := range c.operation().Arguments {
		name := argument.WireName()
		if argument.Paging != "" && sent.Has(name) && !wanted.Has(name) {
			m.arguments = m.arguments.Without(argument.Name)
		}
	}
	return m
}

func (m *linkMapping) set(key string, values []string) {
	argument, member := m.call.queryArgument(key)
	if argument == nil || argument.Members != nil && m.call.Builder.Reserves(key) {
		m.unmapped = m.unmapped || !m.call.isCredential(key, values[0])
		return
	}
	place := catalog.Place{Argument: argument.Name, Member: member}
	isList := slices.Equal(m.call.schemaAt(place).Types(), []schema.Type{schema.Array})
	isDelimited := argument.Encoding.Style != "" && !argument.Encoding.Explode
	switch {
	case isList && isDelimited:
		// Joined again, the pieces are the link's own text, whichever the delimiter.
		m.arguments = with(m.arguments, place, rawjson.Strings(splitList(argument.Encoding.Style, values)))
	case isList:
		m.arguments = with(m.arguments, place, rawjson.Strings(values))
	case len(values) > 1:
		m.unmapped = true
	default:
		m.arguments = with(m.arguments, place, rawjson.Quote(values[0]))
	}
	pages := m.call.pages()
	if argument.Paging != "" || slices.Contains([]catalog.Place{pages.Number, pages.Offset, pages.Cursor}, place) {
		m.changedPage = true
	} else {
		m.changedOther = true
	}
}

func splitList(style catalog.Style, values []string) []string {
	delimiter := request.Delimiter(style)
	return strings.Split(strings.Join(values, delimiter), delimiter)
}

func (c *Call) schemaAt(place catalog.Place) *schema.Schema {
	s := c.Checker.Schema().Property(place.Argument)
	if place.Member == "" {
		return s
	}
	return s.Member(place.Member)
}

// isCredential reports whether a pair of a link's query only repeats the credential, which each request gets anew.
func (c *Call) isCredential(key, value string) bool {
	isSignature := catalog.IsOfAWSSignature(key) && c.Catalog.SignsForAWS()
	return value == secret.Mask || isSignature || slices.ContainsFunc(c.Catalog.Schemes, func(scheme catalog.Scheme) bool {
		return scheme.In == catalog.Query && strings.EqualFold(scheme.Key, key)
	})
}

// queryArgument returns the argument that sends a query key, and which member of it, if it is an object.
func (c *Call) queryArgument(key string) (argument *catalog.Argument, member string) {
	for i := range c.operation().Arguments {
		a := &c.operation().Arguments[i]
		if a.In != catalog.Query || a.Fixed != "" {
			continue
		}
		if a.WireName() == key {
			return a, ""
		}
		if found := c.memberSentAs(a, key); found != "" {
			argument = a
			member = found
		}
	}
	return argument, member
}

// memberSentAs returns the member of an object that is written with a key, such as page[after], or "".
func (c *Call) memberSentAs(a *catalog.Argument, key string) string {
	if a.Encoding.Style == catalog.DeepObject {
		rest, isBelow := strings.CutPrefix(key, a.WireName()+"[")
		member, isClosed := strings.CutSuffix(rest, "]")
		if isBelow && isClosed && !strings.Contains(member, "[") {
			return member
		}
		return ""
	}
	isExploded := a.Encoding.MediaType == "" && (a.Encoding.Style == "" || a.Encoding.Explode)
	if isExploded && c.Checker.Schema().Property(a.Name).Resolved().Property(key) != nil {
		return key
	}
	return ""
}
