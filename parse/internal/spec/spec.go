// Package spec reads Swagger 2.0 and each OpenAPI 3 into one model, repairing what has one obvious meaning.
// Schemas stay as nodes of the tree.
//
// kin-openapi supplies the rules for styles, servers and security schemes. Its
// loader is not used: it fails on faults in unused parts, and loses digits, order and positions.
package spec

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/load"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// API is a whole document.
type API struct {
	Title, Version, Description string
	// StrictRefs says that keywords beside a schema's $ref bind, as they do from 3.1.
	StrictRefs bool
	// Server is the base URL of the root. It is only a path if the host cannot be known.
	Server     string
	Tags       map[string]string // descriptions, by name
	Schemes    []catalog.Scheme
	Operations []*Operation
	Settings   *tree.Node // the root's x-mcp
	// Unreadable are the path items whose operations cannot even be counted.
	Unreadable []error
}

// Operation is one method of one path.
type Operation struct {
	Node *tree.Node
	// Item is the path item that holds Node.
	Item *tree.Node
	// Keys lead from the root to the operation, as they are written: paths, a path and a method.
	Keys   []string
	Method string
	// Path is as the document has it. Names, filters and messages use it.
	Path string
	// Template is Path with each variable in plain braces. It keeps a query or a fragment that the document appends.
	Template string
	// Query holds the encoded pairs in Path that every call sends.
	Query string

	ID, Summary, Description string
	// DescribedByPath says that Description is the path's, and may be about another method.
	DescribedByPath bool
	Tags            []string
	Deprecated      bool
	Settings        Settings

	Server     string
	Security   []catalog.Requirement
	Anonymous  bool // it takes no credential in the request
	Parameters []Parameter
	Body       *Body
	Reply      Reply
	// serverQuery is the query of the server's URL, as it is written.
	serverQuery string
	// overloads says that Path is one of x-ms-paths, whose query may serve only to tell it from another.
	overloads bool
	// Err says why the request cannot be known.
	Err error
}

// Label names the operation in messages. One that stands for a saved script has no method, and goes by its ID.
func (o *Operation) Label() string {
	if o.Method == "" {
		return "script " + o.ID
	}
	return o.Method + " " + o.Path
}

// Group is what its toolset is named for: the author's choice, or else its first tag.
func (o *Operation) Group() string { return cmp.Or(o.Settings.Toolset, cmp.Or(o.Tags...)) }

type reader struct {
	*load.Document
	swagger     bool
	version     string // of OpenAPI
	rootServers []string
	schemes     map[string]string // our names, by the document's
	schemeKeys  map[string]string // the document's names, by the URIs that stand for them
	mutualTLS   map[string]bool   // by the document's names
}

// Read returns the API that a document describes. It fails only if the document is not OpenAPI, or its paths cannot be
// read. Other faults go to the document's problems, or to an operation's Err.
func Read(d *load.Document) (*API, error) {
	root := d.Root
	version := cmp.Or(root.Get("openapi"), root.Get("swagger"))
	major, _, _ := strings.Cut(version.String(), ".")
	switch {
	case root.Is(tree.Null):
		return nil, root.Errorf("the file is empty, not an OpenAPI document")
	case root.Get("swaggerVersion") != nil:
		return nil, root.Errorf("this is Swagger 1; convert it to OpenAPI 2.0 or 3")
	case version == nil:
		return nil, root.Errorf("this is not an OpenAPI document: it has no openapi or swagger key at the top")
	case major != "2" && major != "3":
		return nil, version.Errorf("OpenAPI version %q is not one of 2.0, 3.0, 3.1 and 3.2", version.Text)
	}

	r := reader{Document: d, swagger: major == "2", version: version.Text}
	info := d.Optional(root.Get("info"))
	api := &API{
		Title:       r.text(info.Get("title")),
		Version:     info.Get("version").String(),
		Description: r.text(cmp.Or(info.Get("summary"), info.Get("description"))),
		StrictRefs:  version.Text >= "3.1",
		Tags:        map[string]string{},
		Settings:    d.Optional(root.Get("x-mcp")),
	}
	r.checkOuterSettings(root, "enabled", "prefix", "instructions", "prompts", "tools")
	r.rootServers = r.servers(root)
	api.Server, _ = r.server(root)
	for tag := range d.Optional(root.Get("tags")).Items {
		api.Tags[tag.Get("name").String()] = r.text(tag.Get("description"))
	}
	api.Schemes = r.readSchemes()

	if err := r.readPaths(api, root.Get("paths")); err != nil {
		return nil, err
	}
	ordinary := len(api.Operations)
	if err := r.readPaths(api, root.Get("x-ms-paths")); err != nil {
		return nil, err
	}
	api.fitParametersToAWS()
	api.adoptCredentialParameters()
	for i, op := range api.Operations {
		op.overloads = i >= ordinary
		op.readPath()
		r.addServerQuery(api, op)
	}
	return api, nil
}

// readPaths adds the operations of a Paths Object to api.
func (r *reader) readPaths(api *API, section *tree.Node) error {
	paths, err := r.Resolve(section)
	if err != nil {
		return err
	}
	for member := range paths.Members {
		if strings.HasPrefix(member.Key, "x-") {
			continue
		}
		item, err := r.Resolve(member)
		if err != nil {
			api.Unreadable = append(api.Unreadable, err)
			continue
		}
		r.checkOuterSettings(item, "enabled")
		for node := range item.Members {
			if method := strings.ToUpper(node.Key); isMethod(method) {
				op := r.operation(method, member.Key, item, node)
				op.Keys = []string{section.Key, member.Key, node.Key}
				api.Operations = append(api.Operations, op)
			}
		}
		for node := range item.Get("additionalOperations").Members {
			op := r.operation(node.Key, member.Key, item, node)
			op.Keys = []string{section.Key, member.Key, "additionalOperations", node.Key}
			api.Operations = append(api.Operations, op)
		}
	}
	return nil
}

func isMethod(name string) bool {
	return slices.Contains([]string{"GET", "PUT", "POST", "DELETE", "PATCH", "HEAD", "OPTIONS", "TRACE", "QUERY"}, name)
}

// text reads a description, which some documents keep behind a reference.
func (r *reader) text(n *tree.Node) string { return r.Optional(n).String() }

func (r *reader) operation(method, path string, item, member *tree.Node) *Operation {
	op := &Operation{Node: member, Item: item, Method: method, Path: "/" + strings.TrimPrefix(strings.TrimSpace(path), "/")}
	node, err := r.Resolve(member)
	op.Settings = r.settings(r.Root, item, cmp.Or(node, member))
	if err != nil {
		op.Err = err
		return op
	}
	op.Node = node
	op.ID = node.Get("operationId").String()
	op.Tags = node.Get("tags").Strings()
	op.Deprecated = node.Get("deprecated").True()
	op.Summary = r.text(node.Get("summary"))
	op.Description = r.text(node.Get("description"))
	if op.Summary == "" && op.Description == "" {
		op.Description = r.text(cmp.Or(item.Get("summary"), item.Get("description")))
		op.DescribedByPath = true
	}
	op.Server, op.serverQuery = r.server(node, item, r.Root)
	op.Security, op.Anonymous = r.security(cmp.Or(node.Get("security"), r.Root.Get("security")))
	op.Reply = r.reply(node)
	op.Err = r.request(op, item, node)
	if !isToken(method) {
		op.Err = member.Errorf("%q is not an HTTP method", method)
	}
	return op
}

// isToken reports whether text can be a method or the name of a header.
func isToken(text string) bool { return httpguts.ValidHeaderFieldName(text) }
