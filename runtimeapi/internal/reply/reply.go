// Package reply decodes the API's response into JSON or bytes, with credentials masked.
package reply

import (
	"net/http"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/secret"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/send"
)

// Reply is a reply that has been decoded and masked, but not yet selected from or cut.
type Reply struct {
	// Status is the HTTP status.
	Status int
	// Header is the HTTP header.
	Header http.Header
	// Data is the body as compact JSON, in which text is a string. It is empty if there was no body, or a Blob.
	Data string
	// Blob is a body that is not text, of the type in Header.
	Blob []byte
	// Notes are sentences for the model.
	Notes []string
	// Incomplete says that Data or Blob is only the start of what the API sent, or one range of the whole. A note says why.
	Incomplete bool
	// More and Next say that there is a further page, and with which arguments to get it. Decode leaves them unset.
	More bool
	Next string
}

// Compact restores what is promised of Data, after other code has edited it.
func (r *Reply) Compact() {
	if r.Data != "" {
		r.Data = jsonOrString(r.Data, true)
	}
}

// decoder builds one Reply.
type decoder struct {
	reply      *Reply
	secrets    secret.Set
	mediaType  string
	stream     bool
	expectJSON bool

	masked   bool // a secret was found
	cutShort bool // the body may end in the middle of a value
}

// Decode reads a response, whose Header becomes the Reply's and is masked in place.
// expectJSON says that the document describes a JSON body, whatever its label.
func Decode(response *send.Response, expectJSON bool, secrets secret.Set) *Reply {
	d := decoder{
		reply:      &Reply{Status: response.Status, Header: response.Header},
		secrets:    secrets,
		mediaType:  response.Header.Get("Content-Type"),
		stream:     response.Stream(),
		expectJSON: expectJSON,
	}
	d.maskHeader()
	if response.Status == http.StatusPartialContent {
		d.noteRange()
	}
	if response.Incomplete != "" {
		d.noteCutShort(d.mask(response.Incomplete))
	}
	d.decodeBody(response.Body)
	if d.masked {
		d.note("A credential in the reply is masked as " + secret.Mask + "; never send that back.")
	}
	return d.reply
}

func (d *decoder) note(sentence string) { d.reply.Notes = append(d.reply.Notes, sentence) }

func (d *decoder) noteCutShort(sentence string) {
	d.note(sentence)
	d.cutShort = true
	d.reply.Incomplete = true
}

func (d *decoder) mask(text string) string {
	text, found := d.secrets.Hide(text)
	d.masked = d.masked || found
	return text
}

func (d *decoder) maskHeader() {
	for name, values := range d.reply.Header {
		for i, value := range values {
			if name == "Set-Cookie" {
				// A model is not shown this header, so it needs no note.
				values[i], _ = d.secrets.Hide(value)
			} else {
				values[i] = d.mask(value)
			}
		}
	}
}

func (d *decoder) decodeBody(body string) {
	if body == "" {
		return
	}
	if !isText(d.mediaType, body) {
		d.reply.Blob = []byte(d.trimPartialSecret(d.mask(body)))
		return
	}
	text, whole := toUTF8(d.mediaType, body)
	if !whole {
		d.note("Bytes that are not text in the reply's charset are shown as \ufffd.")
	}
	d.reply.Data = d.toJSON(d.mask(text))
}

func (d *decoder) trimPartialSecret(text string) string {
	if !d.cutShort {
		return text
	}
	return d.secrets.TrimPartial(text)
}

const (
	brokenJSONNote = "The reply ends in the middle of its JSON, so it is only the start of what the API meant to send."
	webPageNote    = "The reply is a web page, where JSON was expected. The request may have reached a login page, and not the API."
)

func (d *decoder) toJSON(text string) string {
	if d.stream {
		return d.streamToJSON(text)
	}
	labelled := catalog.FormatOf(d.mediaType) == catalog.JSON
	mayBeJSON := labelled || d.expectJSON || d.mediaType == ""
	if mayBeJSON && !d.cutShort {
		if compact, valid := compactJSON(text, labelled); valid {
			return compact
		}
	}
	if labelled && isJSONLines(text) {
		return d.streamToJSON(text)
	}
	// A body with no stated length ends when its connection does, so only its syntax can show that it was cut.
	if mayBeJSON && !d.cutShort && endsMidValue(text) {
		d.noteCutShort(brokenJSONNote)
	}
	isSuccess := d.reply.Status < http.StatusMultipleChoices
	if isSuccess && d.expectJSON && catalog.BareMediaType(d.mediaType) == "text/html" {
		d.note(webPageNote)
	}
	return quote(d.trimPartialSecret(text))
}

func (d *decoder) streamToJSON(text string) string {
	if !d.cutShort && endsMidValue(lastLine(text)) {
		d.noteCutShort(brokenJSONNote)
	}
	return streamToArray(d.mediaType, text, d.cutShort)
}
