// Package load reads a document and the files that it refers to, within the places where it may.
package load

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/problem"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// The limits on a document. Microsoft Graph's beta has 47 MB; DigitalOcean's has 2,907 files.
const (
	MaxBytes    = 128 << 20 // of all files together
	MaxFiles    = 20000
	MaxRefDepth = 200 // references that lead straight to another
)

const fetchTimeout = 2 * time.Minute

// Source says where a document is.
type Source struct {
	// Spec is a file, an http or https URL, or "-" for Stdin.
	Spec  string
	Stdin io.Reader
	// Overlays are OpenAPI Overlay files, applied in order.
	Overlays []string
	// AllowRefs are URL prefixes and folders that references may reach, besides the document's own repository or origin.
	AllowRefs []string
}

// Document is a root file and the means to follow its references. It is safe for concurrent use.
type Document struct {
	Root     *tree.Node
	Problems *problem.List

	fetch   func(*url.URL) (*tree.File, error)
	allowed []*url.URL
	room    int64 // bytes that may still be read

	mu       sync.Mutex
	nesting  int // of pointers that lead through other references
	files    map[string]loaded
	targets  map[reference]*tree.Node
	indexes  map[*tree.Node]map[string]*tree.Node
	schemaID map[*tree.File]map[*tree.Node]*tree.Node
}

type loaded struct {
	file *tree.File
	err  error
}

// Open reads the root file and applies the overlays. Other files are read, under ctx, when a reference first needs them.
func Open(ctx context.Context, source Source) (*Document, error) {
	d := &Document{
		Problems: &problem.List{}, room: MaxBytes, files: map[string]loaded{}, targets: map[reference]*tree.Node{},
		indexes: map[*tree.Node]map[string]*tree.Node{}, schemaID: map[*tree.File]map[*tree.Node]*tree.Node{},
	}
	root, err := d.open(ctx, source.Spec, source.Stdin)
	if err != nil {
		return nil, err
	}
	d.Root, d.files[root.Location.String()] = root.Root, loaded{file: root}
	d.allowed = []*url.URL{home(root.Location)}
	for _, prefix := range source.AllowRefs {
		d.allowed = append(d.allowed, locate(prefix))
	}
	d.fetch = func(location *url.URL) (*tree.File, error) {
		if location.Scheme != "file" {
			return d.download(ctx, location, d.mayReach)
		}
		if info, err := os.Stat(filePath(location)); err == nil && !info.Mode().IsRegular() {
			return nil, errors.New("it is not a regular file")
		}
		name, err := filepath.Rel(filepath.Dir(filePath(root.Location)), filePath(location))
		if err != nil {
			return d.readFile(filePath(location), filePath(location))
		}
		return d.readFile(filepath.Join(filepath.Dir(root.Name), name), filePath(location))
	}

	for _, name := range source.Overlays {
		overlay, err := d.open(ctx, name, nil)
		if err == nil {
			overlay.Location = root.Location // a reference that an overlay adds is the document's
			err = d.apply(overlay.Root)
		}
		if err != nil {
			return nil, err
		}
	}
	return d, nil
}

// open reads what the user named, wherever it is.
func (d *Document) open(ctx context.Context, name string, stdin io.Reader) (file *tree.File, err error) {
	switch location := locate(name); {
	case name == "-" && stdin != nil:
		file, err = d.parse("<stdin>", locate("<stdin>"), stdin, 0)
	case location.Scheme != "file":
		name = shownURL(location)
		file, err = d.download(ctx, location, func(*url.URL) bool { return true })
	default:
		file, err = d.readFile(name, name)
	}
	if err != nil && !errors.As(err, new(*tree.Error)) {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return file, err
}

func (d *Document) readFile(name, path string) (*tree.File, error) {
	file, err := os.Open(path)
	if pathError := new(fs.PathError); errors.As(err, &pathError) {
		return nil, pathError.Err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, errors.New("it is a folder; name the document's root file")
	}
	return d.parse(name, locate(path), file, info.Size())
}

func (d *Document) download(ctx context.Context, location *url.URL, mayReach func(*url.URL) bool) (*tree.File, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json, application/yaml, */*;q=0.5")
	client := http.Client{Timeout: fetchTimeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) >= 10 || !mayReach(next.URL) {
			return fmt.Errorf("it redirects to %s, which needs --allow-ref, or is a loop", shownURL(next.URL))
		}
		return nil
	}}
	response, err := client.Do(request)
	if quotesURL := new(url.Error); errors.As(err, &quotesURL) {
		return nil, quotesURL.Err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return d.parse(shownURL(location), response.Request.URL, response.Body, response.ContentLength)
}

// shownURL leaves out the parts of a URL that may be credentials.
func shownURL(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

func (d *Document) parse(name string, location *url.URL, reader io.Reader, size int64) (*tree.File, error) {
	var content *bytes.Buffer
	if size <= d.room {
		content = bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
		var err error
		if size, err = content.ReadFrom(io.LimitReader(tree.Decoded(reader), d.room+1)); err != nil {
			return nil, err
		}
	}
	d.room -= size
	if d.room < 0 || len(d.files) >= MaxFiles {
		err := &tree.Error{
			Position: tree.Position{File: name},
			Message:  fmt.Sprintf("the document is over the limit of %d MiB or %d files", MaxBytes>>20, MaxFiles),
		}
		d.Problems.Fail(err)
		return nil, err
	}
	file, err := tree.Parse(name, location, content.Bytes())
	if err != nil {
		return nil, err
	}
	for _, repeat := range file.Repeats {
		d.Problems.Warn(repeat.Errorf("the key %q is repeated with another value", repeat.Key), "the last one is used")
	}
	return file, nil
}
