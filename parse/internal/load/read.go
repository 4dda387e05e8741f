package load

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

func (d *Document) openRoot(ctx context.Context, source Source) (*tree.File, error) {
	if source.Content == nil {
		return d.open(ctx, source.Spec, source.Stdin)
	}
	name := cmp.Or(source.Spec, "<document>")
	return d.parse(name, locate(name), bytes.NewReader(source.Content), int64(len(source.Content)))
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

// openReferenced reads a file that a reference names. Messages show its path as they show that of root.
func (d *Document) openReferenced(ctx context.Context, root *tree.File, location *url.URL) (*tree.File, error) {
	if len(d.files) >= MaxFiles {
		return nil, d.budget.Refuse(tree.Position{File: root.Name}, "the document has more than %d files, which is the limit", MaxFiles)
	}
	if err := d.budget.Err(); err != nil {
		return nil, err
	}
	if location.Scheme != "file" {
		return d.download(ctx, location, d.mayReach)
	}
	path := filePath(location)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	relative, err := filepath.Rel(filepath.Dir(filePath(root.Location)), path)
	if err != nil {
		return d.readFile(path, path)
	}
	return d.readFile(filepath.Join(filepath.Dir(root.Name), relative), path)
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

// parse reads a file whose size is known if it is positive.
func (d *Document) parse(name string, location *url.URL, reader io.Reader, size int64) (*tree.File, error) {
	room := int64(d.budget.BytesLeft())
	if size > room {
		return nil, d.budget.Add(tree.Size{Bytes: int(room) + 1}, tree.Position{File: name})
	}
	content := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(tree.Decoded(reader), room+1)); err != nil {
		return nil, err
	}
	file, err := tree.Parse(name, location, content.Bytes(), &d.budget)
	// Some pages are valid YAML, as one long string. A description may refer to such a file, but no document is one.
	if err != nil || d.Root == nil && !file.Root.Is(tree.Object) {
		err = cmp.Or(markupError(name, content.Bytes()), err)
	}
	if err != nil {
		return nil, err
	}
	for _, repeat := range file.Repeats {
		d.Problems.Warn(repeat.Errorf("the key %q is repeated with another value", repeat.Key), "the last one is used")
	}
	return file, nil
}

// markupError returns an error if content is a web page or XML, and else nil.
func markupError(name string, content []byte) error {
	at := tree.Position{File: name}
	switch mediaType, _, _ := strings.Cut(http.DetectContentType(content), ";"); mediaType {
	case "text/html":
		return &tree.Error{Position: at, Message: "this is a web page, not an OpenAPI document; " +
			"name the JSON or YAML file that it shows, such as /openapi.json, or if it asks for a login, pass a credential with --header"}
	case "text/xml":
		return &tree.Error{Position: at, Message: "this is XML or a web page, not an OpenAPI document in JSON or YAML"}
	}
	return nil
}
