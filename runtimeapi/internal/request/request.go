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
	"github.com/openapi2mcp/openapi2mcp/internal/shared/tool"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Builder builds the requests of one operation. It is safe for concurrent use.
type Builder struct {
	Operation *catalog.Operation
	Decoder   *schema.Decoder  // of the operation's catalog, for the layout of XML
	Server    *url.URL         // the base URL, as ServerURL returns it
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

// Build returns the request for values, which an arguments.Checker has checked. It sends nothing.
// Its error names every argument at fault. A file that is read by path counts against the memory share in ctx.
func (b *Builder) Build(ctx context.Context, values rawjson.Object) (*http.Request, error) {
	op := b.Operation
	d := draft{path: map[string]string{}, header: http.Header{}, body: values.Get(tool.StepsArgument(op))}
	mediaType := gjson.Parse(values.Get(tool.MediaTypeArgument(op))).Str
	givesSteps := b.givesSteps(&d, mediaType)
	if i := slices.IndexFunc(op.Arguments, func(a catalog.Argument) bool { return a.GuardsBody() }); givesSteps && i >= 0 {
		// A step could change what the server fixes or hides.
		return nil, fmt.Errorf("body: a list of JSON Patch steps cannot go with the field %q", op.Arguments[i].WireName())
	}
	var faults []error
	for i := range op.Arguments {
		argument := &op.Arguments[i]
		value, err := valueOf(argument, values, givesSteps)
		if err == nil && value != "" {
			err = b.place(&d, argument, value)
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", argument.Name, err))
		}
	}
	for _, member := range values {
		if _, isAnnotation := op.Body.Annotated(member.Key); isAnnotation {
			d.fields = append(d.fields, member)
		}
	}
	if faults != nil {
		return nil, errors.Join(faults...)
	}
	path, err := b.path(d.path)
	if err != nil {
		return nil, err
	}
	body, mediaType, err := b.body(ctx, &d, mediaType)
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
	d.setUnlessGiven("Content-Type", mediaType)
	d.setUnlessGiven("Accept", op.Accept)
	d.setUnlessGiven("Cookie", joinPairs(d.cookies, "; "))
	return request, nil
}

func (d *draft) setUnlessGiven(header, value string) {
	if value != "" && d.header[header] == nil {
		d.header[header] = []string{value}
	}
}

// valueOf returns the JSON value that is sent for an argument, or "". A JSON Patch takes the place of the fields' defaults.
func valueOf(argument *catalog.Argument, values rawjson.Object, givesSteps bool) (string, error) {
	switch {
	case argument.Unsent:
		return "", nil
	case givesSteps && argument.In == catalog.Field:
		return values.Get(argument.Name), nil
	}
	value := cmp.Or(argument.Fixed, values.Get(argument.Name), argument.Default)
	if argument.Members == nil {
		return value, nil
	}
	return withMembers(argument, value, argument.Fixed == "" && values.Get(argument.Name) != "")
}

// place adds an argument's JSON value to the draft.
func (b *Builder) place(d *draft, argument *catalog.Argument, text string) error {
	switch {
	case argument.In == catalog.Field:
		d.fields = append(d.fields, rawjson.Member{Key: argument.WireName(), Value: text})
		return nil
	case argument.In == catalog.WholeBody:
		d.body = text
		return nil
	case text == "null":
		return nil // a parameter that is fixed as null is never sent
	}
	value := gjson.Parse(text)
	if err := checkRepeatedKeys(value); err != nil {
		return err
	}
	return b.placeParameter(d, argument, value)
}

func (b *Builder) placeParameter(d *draft, argument *catalog.Argument, value gjson.Result) (err error) {
	name := argument.WireName()
	switch argument.In {
	case catalog.Path:
		d.path[name], err = pathValue(argument, value)
	case catalog.Query, catalog.QueryString:
		pairs := queryPairs(argument, value)
		d.query = append(d.query, pairs...)
		err = b.checkKeys(argument, catalog.Query, pairs)
	case catalog.Cookie:
		pairs, invalid := cookiePairs(name, argument.Encoding, value)
		d.cookies = append(d.cookies, pairs...)
		err = errors.Join(invalid, b.checkKeys(argument, catalog.Cookie, pairs))
	case catalog.Header:
		if argument.Encoding.Style == catalog.HeaderPrefix {
			return b.setPrefixedHeaders(d.header, name, value)
		}
		err = setHeader(d.header, name, expand(name, argument.Encoding, value, verbatim))
	}
	return err
}

func setHeader(header http.Header, name, text string) error {
	if strings.ContainsFunc(text, isControl) {
		return errors.New("a header cannot hold a line break or a control character")
	}
	header.Set(name, text)
	return nil
}

// setPrefixedHeaders sets a header for each member of an object.
func (b *Builder) setPrefixedHeaders(header http.Header, prefix string, object gjson.Result) error {
	if !object.IsObject() {
		return errors.New("must be an object of names and values")
	}
	reserved := b.reservedKeys(catalog.Header)
	for key, value := range object.All() {
		name := prefix + key.Str
		if key.Str == "" || escape(key.Str) != key.Str {
			return fmt.Errorf("%q cannot end the name of a header; use letters, digits and -._~", key.Str)
		}
		if err := cmp.Or(reserved.refuse(name), setHeader(header, name, rawjson.Text(value))); err != nil {
			return err
		}
	}
	return nil
}

func isControl(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f }
