package paging

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/send"
)

// This file decides which links may be followed. A link is the API's text, and is sent with the caller's credentials
// under the name of a read, so it must not lead to any other operation.

// carriedLink returns what a mark carries of a link: its query, less all that the server sets, after its path if that is needed.
// It returns false if the link must not be followed. newQuery says that the query differs from the request's.
func (c *Call) carriedLink(target *url.URL, newQuery bool) (string, bool) {
	if !send.SameOrigin(c.url, target) {
		return "", false
	}
	query, ok := c.carriedQuery(target.RawQuery)
	if !ok {
		return "", false
	}
	link := "?" + query
	switch {
	case c.isOwnPath(target):
		sent, _ := c.carriedQuery(c.url.RawQuery)
		if query == sent {
			return "", false // only what was left out chooses the page
		}
		if c.followsLink {
			link = c.url.EscapedPath() + link // which may not be the path that the arguments spell
		}
	case c.mayReach(target):
		link = target.EscapedPath() + link
	case newQuery && !c.followsLink && path.Base(target.Path) == path.Base(c.url.Path):
		// The same list has two addresses, as in /me/messages and /users/7/messages. The request's own takes the query too.
	default:
		return "", false
	}
	return link, !strings.Contains(link, secret.Mask)
}

// carriedQuery leaves out the pairs that the server sets. It returns false if another would choose an operation,
// or if one is for a parameter that must never be sent.
func (c *Call) carriedQuery(query string) (string, bool) {
	var kept []string
	for pair := range strings.SplitSeq(query, "&") {
		escaped, value, _ := strings.Cut(pair, "=")
		key, _ := url.QueryUnescape(escaped) // the whole query has been parsed
		isKey := func(other string) bool { return strings.EqualFold(other, key) }
		isNeverSent := slices.ContainsFunc(c.operation().Arguments, func(a catalog.Argument) bool {
			return a.In == catalog.Query && a.Fixed == "null" && isKey(a.WireName())
		})
		switch {
		case isNeverSent:
			return "", false
		case pair == "", c.Builder.Reserves(key), c.isCredential(key, value):
		case slices.ContainsFunc(c.Catalog.LinkLimits.Selectors, isKey) && !c.sends(key, value):
			return "", false
		default:
			kept = append(kept, pair)
		}
	}
	return strings.Join(kept, "&"), true
}

// sends reports whether the call's own request has a pair, whose value is still escaped.
func (c *Call) sends(key, escaped string) bool {
	value, _ := url.QueryUnescape(escaped)
	return slices.Contains(c.url.Query()[key], value)
}

// isOwnPath reports whether a link has the request's path. Some APIs change its case, which then is not adopted.
func (c *Call) isOwnPath(target *url.URL) bool {
	own := strings.TrimSuffix(c.url.Path, "/")
	linked := strings.TrimSuffix(target.Path, "/")
	return own == linked || target.RawQuery != "" && strings.EqualFold(own, linked)
}

// mayReach reports whether a path is within the API, and is known not to be another operation's.
func (c *Call) mayReach(target *url.URL) bool {
	own := c.operation()
	below, isInAPI := strings.CutPrefix(target.Path, strings.TrimSuffix(c.Builder.Server.Path, "/")+"/")
	if !isInAPI || own.Method != http.MethodGet || c.Catalog.LinkLimits.OwnPathOnly {
		return false
	}
	segments := strings.Split(strings.ToLower(strings.TrimSuffix(below, "/")), "/")
	hasEscapedSlash := strings.Count(target.EscapedPath(), "/") != strings.Count(target.Path, "/")
	if hasEscapedSlash || slices.ContainsFunc(segments, isAmbiguous) {
		return false
	}
	fixesPath := slices.ContainsFunc(own.Arguments, func(a catalog.Argument) bool { return a.In == catalog.Path && a.Fixed != "" })
	if fixesPath && !c.keepsFixedPath(segments) {
		return false
	}
	return !slices.ContainsFunc(c.Catalog.Operations, func(other *catalog.Operation) bool {
		if other.Server == own.Server {
			return other.Route() != own.Route() && couldRoute(other, segments)
		}
		// Its base path is another, so its route may start anywhere.
		whole := strings.Split(strings.ToLower(strings.Trim(target.Path, "/")), "/")
		for start := range whole {
			if couldRoute(other, whole[start:]) {
				return true
			}
		}
		return false
	})
}

// keepsFixedPath reports whether a link's segments start as the request's do, for the length of the operation's route.
func (c *Call) keepsFixedPath(segments []string) bool {
	below := strings.TrimPrefix(c.url.Path, strings.TrimSuffix(c.Builder.Server.Path, "/")+"/")
	sent := strings.Split(strings.ToLower(strings.TrimSuffix(below, "/")), "/")
	kept := min(len(sent), strings.Count(strings.TrimSuffix(c.operation().Route(), "/"), "/"))
	return len(segments) >= kept && slices.Equal(segments[:kept], sent[:kept])
}

// isAmbiguous reports whether servers differ in how they route a decoded segment.
func isAmbiguous(segment string) bool {
	return strings.Trim(segment, ". ") == "" || strings.ContainsAny(segment, `\%;?#`) || strings.ContainsFunc(segment, unicode.IsControl)
}

// couldRoute reports whether a server might take segments, in lower case, for an operation's path. In doubt it says yes.
func couldRoute(op *catalog.Operation, segments []string) bool {
	templates := pathtemplate.Segments(strings.ToLower(strings.Trim(op.Route(), "/")))
	takesSlashes := slices.ContainsFunc(op.Arguments, func(a catalog.Argument) bool { return a.In == catalog.Path && a.Encoding.Slashes })
	for i, template := range templates {
		if i >= len(segments) || !couldMatch(template, segments[i], takesSlashes) {
			return false
		}
		if takesSlashes && template.HasVariable {
			return true
		}
	}
	return len(segments) == len(templates)
}

func couldMatch(template pathtemplate.Segment, segment string, takesSlashes bool) bool {
	// Many frameworks route /purge.json as /purge.
	bare := strings.TrimSuffix(segment, path.Ext(segment))
	if !template.HasVariable {
		return segment == template.Text || bare == template.Text
	}
	endsAlike := takesSlashes || strings.HasSuffix(segment, template.Suffix) || strings.HasSuffix(bare, template.Suffix)
	return strings.HasPrefix(segment, template.Prefix) && endsAlike
}
