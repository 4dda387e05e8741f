// Package load reads a document and the files that it refers to, within the places where it may, and applies overlays.
package load

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"sync"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/problem"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// The limits on a document, besides those of package tree. DigitalOcean's has 2,907 files.
const (
	// MaxFiles is how many files a document may have.
	MaxFiles = 20000
	// MaxRefDepth is how many references may lead straight to another.
	MaxRefDepth = 200
)

// Source says where a document is.
type Source struct {
	// Spec is a file, an http or https URL, or "-" for Stdin.
	Spec  string
	Stdin io.Reader
	// Content, if not nil, is read in place of Spec, which then only says where the document is.
	Content []byte
	// Overlays are OpenAPI Overlay files, applied in order.
	Overlays []string
	// AllowRefs are URL prefixes and folders that references may reach, besides the document's own repository or origin.
	AllowRefs []string
	// Header and Transport are for requests to the origin of Spec, and no other. Either may be nil.
	Header    http.Header
	Transport http.RoundTripper
}

// Document is a root file and the means to follow its references. It is safe for concurrent use.
type Document struct {
	// Root is the root file's value, after the overlays.
	Root *tree.Node
	// Problems gathers the faults that loading finds. Later stages add theirs.
	Problems *problem.List

	rootFile  *tree.File
	fetch     func(*url.URL) (*tree.File, error)
	allowed   []*url.URL
	transport originTransport

	mu            sync.Mutex
	budget        tree.Budget
	nesting       int                   // of pointers that lead through other references
	files         map[string]readResult // by URL
	targets       map[reference]*tree.Node
	indexes       map[*tree.Node]map[string]*tree.Node // the members of large objects, by key
	anchors       map[*tree.Node]map[string]*tree.Node // the schemas under a node, by $anchor
	schemaTargets map[*tree.File]map[*tree.Node]*tree.Node
}

type readResult struct {
	file *tree.File
	err  error
}

// Open reads the root file and applies the overlays. Other files are read, under ctx, when a reference first needs them.
// If one of those passes a limit, the document gains a fatal problem.
func Open(ctx context.Context, source Source) (*Document, error) {
	d := &Document{
		Problems:      &problem.List{},
		transport:     originTransport{origin: locate(source.Spec), header: source.Header, transport: source.Transport},
		files:         map[string]readResult{},
		targets:       map[reference]*tree.Node{},
		indexes:       map[*tree.Node]map[string]*tree.Node{},
		anchors:       map[*tree.Node]map[string]*tree.Node{},
		schemaTargets: map[*tree.File]map[*tree.Node]*tree.Node{},
	}
	root, err := d.openRoot(ctx, source)
	if err != nil {
		return nil, err
	}
	d.Root = root.Root
	d.rootFile = root
	d.files[root.Location.String()] = readResult{file: root}
	d.allowed = []*url.URL{defaultScope(root.Location)}
	for _, prefix := range source.AllowRefs {
		d.allowed = append(d.allowed, locate(prefix))
	}
	d.fetch = func(location *url.URL) (*tree.File, error) { return d.openReferenced(ctx, root, location) }

	for _, name := range source.Overlays {
		overlay, err := d.open(ctx, name, nil)
		if err != nil {
			return nil, err
		}
		overlay.Location = root.Location // a reference that an overlay adds is the document's
		if err := d.applyOverlay(overlay.Root); err != nil {
			return nil, err
		}
	}
	return d, nil
}
