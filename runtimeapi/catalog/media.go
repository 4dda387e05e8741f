package catalog

import "strings"

// EventStream is the media type of server-sent events.
const EventStream = "text/event-stream"

// BareMediaType returns a media type in lower case, without its parameters.
func BareMediaType(mediaType string) string {
	bare, _, _ := strings.Cut(mediaType, ";")
	return strings.ToLower(strings.TrimSpace(bare))
}

// FormatOf returns the syntax of a media type.
func FormatOf(mediaType string) Format {
	kind, subtype, _ := strings.Cut(BareMediaType(mediaType), "/")
	syntax := strings.TrimPrefix(subtype[strings.LastIndexByte(subtype, '+')+1:], "x-")
	switch {
	case syntax == "ndjson", syntax == "jsonl", syntax == "jsonlines", syntax == "json-seq", subtype == "stream+json":
		return JSONLines
	case syntax == "json", strings.HasPrefix(syntax, "amz-json"):
		return JSON
	case syntax == "www-form-urlencoded":
		return URLEncoded
	case kind == "multipart":
		return Multipart
	case syntax == "xml":
		return XML
	case kind == "text", syntax == "yaml", syntax == "graphql", syntax == "javascript", syntax == "sql", syntax == "toml", syntax == "jwt":
		return Text
	default:
		return Bytes
	}
}
