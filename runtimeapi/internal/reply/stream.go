package reply

import (
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// gather returns a stream's events or lines as a JSON array. If the stream had not ended, its unfinished last one is left out.
func gather(mediaType, text string, ended bool) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x1e", "").Replace(text)
	separator, item := "\n", func(line string) string { return jsonOrString(line, true) }
	if catalog.BareMediaType(mediaType) == catalog.EventStream {
		separator, item = "\n\n", event
	}
	if !ended {
		text = text[:max(0, strings.LastIndex(text, separator))]
	}
	out := append(make([]byte, 0, len(text)+2), '[')
	for piece := range strings.SplitSeq(text, separator) {
		if strings.TrimSpace(piece) == "" {
			continue
		}
		if value := item(piece); value != "" {
			out = append(rawjson.AppendComma(out), value...)
		}
	}
	return string(append(out, ']'))
}

// event returns one server-sent event as {event, id, data}, or "" for a comment.
func event(block string) string {
	var name, id string
	var data []string
	for line := range strings.SplitSeq(block, "\n") {
		field, value, _ := strings.Cut(line, ":")
		value = strings.TrimPrefix(value, " ")
		switch field {
		case "event":
			name = rawjson.Quote(value)
		case "id":
			id = rawjson.Quote(value)
		case "data":
			data = append(data, value)
		}
	}
	if data == nil && name == "" {
		return ""
	}
	return rawjson.Object{
		{Key: "event", Value: name},
		{Key: "id", Value: id},
		{Key: "data", Value: jsonOrString(strings.Join(data, "\n"), false)},
	}.String()
}
