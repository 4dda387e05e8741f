// Package reply decodes the API's response into JSON or bytes, with credentials masked.
package reply

import (
	"mime"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/send"
)

// Reply is a reply that has been decoded and masked, but not yet selected from or cut.
type Reply struct {
	Status int
	Header http.Header
	// Data is the body as compact JSON, in which text is a string. It is empty if there was no body, or a Blob.
	Data string
	// Blob is a body that is not text, of the type in Header.
	Blob []byte
	// Notes are sentences for the model.
	Notes []string
	// Incomplete says that Data or Blob is only the start of what the API sent. A note says why.
	Incomplete bool
}

// Decode reads a reply. expectJSON says that the document describes a JSON one, whatever its label.
func Decode(response *send.Response, expectJSON bool, secrets secret.Set) *Reply {
	r := &Reply{Status: response.Status, Header: response.Header, Incomplete: response.Incomplete != ""}
	masked := false
	hide := func(text string) string {
		text, found := secrets.Hide(text)
		masked = masked || found
		return text
	}
	for name, values := range r.Header {
		for i := range values {
			values[i], _ = secrets.Hide(values[i])
			if name != "Set-Cookie" && strings.Contains(values[i], secret.Mask) {
				masked = true
			}
		}
	}

	switch mediaType := r.Header.Get("Content-Type"); {
	case response.Body == "":
	case !isText(mediaType, response.Body, expectJSON):
		r.Blob = []byte(hide(response.Body))
	default:
		text, whole := toUTF8(mediaType, response.Body)
		if !whole {
			r.Notes = append(r.Notes, "Bytes that are not text in the reply's charset are shown as \ufffd.")
		}
		r.Data = toJSON(response, hide(text), expectJSON, secrets)
	}
	if response.Incomplete != "" {
		r.Notes = append(r.Notes, hide(response.Incomplete))
	}
	if masked {
		r.Notes = append(r.Notes, "A credential in the reply is masked as "+secret.Mask+"; never send that back.")
	}
	return r
}

func toJSON(response *send.Response, text string, expectJSON bool, secrets secret.Set) string {
	mediaType := response.Header.Get("Content-Type")
	switch labelled := catalog.FormatOf(mediaType) == catalog.JSON; {
	case response.Stream():
		return gather(mediaType, text, response.Incomplete == "")
	case response.Incomplete != "":
		return rawjson.Quote(secrets.TrimPartial(text))
	case labelled || expectJSON || mediaType == "":
		return jsonOrString(text, labelled)
	}
	return rawjson.Quote(text)
}

// Compact restores what is promised of Data, after other code has edited it.
func (r *Reply) Compact() {
	if r.Data != "" {
		r.Data = jsonOrString(r.Data, true)
	}
}

func isText(mediaType, body string, expectJSON bool) bool {
	kind, subtype, _ := strings.Cut(catalog.BareMediaType(mediaType), "/")
	switch format := catalog.FormatOf(mediaType); {
	case format != catalog.Bytes && format != catalog.Multipart:
		return true
	case kind == "image", kind == "audio", subtype == "octet-stream" && !expectJSON:
		return false
	}
	return strings.HasPrefix(http.DetectContentType([]byte(body[:min(len(body), 512)])), "text/") && utf8.ValidString(body)
}

// toUTF8 also reports whether every byte could be read.
func toUTF8(mediaType, body string) (text string, whole bool) {
	_, parameters, _ := mime.ParseMediaType(mediaType)
	charset, err := htmlindex.Get(parameters["charset"])
	if err != nil {
		charset = unicode.UTF8
	}
	if charset == unicode.UTF8 && utf8.ValidString(body) {
		return strings.TrimPrefix(body, "\ufeff"), true
	}
	text, _, _ = transform.String(unicode.BOMOverride(charset.NewDecoder()), body) // decoders replace, and never fail
	return text, !strings.Contains(text, "\ufffd")
}

// MaxDepth is the deepest JSON that is passed on as such: clients' parsers give up not far below it.
const MaxDepth = 500

// jsonOrString returns text as compact JSON if it is that, and else as a string.
// A scalar counts as JSON only where the reply is labelled so.
func jsonOrString(text string, scalars bool) string {
	spaced, depth := rawjson.Survey(text)
	if depth > MaxDepth || depth == 0 && !scalars || !gjson.Valid(text) {
		return rawjson.Quote(text)
	}
	if spaced {
		text = string(pretty.UglyInPlace([]byte(text)))
	}
	return rawjson.MendSurrogates(text)
}
