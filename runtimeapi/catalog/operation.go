package catalog

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
)

// Effect is what an operation does to the world.
type Effect string

// The effects, from least to most dangerous.
const (
	Read         Effect = "read"         // changes nothing
	Write        Effect = "write"        // changes something that another call can change back
	Irreversible Effect = "irreversible" // cannot be undone, as deleting or paying cannot, so a person is asked first
)

// Effects lists the effects, from least to most dangerous.
func Effects() []Effect { return []Effect{Read, Write, Irreversible} }

// Operation is one request of the API, and the tool that makes it. One that has a Script is a tool and no request.
type Operation struct {
	Name        string
	Title       string
	Description string
	Toolset     string
	Effect      Effect
	Additive    bool // a write that plainly only adds
	Appends     bool // a PUT that makes a new thing each time
	IsQuery     bool // a write only by its method: a POST that plainly only reads
	Searches    bool // a read or a query that finds things by name
	Deprecated  bool
	Resource    string // the URI template under which it is also an MCP resource

	// Script is set if the tool is a saved script. It then has Arguments, and no Method or Path.
	Script *Script

	Method           string
	Path             string   // as in the document
	Query            string   // encoded pairs that every call sends
	ConflictingPaths []string // other operations' paths, which no argument may spell
	Server           string
	Security         []Requirement // alternatives; none means that the document does not say
	Anonymous        bool          // never gets a credential
	Arguments        []Argument
	Body             *Body
	Pages            *Pages // nil unless it is a read or a query, and the document shows something of its pages

	Accept   string
	NoJSON   bool     // the reply is known not to be JSON
	Output   string   // the loose JSON Schema of the reply, if described
	Headers  []string // documented reply headers that are worth showing
	Fields   []string // the default of _fields
	Redact   []string // the paths that are removed from every reply
	Keywords string   // further words that search weighs
}

// Route returns the path template, without the query or fragment that some documents append.
func (o *Operation) Route() string {
	if end := strings.IndexAny(o.Path, "?#"); end >= 0 {
		return o.Path[:end]
	}
	return o.Path
}

// Destructive reports whether a call may change or remove what exists.
func (o *Operation) Destructive() bool {
	return o.Effect == Irreversible || o.Effect == Write && !o.Additive
}

// Idempotent reports whether a second identical call has no further effect.
func (o *Operation) Idempotent() bool {
	replaces := o.Method == http.MethodPut && o.Effect == Write && !o.Appends
	return o.Effect == Read || o.Method == http.MethodDelete || replaces
}

// Reads reports whether the operation is a read or a query, and so may be asked for further pages.
func (o *Operation) Reads() bool { return o.Effect == Read || o.IsQuery }

// Needs reports whether every call must give the argument, which is one of the operation's own.
// A required field of an optional body is not needed, as a call may leave the whole body out.
func (o *Operation) Needs(a *Argument) bool {
	inOptionalBody := a.In == Field && !o.Body.Required
	return a.Required && a.Fixed == "" && !inOptionalBody
}

// Paged reports whether some argument chooses a page of the reply, or the reply links to its next page.
func (o *Operation) Paged() bool {
	if p := o.Pages; p != nil && (cmp.Or(p.Number, p.Offset, p.Cursor).Exists() || p.NextLink != "") {
		return true
	}
	return slices.ContainsFunc(o.Arguments, func(a Argument) bool { return a.Paging != "" })
}

// Location is the part of a request that carries an argument.
type Location string

// The locations.
const (
	Path        Location = "path"
	Query       Location = "query"
	QueryString Location = "querystring" // the whole query
	Header      Location = "header"
	Cookie      Location = "cookie"
	Field       Location = "field" // a top-level field of the body
	WholeBody   Location = "body"
)

// Style is a row of OpenAPI's table of styles.
type Style string

// The styles. The empty one is its location's default: simple in paths and
// headers, and exploded form elsewhere.
const (
	Simple         Style = "simple"
	Label          Style = "label"
	Matrix         Style = "matrix"
	Form           Style = "form"
	SpaceDelimited Style = "spaceDelimited"
	PipeDelimited  Style = "pipeDelimited"
	TabDelimited   Style = "tabDelimited"
	DeepObject     Style = "deepObject"
	RawCookie      Style = "cookie"
	HeaderPrefix   Style = "headerPrefix" // each member of an object is a header, whose name follows the argument's key
)

// Paging is the way in which an argument chooses a page.
type Paging string

// The ways of paging.
const (
	Position       Paging = "position"        // a page number or an offset
	Cursor         Paging = "cursor"          // a token from the last reply
	BackwardCursor Paging = "backward cursor" // a token or id before which the page ends
)

// Encoding says how a value is written outside JSON.
type Encoding struct {
	Style     Style
	Explode   bool
	Reserved  bool   // keep percent escapes, and the reserved characters that cannot end the value
	Slashes   bool   // a value in a path may span segments
	Exact     bool   // with Slashes, a leading or repeated slash is a part of the name, as in an S3 key
	Quoted    bool   // a value in a path stands between apostrophes, so its own are doubled
	MediaType string // write the value in this type, and not in a style
}

// SpreadsMembers reports whether a form writes the members of an object as fields of their own, without the object's name.
func (e Encoding) SpreadsMembers() bool { return e.Explode && e.Style != DeepObject }

// Argument is one input of a tool: a parameter, a top-level field of the body, or the whole body.
type Argument struct {
	Name       string // as the model knows it
	Key        string // as the API knows it, if that differs
	In         Location
	Required   bool // for a field of an optional body: once the body is used
	Encoding   Encoding
	Paging     Paging   // empty unless the argument chooses a page
	Fixed      string   // a JSON value that is always sent, and hidden from the model; null outside JSON and XML sends nothing
	Unsent     bool     // with a Fixed of null: nothing is sent, even in JSON and XML
	Members    []Member // what is fixed or hidden inside the value
	Default    string   // a JSON value that is sent if a call gives none
	MayBeEmpty bool     // the end of a path, which is empty for the root of a tree
	Suppliers  []string // the tools whose replies hold this id, best first
	Schema     string   // JSON Schema; empty if the value is fixed
	Linked     bool     // Schema refers to the catalog's Definitions, so it cannot be shown as it stands
}

// InBody reports whether the argument is the body or one of its fields.
func (a *Argument) InBody() bool { return a.In == Field || a.In == WholeBody }

// WireName returns the argument's name in the request: Key if it has one, and otherwise Name.
func (a *Argument) WireName() string { return cmp.Or(a.Key, a.Name) }

// URIVariable returns the argument's name as a URI template can spell it.
func (a *Argument) URIVariable() string {
	return strings.NewReplacer("-", "_", ".", "_").Replace(a.Name)
}
