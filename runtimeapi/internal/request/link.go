package request

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Reserves reports whether a query key is one that only the server may set: a credential's, a fixed value's or the method's.
func (b *Builder) Reserves(key string) bool {
	if b.reservedKeys(catalog.Query).refuse(key) != nil || b.memberKeysOfOthers(nil, catalog.Query).refuse(key) != nil {
		return true
	}
	// An object that is fixed may be written with a key for each member.
	return slices.ContainsFunc(b.fixedPairs(), func(p pair) bool { return strings.EqualFold(p.key, escape(key)) })
}

func (b *Builder) fixedPairs() []pair {
	var pairs []pair
	for i := range b.Operation.Arguments {
		argument := &b.Operation.Arguments[i]
		inQuery := argument.In == catalog.Query || argument.In == catalog.QueryString
		if inQuery && argument.Fixed != "" && argument.Fixed != "null" {
			pairs = append(pairs, queryPairs(argument, gjson.Parse(argument.Fixed))...)
		}
	}
	return pairs
}

// Relink points a URL that Build made at a link, which has a query with no reserved key, and may have a path.
// The URL keeps its origin, and the pairs of its query that the server sets.
func (b *Builder) Relink(built, link *url.URL) {
	var pairs []string
	for text := range strings.SplitSeq(built.RawQuery, "&") {
		escaped, _, _ := strings.Cut(text, "=")
		if key, _ := url.QueryUnescape(escaped); b.Reserves(key) {
			pairs = append(pairs, text)
		}
	}
	built.RawQuery = strings.Trim(strings.Join(append(pairs, link.RawQuery), "&"), "&")
	if link.Path != "" {
		built.Path = link.Path
		built.RawPath = link.RawPath
	}
}
