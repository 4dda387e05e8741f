package load

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// locate returns the URL of what a user named: an http or https URL, or else a path.
func locate(name string) *url.URL {
	if u, err := url.Parse(name); err == nil && (u.Scheme == "http" || u.Scheme == "https") {
		return u
	}
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	return &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/")}
}

func filePath(location *url.URL) string {
	if filepath.VolumeName(strings.TrimPrefix(location.Path, "/")) != "" {
		return filepath.FromSlash(location.Path[1:])
	}
	return filepath.FromSlash(location.Path)
}

// defaultScope returns what a document may refer to unasked: its origin, its repository, or else its folder.
func defaultScope(location *url.URL) *url.URL {
	if location.Scheme != "file" {
		return &url.URL{Scheme: location.Scheme, Host: location.Host}
	}
	folder := filepath.Dir(filePath(location))
	for above := folder; above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Lstat(filepath.Join(above, ".git")); err == nil {
			return locate(above)
		}
	}
	return locate(folder)
}

func (d *Document) mayReach(location *url.URL) bool {
	target := realPath(location)
	return slices.ContainsFunc(d.allowed, func(prefix *url.URL) bool {
		return sameOrigin(prefix, location) && strings.HasPrefix(target+"/", strings.TrimSuffix(realPath(prefix), "/")+"/")
	})
}

// realPath follows symbolic links as far as the path exists.
func realPath(location *url.URL) string {
	clean := path.Clean("/" + location.Path)
	if location.Scheme != "file" || clean == "/" {
		return clean
	}
	if resolved, err := filepath.EvalSymlinks(filePath(location)); err == nil {
		return locate(resolved).Path
	}
	return path.Join(realPath(&url.URL{Scheme: "file", Path: path.Dir(clean)}), path.Base(clean))
}
