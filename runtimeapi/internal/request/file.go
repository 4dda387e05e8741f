package request

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"mime"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// MaxUploadBytes is the size of the largest file that is read by path.
const MaxUploadBytes = 100 << 20

const anyBytes = "application/octet-stream"

// file reads a file argument. declared is the document's media type, which may be a list or a range.
func (b *Builder) file(value gjson.Result, declared string) (part, error) {
	given := value.Map()
	upload := part{filename: given["filename"].Str, mediaType: given["content_type"].Str}
	text, encoded, path := given["text"], given["base64"], given["path"]
	var err error
	switch {
	case text.Exists() && !encoded.Exists() && !path.Exists():
		upload.content = []byte(text.Str)
	case encoded.Exists() && !text.Exists() && !path.Exists():
		standard := strings.ReplaceAll(strings.ReplaceAll(strings.TrimRight(encoded.Str, "=\r\n"), "-", "+"), "_", "/")
		upload.content, err = base64.RawStdEncoding.DecodeString(standard)
	case path.Exists() && !text.Exists() && !encoded.Exists():
		upload.filename = cmp.Or(upload.filename, filepath.Base(path.Str))
		upload.content, err = b.readFile(path.Str)
	default:
		err = errors.New("give exactly one of text, base64 and path")
	}
	if err != nil {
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

func (b *Builder) readFile(path string) ([]byte, error) {
	if b.Files == nil {
		return nil, errors.New("this server reads no files by path (its operator can allow a folder with --files); give text or base64")
	}
	if relative, err := filepath.Rel(b.Files.Name(), path); err == nil {
		path = relative
	}
	info, err := b.Files.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("path must name a file inside the server's upload folder: %w", err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > MaxUploadBytes:
		return nil, fmt.Errorf("%s has %d bytes, and the limit is %d", path, info.Size(), MaxUploadBytes)
	}
	return b.Files.ReadFile(path)
}
