package paging

import (
	"context"
	"slices"
	"strings"
)

// headerLink is one link of a Link header (RFC 8288).
type headerLink struct {
	target     string
	parameters map[string]string // in lower case, and unquoted
}

// has reports whether the link has one of some relations to the reply. With an anchor, it is about something else.
func (l headerLink) has(relations ...string) bool {
	return l.parameters["anchor"] == "" && slices.ContainsFunc(strings.Fields(l.parameters["rel"]), func(relation string) bool {
		return slices.Contains(relations, relation)
	})
}

// isNextPage is false for a next link that the API marks as having no results.
func (l headerLink) isNextPage() bool { return l.has("next") && l.parameters["results"] != "false" }

// HasNextLink reports whether Link headers point to a next page.
func HasNextLink(headers []string) bool {
	return slices.ContainsFunc(parseLinks(headers), headerLink.isNextPage)
}

func (c *Call) fromLinkHeader(ctx context.Context, headers []string) Next {
	var next Next
	for _, link := range parseLinks(headers) {
		if link.isNextPage() {
			return c.fromURL(ctx, link.target)
		}
		if link.has("next", "prev", "previous", "first", "last") {
			next.Outcome = Last // the API pages by links, and has none to a next page
		}
	}
	return next
}

func parseLinks(headers []string) []headerLink {
	var links []headerLink
	for _, rest := range headers {
		for strings.Contains(rest, "<") {
			link := headerLink{parameters: map[string]string{}}
			_, rest, _ = strings.Cut(rest, "<")
			link.target, rest, _ = strings.Cut(rest, ">")
			rest = link.readParameters(rest)
			links = append(links, link)
		}
	}
	return links
}

// readParameters reads up to the next link, and returns the rest. Of a repeated parameter, the first counts.
func (l headerLink) readParameters(text string) (rest string) {
	var parameter strings.Builder
	finish := func() {
		name, value, _ := strings.Cut(strings.ToLower(parameter.String()), "=")
		name = strings.TrimSpace(name)
		if _, repeated := l.parameters[name]; !repeated {
			l.parameters[name] = strings.Trim(value, " \t'")
		}
		parameter.Reset()
	}
	defer finish()
	quoted := false
	for i := 0; i < len(text); i++ {
		switch character := text[i]; {
		case character == '"':
			quoted = !quoted
		case quoted && character == '\\' && i+1 < len(text):
			i++
			parameter.WriteByte(text[i])
		case quoted:
			parameter.WriteByte(character)
		case character == ',', character == '<':
			return text[i:]
		case character == ';':
			finish()
		default:
			parameter.WriteByte(character)
		}
	}
	return ""
}
