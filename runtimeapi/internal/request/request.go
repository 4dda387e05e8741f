// Package request turns checked arguments into the HTTP request that the document describes.
package request

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Builder builds the requests of one operation.
type Builder struct {
	Operation *catalog.Operation
	Schema    *schema.Schema // of the arguments, for XML's layout
	Decoder   *schema.Decoder
	Server    *url.URL
	Schemes   []catalog.Scheme // whose keys no argument may set
	Files     *os.Root         // where uploads may read by path; nil is nowhere
}

// draft gathers the parts of a request.
type draft struct {
	path    map[string]string
	query   []pair
	cookies []pair
	header  http.Header
	fields  rawjson.Object
	body    string
}

// Build returns the request for values. Its error names every argument at fault.
func (b *Builder) Build(ctx context.Context, values rawjson.Object) (*http.Request, error) {
	op := b.Operation
	d := draft{path: map[string]string{}, header: http.Header{}}
	var faults []error
	for i := range op.Arguments {
		argument := &op.Arguments[i]
		if value := cmp.Or(argument.Fixed, values.Get(argument.Name)); value != "" {
			if err := b.place(&d, argument, gjson.Parse(value)); err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", argument.Name, err))
			}
		}
	}
	if faults != nil {
		return nil, errors.Join(faults...)
	}
	path, err := b.path(d.path)
	if err != nil {
		return nil, err
	}
	body, mediaType, err := b.body(&d)
	if err != nil {
		return nil, err
	}

	target := b.Server.Scheme + "://" + b.Server.Host + strings.TrimSuffix(b.Server.EscapedPath(), "/") + path
	if query := strings.Trim(op.Query+"&"+joinPairs(d.query, "&"), "&"); query != "" {
		target += "?" + query
	}
	request, err := http.NewRequestWithContext(ctx, op.Method, target, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = d.header
	for name, value := range map[string]string{"Content-Type": mediaType, "Accept": op.Accept, "Cookie": joinPairs(d.cookies, "; ")} {
		if value != "" && d.header[name] == nil {
			d.header[name] = []string{value}
		}
	}
	return request, nil
}

func (b *Builder) place(d *draft, argument *catalog.Argument, value gjson.Result) (err error) {
	name := argument.WireName()
	switch argument.In {
	case catalog.Path:
		d.path[name], err = pathValue(name, argument.Encoding, value)
	case catalog.Query, catalog.QueryString:
		pairs := queryPairs(argument, value)
		d.query, err = append(d.query, pairs...), b.guard(argument, catalog.Query, pairs)
	case catalog.Cookie:
		pairs, invalid := cookiePairs(name, argument.Encoding, value)
		d.cookies, err = append(d.cookies, pairs...), errors.Join(invalid, b.guard(argument, catalog.Cookie, pairs))
	case catalog.Header:
		text := expand(name, argument.Encoding, value, verbatim)
		if strings.ContainsFunc(text, isControl) {
			return errors.New("a header cannot hold a line break or a control character")
		}
		d.header.Set(name, text)
	case catalog.Field:
		d.fields = append(d.fields, rawjson.Member{Key: name, Value: value.Raw})
	case catalog.WholeBody:
		d.body = value.Raw
	}
	return err
}

// guard refuses an argument whose keys, which a model may choose freely, would
// set a credential, a fixed value or the method.
func (b *Builder) guard(argument *catalog.Argument, in catalog.Location, pairs []pair) error {
	for _, p := range pairs {
		key, _ := url.QueryUnescape(p.key)
		if argument.Fixed != "" || key == argument.WireName() && argument.In == in {
			continue
		}
		if b.reserved(in, key) {
			return fmt.Errorf("%q is set by the server and cannot be given", key)
		}
	}
	return nil
}

func (b *Builder) reserved(in catalog.Location, key string) bool {
	// Servers read both "tenant[0]" and "Tenant" as "tenant".
	sets := func(name string) bool {
		return strings.EqualFold(key, name) || len(key) > len(name) && key[len(name)] == '[' && strings.EqualFold(key[:len(name)], name)
	}
	if in == catalog.Query {
		always, _ := url.ParseQuery(b.Operation.Query)
		for name := range always {
			if sets(name) {
				return true
			}
		}
		if sets("_method") || sets("access_token") {
			return true
		}
	}
	return slices.ContainsFunc(b.Schemes, func(s catalog.Scheme) bool { return s.In == in && sets(s.Key) }) ||
		slices.ContainsFunc(b.Operation.Arguments,
			func(a catalog.Argument) bool { return a.Fixed != "" && a.In == in && sets(a.WireName()) })
}

func isControl(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f }
