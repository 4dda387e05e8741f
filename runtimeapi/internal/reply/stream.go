package reply

import (
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// streamToArray returns a stream's events or lines as a JSON array. If it was cut short, its unfinished last one is left out.
func streamToArray(mediaType, text string, cutShort bool) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	separator := "\n"
	toJSON := line
	if catalog.BareMediaType(mediaType) == catalog.EventStream {
		separator = "\n\n"
		toJSON = event
	}
	if cutShort {
		text = text[:max(0, strings.LastIndex(text, separator))]
	}
	var array strings.Builder
	array.Grow(len(text) + len("[]"))
	array.WriteByte('[')
	for piece := range strings.SplitSeq(text, separator) {
		value := toJSON(piece)
		if value != "" && array.Len() > len("[") {
			array.WriteByte(',')
		}
		array.WriteString(value)
	}
	array.WriteByte(']')
	return array.String()
}

// isJSONLines reports whether text has an object or an array on each of its lines. The last may stop in the middle.
func isJSONLines(text string) bool {
	values := 0
	for piece := range strings.Lines(text) {
		if strings.TrimSpace(piece) == "" {
			continue
		}
		if _, valid := compactJSON(piece, false); !valid {
			isLast := !strings.HasSuffix(piece, "\n")
			return values > 0 && isLast && endsMidValue(piece)
		}
		values++
	}
	return values > 1
}

// recordSeparator starts each value of application/json-seq.
const recordSeparator = "\x1e"

// line returns one line of a stream as JSON, or "" for a blank one.
func line(text string) string {
	text = strings.ReplaceAll(text, recordSeparator, "")
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return jsonOrString(text, true)
}

// lastLine returns the value that follows a stream's last line break.
func lastLine(text string) string {
	last := text[strings.LastIndexAny(text, "\r\n"+recordSeparator)+1:]
	return strings.TrimPrefix(last, "data:")
}

// event returns one server-sent event as {event, id, data}, or "" for a comment.
func event(block string) string {
	var name, id string
	var data []string
	for text := range strings.SplitSeq(block, "\n") {
		field, value, _ := strings.Cut(text, ":")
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
