package request

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
)

// MaxUploadBytes is the most that the files which one call gives by path may have together.
const MaxUploadBytes = 100 << 20

// uploadCost is the memory that one byte of a file takes: itself, and its copy in a form's buffer, which grows by doubling.
const uploadCost = 3

const anyBytes = "application/octet-stream"

// fileReader reads the file arguments of one call.
type fileReader struct {
	ctx    context.Context
	folder *os.Root // nil if no file may be read by path
	total  int64    // bytes read by path
}

// read reads a file argument. declared is the document's media type, which may be a list or a range.
func (r *fileReader) read(value gjson.Result, declared string) (part, error) {
	given := value.Map()
	upload := part{filename: given["filename"].Str, mediaType: given["content_type"].Str, isFile: true}
	if path := given["path"]; path.Exists() {
		upload.filename = cmp.Or(upload.filename, filepath.Base(path.Str))
	}
	var err error
	if upload.content, err = r.content(given); err != nil {
		return upload, err
	}

	switch {
	case upload.mediaType != "":
		if _, _, err := mime.ParseMediaType(upload.mediaType); err != nil || strings.ContainsFunc(upload.mediaType, isControl) {
			return upload, errors.New("content_type must be a media type, like image/png")
		}
	case declared != "" && isConcrete(declared):
		upload.mediaType = declared
	default:
		upload.mediaType = cmp.Or(mime.TypeByExtension(filepath.Ext(upload.filename)), anyBytes)
	}
	return upload, nil
}

func isConcrete(mediaType string) bool { return !strings.ContainsAny(mediaType, "*,") }

func (r *fileReader) content(given map[string]gjson.Result) ([]byte, error) {
	var sources []string
	for _, source := range []string{"text", "base64", "path"} {
		if given[source].Exists() {
			sources = append(sources, source)
		}
	}
	if len(sources) != 1 {
		return nil, errors.New("give exactly one of text, base64 and path")
	}
	switch text := given[sources[0]].Str; sources[0] {
	case "base64":
		unpadded := strings.TrimRight(text, "=\r\n")
		return base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/").Replace(unpadded))
	case "path":
		return r.readPath(text)
	default:
		return []byte(text), nil
	}
}

func (r *fileReader) readPath(path string) ([]byte, error) {
	if r.folder == nil {
		return nil, errors.New("this server reads no files by path (its operator can allow a folder with --files); give text or base64")
	}
	if relative, err := filepath.Rel(r.folder.Name(), path); err == nil {
		path = relative
	}
	info, err := r.folder.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("path must name a file inside the server's upload folder: %w", err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case r.total+info.Size() > MaxUploadBytes:
		return nil, fmt.Errorf("%s has %d bytes, and the limit for all files of a call is %d", path, info.Size(), MaxUploadBytes)
	}
	r.total += info.Size()
	if share := memory.ShareOf(r.ctx); share != nil {
		if err := share.Grow(r.ctx, uploadCost*int(info.Size())); err != nil {
			return nil, err
		}
	}
	return r.readExactly(path, int(info.Size()))
}

// readExactly reads a file that had size bytes when its memory was reserved, and fails if it has another size now.
func (r *fileReader) readExactly(path string, size int) ([]byte, error) {
	file, err := r.folder.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content := make([]byte, size+1) // one more shows that the file has grown
	n, err := io.ReadFull(file, content)
	switch {
	case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		return nil, err
	case n != size:
		return nil, fmt.Errorf("%s changed while it was read", path)
	}
	return content[:n], nil
}
