package runtimeapi

import (
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// setsHeaders reports whether setsHeader can be true of any argument.
func (o *Options) setsHeaders() bool {
	return len(o.Headers) > 0 || len(o.ForwardHeaders) > 0 || o.AWS.Service != ""
}

// setsHeader reports whether the options give an argument's header its value, so that a model must not.
func (o *Options) setsHeader(header catalog.Argument) bool {
	name := header.WireName()
	isForwarded := slices.ContainsFunc(o.ForwardHeaders, func(forwarded string) bool { return strings.EqualFold(forwarded, name) })
	switch {
	case o.Headers.Values(name) != nil:
		return true
	case isForwarded:
		return header.Fixed == "" || header.Unsent // a value that the document fixes stays
	}
	return o.AWS.Service != "" && catalog.IsOfAWSSignature(name)
}
