package catalog

import "strings"

// EventStream is the media type of server-sent events.
const EventStream = "text/event-stream"

// The media types of patches that are written in JSON.
const (
	// JSONPatch is a list of steps, such as {"op":"remove","path":"/a"} (RFC 6902).
	JSONPatch = "application/json-patch+json"
	// MergePatch is an object of the fields to change. Null removes a field, and a list replaces the whole list (RFC 7396).
	MergePatch = "application/merge-patch+json"
	// StrategicMergePatch is like MergePatch, but merges the items of some lists by a key, such as their name.
	StrategicMergePatch = "application/strategic-merge-patch+json"
)

// IsJSONPatch reports whether a media type, whatever its case and parameters, is JSONPatch.
func IsJSONPatch(mediaType string) bool { return BareMediaType(mediaType) == JSONPatch }

// IsMergePatch reports whether a media type, whatever its case and parameters, is MergePatch or StrategicMergePatch.
func IsMergePatch(mediaType string) bool {
	bare := BareMediaType(mediaType)
	return bare == MergePatch || bare == StrategicMergePatch
}

// BareMediaType returns a media type in lower case, without its parameters.
func BareMediaType(mediaType string) string {
	bare, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(bare))
}

// Format is the syntax of a body.
type Format string

// The formats.
const (
	JSON       Format = "json"
	JSONLines  Format = "json lines" // one JSON value to a line
	URLEncoded Format = "urlencoded"
	Multipart  Format = "multipart"
	XML        Format = "xml"
	Text       Format = "text"  // a string that is sent as it stands
	Bytes      Format = "bytes" // the content of a file
)

// FormatOf returns the syntax of a media type, such as JSON for application/problem+json. It is Bytes if it is not known.
func FormatOf(mediaType string) Format {
	kind, subtype, _ := strings.Cut(BareMediaType(mediaType), "/")
	syntax := strings.TrimPrefix(subtype[strings.LastIndexByte(subtype, '+')+1:], "x-")
	switch {
	case subtype == "stream+json":
		return JSONLines
	case strings.HasPrefix(syntax, "amz-json"):
		return JSON
	case kind == "multipart":
		return Multipart
	}
	switch syntax {
	case "ndjson", "jsonl", "jsonlines", "json-seq":
		return JSONLines
	case "json":
		return JSON
	case "www-form-urlencoded":
		return URLEncoded
	case "xml":
		return XML
	case "yaml", "graphql", "javascript", "sql", "toml", "jwt":
		return Text
	}
	if kind == "text" {
		return Text
	}
	return Bytes
}
