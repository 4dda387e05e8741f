package result

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/reply"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
)

// nextPage returns the arguments of the call that gets the following page, or nil.
func (c *Call) nextPage(r *reply.Reply) rawjson.Object {
	var next rawjson.Object
	if link := nextLink(r.Header["Link"]); link != "" && c.Operation.Effect == catalog.Read {
		next = c.fromURL(link)
	}
	if next == nil && c.Operation.Paged() && c.Operation.Effect != catalog.Irreversible && strings.HasPrefix(r.Data, "{") {
		next = c.fromBody(gjson.Parse(r.Data))
	}
	if next == nil {
		return nil
	}
	// Checking gives each value its type, and drops a continuation that we would refuse.
	checked, err := c.Checker.Check(context.Background(), next.String())
	if text := checked.Values.String(); err != nil || text == c.again().String() || strings.Contains(text, secret.Mask) {
		return nil
	}
	return checked.Values
}

// nextLink returns the target of rel="next" in Link headers (RFC 8288).
func nextLink(headers []string) string {
	for _, link := range strings.Split(strings.Join(headers, ","), "<")[1:] {
		target, parameters, _ := strings.Cut(link, ">")
		for parameter := range strings.SplitSeq(strings.ToLower(parameters), ";") {
			name, value, _ := strings.Cut(parameter, "=")
			if strings.TrimSpace(name) == "rel" && slices.Contains(strings.Fields(strings.Trim(value, `", `)), "next") {
				return target
			}
		}
	}
	return ""
}

// fromURL maps the query of the next page's URL onto the tool's arguments.
func (c *Call) fromURL(link string) rawjson.Object {
	target, err := url.Parse(link)
	if err != nil {
		return nil
	}
	next, sent, wanted := c.again(), c.URL.Query(), target.Query()
	turned, unmapped := false, false
	for key, values := range wanted {
		if slices.Equal(values, sent[key]) {
			continue
		}
		argument, member := c.queryArgument(key)
		if argument == nil {
			unmapped = unmapped || !strings.Contains(values[0], secret.Mask)
			continue
		}
		value := rawjson.Quote(values[0])
		if member != "" {
			value = rawjson.ParseObject(next.Get(argument.Name)).With(member, value).String()
		} else if slices.Equal(c.Checker.Schema().Property(argument.Name).Types(), []schema.Type{schema.Array}) {
			if next.Get(argument.Name) != "" {
				continue // the same list, in the API's own spelling
			}
			value = rawjson.Strings(values)
		}
		next, turned = next.With(argument.Name, value), turned || argument.Paging != ""
	}
	if unmapped && !turned {
		return nil // the page is chosen by something that the tool cannot send
	}
	for _, argument := range c.Operation.Arguments {
		if argument.Paging != "" && sent.Has(argument.WireName()) && !wanted.Has(argument.WireName()) {
			next = next.Without(argument.Name)
		}
	}
	return next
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
			argument, member = a, strings.TrimSuffix(rest, "]")
		}
	}
	return argument, member
}

// pagingFields returns a reply's members by plain lower-case name, with those of the objects that commonly hold paging.
func pagingFields(object gjson.Result, fields map[string]gjson.Result) map[string]gjson.Result {
	for key, value := range object.All() {
		name := plainName(key.Str)
		switch name {
		case "meta", "metadata", "responsemetadata", "pagination", "paging", "pageinfo", "page", "pages", "links",
			"cursor", "cursors", "nextpage", "next":
			if value.IsObject() {
				if strings.HasPrefix(name, "next") {
					fields["next"] = firstText(value, "href", "uri", "url", "link")
				}
				pagingFields(value, fields)
				continue
			}
		}
		if !fields[name].Exists() {
			fields[name] = value
		}
	}
	return fields
}

func plainName(name string) string { return strings.Join(wording.Words(name), "") }

func firstText(object gjson.Result, names ...string) gjson.Result {
	for _, name := range names {
		if value := object.Get(name); value.Str != "" {
			return value
		}
	}
	return gjson.Result{}
}

// fromBody follows the common conventions: a URL, a token or page number, or the last item's id.
func (c *Call) fromBody(data gjson.Result) rawjson.Object {
	fields := pagingFields(data, map[string]gjson.Result{})
	hasMore := false
	for _, name := range []string{"hasmore", "hasnextpage", "hasnext", "more", "istruncated"} {
		if fields[name].Type == gjson.False {
			return nil
		}
		hasMore = hasMore || fields[name].Type == gjson.True
	}
	isURL := func(value gjson.Result) bool {
		return strings.Contains(value.Str, "?") && strings.Contains(value.Str, "=") || strings.Contains(value.Str, "://")
	}
	for _, name := range []string{"next", "nextlink", "odatanextlink", "nexturl", "nexturi", "nextpage", "nextpageurl", "nextpageuri"} {
		if isURL(fields[name]) {
			return c.fromURL(fields[name].Str)
		}
	}
	for _, argument := range c.Operation.Arguments {
		own := plainName(argument.WireName())
		names := []string{"next" + own}
		switch argument.Paging {
		case "":
			continue
		case catalog.Cursor:
			names = append(names, "nextcursor", "nextpagetoken", "nexttoken", "nextmarker", "nextpage", "next", "endcursor",
				"continuationtoken", own, "lastid")
		}
		for _, name := range names {
			if value := fields[name]; (value.Str != "" || value.Num != 0) && (name != "lastid" || hasMore) {
				return c.again().With(argument.Name, rawjson.Quote(rawjson.Text(value)))
			}
		}
		if !hasMore || !strings.HasSuffix(own, "after") || c.Values.Get("ending_before") != "" {
			continue
		}
		if ids := fields["data"].Get("#.id").Array(); len(ids) > 0 {
			return c.again().With(argument.Name, rawjson.Quote(rawjson.Text(ids[len(ids)-1])))
		}
	}
	return nil
}
