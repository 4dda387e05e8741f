package main

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse"
)

// parseForServing reads the document of a server. There, --header is first of all for the API, and the document may be
// on another party's host. So that host gets the header only if it gives no document without it, or is the API's own.
func parseForServing(ctx context.Context, options parse.Options, baseURL string) (*parse.Result, error) {
	document, err := url.Parse(options.Spec)
	isFetched := err == nil && document.Host != ""
	isAtTheAPI := isFetched && baseURL != "" && isAtOriginOf(document, baseURL)
	if !isFetched || isAtTheAPI || len(options.Header) == 0 {
		return parse.Parse(ctx, options)
	}
	withoutHeader := options
	withoutHeader.Header = nil
	parsed, err := parse.Parse(ctx, withoutHeader)
	// An API's own host may show a signed-in caller more operations.
	if err != nil || isAtOriginOf(document, cmp.Or(baseURL, parsed.Catalog.Server)) {
		return parse.Parse(ctx, options)
	}
	return parsed, nil
}

// isAtOriginOf reports whether an address, which may be relative to document, has that document's scheme and host.
func isAtOriginOf(document *url.URL, address string) bool {
	other, err := document.Parse(address)
	return err == nil && other.Scheme == document.Scheme && strings.EqualFold(other.Host, document.Host)
}
