package catalog

import (
	"net/http"
	"strings"
)

// Body says how a request's body is written in one media type.
type Body struct {
	Format    Format
	MediaType string  // the Content-Type; empty for Bytes if each file brings its own
	Required  bool    // a body is sent even if the call gives none of it
	Parts     []Part  // the fields of a form that are not written in the default way
	Root      XMLName // the root element of XML
	Layout    string  // for XML, a schema whose xml keywords name the elements and attributes
	Rule      string  // for the tool's description: which fields go together, and how a patch is applied

	// Annotations says that a call may give further fields that annotate a field or the whole body, as owner@odata.bind does.
	Annotations bool
	// ByPosition says that a multipart body is a list, whose parts have no names. Parts then has one entry for each of the
	// first items, and a last one for all the others.
	ByPosition bool

	// Alternatives are the operation's other media types that the same arguments can be written in.
	// They have no Required, Rule or Alternatives of their own.
	Alternatives []Body
	// When says which calls use an alternative unasked. If it is empty, only a call that names the media type does.
	When Condition
}

// Condition is a fact about the body that a call gives.
type Condition string

// The conditions.
const (
	IsList    Condition = "list"    // the whole body is an array
	HasNoFile Condition = "no file" // none of the form's file fields is given
)

// For returns the alternative that is used when a condition holds, or nil if there is none.
func (b *Body) For(condition Condition) *Body {
	for i := range b.Alternatives {
		if b.Alternatives[i].When == condition {
			return &b.Alternatives[i]
		}
	}
	return nil
}

// BodyIn returns how the operation's body is written in a media type, whose case and parameters do not count.
// It returns nil if the operation does not take that type. A PATCH takes every JSON patch format,
// as documents often leave out the one that their API wants.
func (o *Operation) BodyIn(mediaType string) *Body {
	if o.Body == nil {
		return nil
	}
	bare := BareMediaType(mediaType)
	if BareMediaType(o.Body.MediaType) == bare {
		return o.Body
	}
	for i := range o.Body.Alternatives {
		if BareMediaType(o.Body.Alternatives[i].MediaType) == bare {
			return &o.Body.Alternatives[i]
		}
	}
	if o.TakesAnyPatch() && (IsJSONPatch(bare) || IsMergePatch(bare)) {
		return &Body{Format: JSON, MediaType: bare}
	}
	return nil
}

// TakesAnyPatch reports whether the operation is a PATCH whose arguments can be written in any JSON patch format.
func (o *Operation) TakesAnyPatch() bool {
	return o.Method == http.MethodPatch && o.Body != nil && o.Body.Format != Bytes
}

// Annotated returns the field that a name such as owner@odata.bind annotates, which is "" for the whole body.
// It reports false if the name is no annotation, or if the body takes none. b may be nil.
func (b *Body) Annotated(name string) (field string, ok bool) {
	if b == nil || !b.Annotations {
		return "", false
	}
	field, term, _ := strings.Cut(name, "@")
	return field, term != ""
}

// Part returns how the named field of a form is written. For a field that Parts leaves out, that is the default way.
func (b *Body) Part(name string) Part {
	for _, part := range b.Parts {
		if part.Name == name {
			return part
		}
	}
	return Part{Name: name}
}

// Part is a field of a form, or an item of a multipart body that is a list.
type Part struct {
	Name     string
	File     bool // an object given for it describes a file to upload
	Encoding Encoding
	// Content says how an object or a list is written in the part, if that is as XML or as parts of its own.
	Content *Body
	// Headers is a JSON object of the part's headers whose values the document gives.
	Headers string
	// HeadersOf, if set, says that this field is no part, but holds headers for the part of that name.
	HeadersOf string
}

// XMLName names an XML element or attribute.
type XMLName struct {
	Name      string
	Prefix    string
	Namespace string // the URI that Prefix stands for, or the default namespace if there is no Prefix
}
