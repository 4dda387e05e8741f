package spec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Parameter is an input outside the body.
type Parameter struct {
	Name        string
	In          catalog.Location
	Description string
	Required    bool
	Deprecated  bool
	Encoding    catalog.Encoding
	Schema      *tree.Node
	// Default is a JSON value to send when a call gives none, from elsewhere than Schema.
	Default string
	// Fixed is a JSON value that every call sends.
	Fixed string
	// Settings is its x-mcp, or nil.
	Settings *tree.Node
}

// request reads an operation's parameters and body.
func (r *reader) request(op *Operation, item, node *tree.Node) error {
	var declared []*tree.Node
	positions := map[[2]string]int{}
	for _, level := range []*tree.Node{item, node} {
		list, err := r.Resolve(level.Get("parameters"))
		if err != nil {
			return err
		}
		for member := range list.Items {
			parameter, err := r.Resolve(member)
			if err != nil {
				return err
			}
			if earlier, overrides := positions[identity(parameter)]; overrides {
				declared[earlier] = parameter
			} else {
				positions[identity(parameter)] = len(declared)
				declared = append(declared, parameter)
			}
		}
	}

	op.Parameters = slices.Grow(op.Parameters, len(declared))
	var form []*tree.Node
	for _, parameter := range declared {
		switch in := strings.ToLower(parameter.Get("in").String()); in {
		case "body":
			op.Body = r.swaggerBody(node, parameter)
		case "formdata":
			form = append(form, parameter)
		default:
			p, err := r.parameter(op, parameter, catalog.Location(in))
			if err != nil && parameter.Get("required").True() {
				return err
			} else if err != nil {
				r.Problems.Warn(err, "it is left out")
			} else if p.Fixed != "" || !setByServer(p) {
				op.Parameters = append(op.Parameters, p)
			}
		}
	}
	op.Parameters = r.withSpringPaging(op.Node, op.Parameters)
	if form != nil && op.Body == nil {
		op.Body = r.swaggerForm(node, form)
	}
	body, err := r.Resolve(node.Get("requestBody"))
	if body != nil {
		op.Body = r.body(body)
	}
	return err
}

func identity(parameter *tree.Node) [2]string {
	in := parameter.Get("in").String()
	name := parameter.Get("name").String()
	if in == "header" {
		name = strings.ToLower(name)
	}
	return [2]string{in, name}
}

func (r *reader) parameter(op *Operation, node *tree.Node, in catalog.Location) (Parameter, error) {
	p := Parameter{
		Name: node.Get("name").String(), In: in, Description: r.text(node.Get("description")),
		Required: node.Get("required").True(), Deprecated: node.Get("deprecated").True(),
		Schema: cmp.Or(node.Get("schema"), node), // in 2.0 a parameter is its own schema
	}
	p.Settings = cmp.Or(node.Get("x-mcp"), r.Optional(p.Schema).Get("x-mcp"))
	isThis := func(variable pathtemplate.Variable) bool { return variable.Text == p.Name }
	if p.In == "" && slices.ContainsFunc(pathtemplate.Variables(op.Path), isThis) {
		p.In = catalog.Path
	}
	switch {
	case !slices.Contains([]catalog.Location{catalog.Path, catalog.Query, catalog.QueryString, catalog.Header, catalog.Cookie}, p.In):
		return p, node.Errorf("the parameter %q needs in: path, query, header or cookie", p.Name)
	case p.Name == "" && p.In != catalog.QueryString, p.In == catalog.Header && !isToken(p.Name):
		return p, node.Errorf("%q cannot be the name of a %s parameter", p.Name, p.In)
	}

	for media := range node.Get("content").Members {
		p.Encoding.MediaType = media.Key
		p.Schema = r.Optional(media).Get("schema")
		return p, nil
	}
	if node.Get("schema") == nil && (r.swagger || node.Get("collectionFormat") != nil) {
		p.Encoding = collectionFormat(node)
	} else {
		source := openapi3.Parameter{In: string(p.In), Style: style(node), Explode: explode(node)}
		if method, err := source.SerializationMethod(); err == nil {
			p.Encoding = catalog.Encoding{Style: catalog.Style(method.Style), Explode: method.Explode}
		}
	}
	if p.In == catalog.Path && r.spansSegments(node) {
		p.Encoding.Slashes = true
	} else {
		p.Encoding.Reserved = node.Get("allowReserved").True()
	}
	p.Fixed = r.requiredAccept(op, p)
	return r.withAzureSettings(p, node), nil
}

// spansSegments reports whether a parameter of the path is marked as one whose value keeps its slashes.
func (r *reader) spansSegments(node *tree.Node) bool {
	// From 3.2 on allowReserved has a meaning in a path, which leaves out slashes. Before, authors used it for them.
	byAllowReserved := node.Get("allowReserved").True() && r.version < "3.2"
	bySpeakeasy := node.Get("x-speakeasy-param-encoding-override").String() == "allowReserved"
	byExtension := node.Get("x-multi-segment").True() || node.Get("x-ms-skip-url-encoding").True()
	return byAllowReserved || bySpeakeasy || byExtension
}

// requiredAccept returns, as JSON, the default or only value of a required Accept header, and otherwise "".
// OpenAPI says to ignore that header, but APIs choose their version by it.
func (r *reader) requiredAccept(op *Operation, p Parameter) string {
	if p.In != catalog.Header || !p.Required || !strings.EqualFold(p.Name, "Accept") {
		return ""
	}
	s := r.Optional(p.Schema)
	values := cmp.Or(s.Get("default"), s.Get("const"), s.Get("enum")).Strings()
	if len(values) != 1 || !strings.Contains(values[0], "/") {
		return ""
	}
	isJSON := func(mediaType string) bool { return strings.Contains(mediaType, "json") }
	if !isJSON(values[0]) && slices.ContainsFunc(op.Reply.MediaTypes, isJSON) {
		return ""
	}
	return rawjson.Quote(values[0])
}

func style(node *tree.Node) string {
	for _, known := range []catalog.Style{
		catalog.Simple, catalog.Label, catalog.Matrix, catalog.Form,
		catalog.SpaceDelimited, catalog.PipeDelimited, catalog.DeepObject, catalog.RawCookie,
	} {
		if strings.EqualFold(node.Get("style").String(), string(known)) {
			return string(known)
		}
	}
	return ""
}

// explode returns nil where the style's default holds. kin-openapi's default is wrong for simple in a query.
func explode(node *tree.Node) *bool {
	if node.Get("explode") == nil && style(node) != string(catalog.Simple) {
		return nil
	}
	return openapi3.Ptr(node.Get("explode").True())
}

// collectionFormat reads 2.0's way of writing a list, which unlike 3's defaults to commas.
func collectionFormat(node *tree.Node) catalog.Encoding {
	switch node.Get("collectionFormat").String() {
	case "multi":
		return catalog.Encoding{Style: catalog.Form, Explode: true}
	case "ssv":
		return catalog.Encoding{Style: catalog.SpaceDelimited}
	case "tsv":
		return catalog.Encoding{Style: catalog.TabDelimited}
	case "pipes":
		return catalog.Encoding{Style: catalog.PipeDelimited}
	}
	if node.Get("type").String() != "array" {
		return catalog.Encoding{}
	}
	return catalog.Encoding{Style: catalog.Form}
}

// setByServer reports whether a model must not choose a header: OpenAPI says to
// ignore it, or it frames the request, or it would change the method.
func setByServer(p Parameter) bool {
	return p.In == catalog.Header && slices.Contains([]string{
		"accept", "content-type", "accept-encoding", "content-length", "host", "connection", "transfer-encoding", "upgrade", "te", "expect",
		"cookie", "proxy-authorization", "user-agent", "x-http-method-override", "x-http-method", "x-method-override",
	}, strings.ToLower(p.Name))
}
