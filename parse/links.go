package parse

import (
	"net/url"
	"slices"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// linkLimits returns what a server that has some of the document's operations must know of them all.
func (b *builder) linkLimits(served int) catalog.LinkLimits {
	limits := catalog.LinkLimits{OwnPathOnly: served < len(b.api.Operations) || len(b.api.Unreadable) > 0}
	for _, op := range b.api.Operations {
		if op.Query == "" {
			continue
		}
		query, _ := url.ParseQuery(op.Query) // spec has encoded it
		for key := range query {
			limits.Selectors = append(limits.Selectors, key)
		}
	}
	slices.Sort(limits.Selectors)
	limits.Selectors = slices.Compact(limits.Selectors)
	return limits
}
