package load

import (
	"net/url"
	"os"
	"path"
	"path/filepath"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/tree"
)

// baseOf returns what a file's references are relative to: the URL that it gives itself in $self, or else its location.
func baseOf(file *tree.File) *url.URL {
	if self := file.Root.Get("$self"); self.Is(tree.String) {
		if base, err := file.Location.Parse(self.Text); err == nil {
			base.Fragment = ""
			return base
		}
	}
	return file.Location
}

// locateFrom returns where to read the file that a reference in from names by an address.
//
// A file with a $self is often a copy of what is published at that URL, with the files that it refers to copied around it.
// So an address on the origin of $self is looked for in the same place beside the copy.
func (d *Document) locateFrom(from *tree.File, address string) (*url.URL, error) {
	base := baseOf(from)
	named, err := base.Parse(address)
	if err != nil {
		return nil, err
	}
	for _, known := range []*tree.File{from, d.rootFile} {
		if named.String() == baseOf(known).String() {
			return known.Location, nil
		}
	}
	if base.Opaque != "" { // nothing is relative to a URN
		return from.Location.Parse(address)
	}
	isAtHome := base == from.Location || from.Location.Scheme != "file" && sameOrigin(base, from.Location)
	if isAtHome || !sameOrigin(base, named) {
		return named, nil
	}
	return besideCopy(from.Location, base, named), nil
}

// besideCopy returns the place that is to a file's location as named is to its base. It returns named if no such file exists.
func besideCopy(location, base, named *url.URL) *url.URL {
	relative, err := filepath.Rel(path.Dir(base.Path), named.Path)
	if err != nil {
		return named
	}
	beside := location.ResolveReference(&url.URL{Path: filepath.ToSlash(relative), RawQuery: named.RawQuery})
	if beside.Scheme == "file" && named.Scheme != "file" {
		if _, err := os.Stat(filePath(beside)); err != nil {
			return named
		}
	}
	return beside
}
