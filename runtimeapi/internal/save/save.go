// Package save writes a whole reply to a new file in the operator's folder.
package save

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
)

// File is a new, empty file that waits for a reply. It must be closed.
type File struct {
	folder  *os.Root
	name    string
	file    *os.File
	written bool
}

// Create makes the file before the call is sent, so that a bad name costs no reply.
// It never opens a file that exists, and never leaves folder, which is nil if the operator has named none.
func Create(folder *os.Root, name string) (*File, error) {
	if folder == nil {
		return nil, errors.New("this server saves no files. Its operator can allow a folder with --files")
	}
	if relative, err := filepath.Rel(folder.Name(), name); err == nil {
		name = relative
	}
	if !filepath.IsLocal(name) || strings.ContainsFunc(name, isControl) {
		return nil, fmt.Errorf("%q is not the name of a file inside the server's folder. Give a plain name, like report.pdf", name)
	}
	file, err := folder.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("the file %q exists, and is never overwritten. Choose another name", name)
	}
	if err != nil {
		return nil, fmt.Errorf("the file cannot be made in the server's folder: %w", err)
	}
	return &File{folder: folder, name: name, file: file}, nil
}

func isControl(r rune) bool { return r == '\n' || r == '\t' || wording.Invisible(r) }

// Write fills the file, and returns its path, size and type as a JSON object.
func (f *File) Write(content, mediaType string) (string, error) {
	_, err := f.file.WriteString(content)
	if err := errors.Join(err, f.file.Close()); err != nil {
		return "", err
	}
	f.written = true
	return rawjson.Object{
		rawjson.TextMember("path", filepath.Join(f.folder.Name(), f.name)),
		{Key: "size", Value: strconv.Itoa(len(content))},
		rawjson.TextMember("type", mediaType),
	}.String(), nil
}

// Close removes the file, unless it has been written in full.
func (f *File) Close() {
	if !f.written {
		_ = f.file.Close()          // Write may have closed it
		_ = f.folder.Remove(f.name) // an empty file that stays does no harm
	}
}
