package paging

import (
	"net/url"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// NextLink returns the target of rel="next" in Link headers (RFC 8288), or "".
func NextLink(headers []string) string {
	for _, link := range strings.Split(strings.Join(headers, ","), "<")[1:] {
		target, parameters, _ := strings.Cut(link, ">")
		for parameter := range strings.SplitSeq(strings.ToLower(parameters), ";") {
			name, value, _ := strings.Cut(parameter, "=")
			relations := strings.Fields(strings.Trim(value, `", `))
			if strings.TrimSpace(name) == "rel" && slices.Contains(relations, "next") {
				return target
			}
		}
	}
	return ""
}

// fromURL maps the query of the next page's URL onto the tool's arguments.
func (c *Call) fromURL(link string) Next {
	cannotFollow := Next{More: true}
	target, err := c.URL.Parse(link)
	if err != nil {
		return cannotFollow
	}
	// A cursor may hold a semicolon, which ParseQuery takes for a fault.
	wanted, err := url.ParseQuery(strings.ReplaceAll(target.RawQuery, ";", "%3B"))
	if err != nil {
		return cannotFollow
	}
	sent := c.URL.Query()
	m := linkMapping{call: c, arguments: c.Values}
	for key, values := range wanted {
		if !slices.Equal(values, sent[key]) {
			m.set(key, values)
		}
	}

	samePath := strings.TrimSuffix(target.Path, "/") == strings.TrimSuffix(c.URL.Path, "/")
	switch {
	case m.changedPage:
	case !samePath, m.unmapped:
		return cannotFollow // the page is chosen by something that the tool cannot send
	case !m.changedOther:
		return Next{} // the link is to this page, or to the first
	}
	for _, argument := range c.Operation.Arguments {
		name := argument.WireName()
		if argument.Paging != "" && sent.Has(name) && !wanted.Has(name) {
			m.arguments = m.arguments.Without(argument.Name)
		}
	}
	return Next{More: true, Arguments: m.arguments}
}

// linkMapping is the arguments that a link's query has been turned into so far.
type linkMapping struct {
	call      *Call
	arguments rawjson.Object

	changedPage  bool // an argument that chooses the page has a new value
	changedOther bool
	unmapped     bool // the link has a new value that no argument sends
}

func (m *linkMapping) set(key string, values []string) {
	argument, member := m.call.queryArgument(key)
	if argument == nil {
		isCredential := strings.Contains(values[0], secret.Mask)
		m.unmapped = m.unmapped || !isCredential
		return
	}
	given := m.arguments.Get(argument.Name)
	isList := slices.Equal(m.call.Checker.Schema().Property(argument.Name).Types(), []schema.Type{schema.Array})
	value := rawjson.Quote(values[0])
	switch {
	case member != "":
		value = rawjson.ParseObject(given).With(member, value).String()
	case isList && given != "":
		return // the same list, in the API's own spelling
	case isList:
		value = rawjson.Strings(values)
	}
	m.arguments = m.arguments.With(argument.Name, value)
	if argument.Paging != "" {
		m.changedPage = true
	} else {
		m.changedOther = true
	}
}

// queryArgument returns the argument that sends a query key, and which member of it if the key is like page[after].
func (c *Call) queryArgument(key string) (argument *catalog.Argument, member string) {
	for i := range c.Operation.Arguments {
		a := &c.Operation.Arguments[i]
		if a.In != catalog.Query || a.Fixed != "" {
			continue
		}
		if a.WireName() == key {
			return a, ""
		}
		if rest, ok := strings.CutPrefix(key, a.WireName()+"["); ok && a.Encoding.Style == catalog.DeepObject {
			argument = a
			member = strings.TrimSuffix(rest, "]")
		}
	}
	return argument, member
}
