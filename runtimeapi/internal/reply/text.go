package reply

import (
	"io"
	"mime"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// isText goes by the media type, and by the body where the type leaves it open.
func isText(mediaType, body string) bool {
	kind, _, _ := strings.Cut(catalog.BareMediaType(mediaType), "/")
	switch format := catalog.FormatOf(mediaType); {
	case format != catalog.Bytes && format != catalog.Multipart:
		return true
	case kind == "image", kind == "audio":
		return false
	}
	sniffed := http.DetectContentType([]byte(body[:min(len(body), 512)]))
	return strings.HasPrefix(sniffed, "text/") && isUTF8Text(body)
}

// isUTF8Text is false for UTF-16 and for most binary files, which have zero bytes even where they are valid UTF-8.
func isUTF8Text(body string) bool { return utf8.ValidString(body) && !strings.Contains(body, "\x00") }

func isJSON(mediaType string) bool {
	format := catalog.FormatOf(mediaType)
	return format == catalog.JSON || format == catalog.JSONLines
}

// toUTF8 also reports whether every byte could be read.
func toUTF8(mediaType, body string) (text string, whole bool) {
	_, parameters, _ := mime.ParseMediaType(mediaType)
	charset, err := htmlindex.Get(parameters["charset"])
	// JSON is UTF-8 (RFC 8259), and frameworks add their default charset to its label.
	if err != nil || charset != unicode.UTF8 && isJSON(mediaType) && isUTF8Text(body) {
		charset = unicode.UTF8
	}
	if charset == unicode.UTF8 && utf8.ValidString(body) {
		return strings.TrimPrefix(body, "\ufeff"), true
	}
	var decoded strings.Builder
	decoded.Grow(len(body) + len(body)/8)
	decoder := unicode.BOMOverride(charset.NewDecoder())
	_, _ = io.Copy(&decoded, transform.NewReader(strings.NewReader(body), decoder)) // decoders replace, and never fail
	return decoded.String(), !strings.Contains(decoded.String(), "\ufffd")
}
