package request

import (
	"errors"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// pair is a key and a value, both already escaped. One with no key is its value alone.
type pair struct{ key, value string }

func joinPairs(pairs []pair, separator string) string {
	var text strings.Builder
	for i, p := range pairs {
		if i > 0 {
			text.WriteString(separator)
		}
		if p.key != "" {
			text.WriteString(p.key + "=")
		}
		text.WriteString(p.value)
	}
	return text.String()
}

type escaper func(string) string

func verbatim(text string) string { return text }

// escape leaves only RFC 3986's unreserved characters.
func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// escapeKeeping also leaves the characters in kept.
func escapeKeeping(kept string) escaper {
	return func(text string) string {
		var out strings.Builder
		for _, r := range text {
			if strings.ContainsRune(kept, r) {
				out.WriteRune(r)
			} else {
				out.WriteString(escape(string(r)))
			}
		}
		return out.String()
	}
}

// escapeReservedKeeping follows allowReserved: it leaves percent escapes, and of the reserved characters those in kept.
func escapeReservedKeeping(kept string) escaper {
	escapeRest := escapeKeeping(kept)
	return func(text string) string {
		pieces := strings.Split(text, "%")
		for i, piece := range pieces {
			pieces[i] = escapeRest(piece)
			if _, err := url.PathUnescape("%" + piece[:min(2, len(piece))]); i > 0 && err != nil {
				pieces[i] = "25" + pieces[i]
			}
		}
		return strings.Join(pieces, "%")
	}
}

// inMediaType returns a value as a string in the given media type, or as it is if there is none.
func inMediaType(mediaType string, value gjson.Result) gjson.Result {
	switch {
	case mediaType == "":
		return value
	case catalog.FormatOf(mediaType) == catalog.JSON:
		return gjson.Result{Type: gjson.String, Str: value.Raw}
	}
	return gjson.Result{Type: gjson.String, Str: rawjson.Text(value)}
}

// items returns a value's members or elements. Only an object's have keys.
func items(value gjson.Result, esc escaper) []pair {
	var pairs []pair
	for key, item := range value.All() {
		pairs = append(pairs, pair{esc(key.Str), esc(rawjson.Text(item))})
	}
	return pairs
}

// Delimiter returns what stands between the items of a list that is not exploded.
func Delimiter(style catalog.Style) string {
	switch style {
	case catalog.SpaceDelimited:
		return " "
	case catalog.PipeDelimited:
		return "|"
	case catalog.TabDelimited:
		return "\t"
	}
	return ","
}

// joined returns the unexploded form: keys and values alike, with one delimiter.
func joined(style catalog.Style, value gjson.Result, esc escaper) string {
	delimiter := Delimiter(style)
	if delimiter != "," {
		delimiter = esc(delimiter)
	}
	var pieces []string
	for _, item := range items(value, esc) {
		if value.IsObject() {
			pieces = append(pieces, item.key)
		}
		pieces = append(pieces, item.value)
	}
	return strings.Join(pieces, delimiter)
}

// expand writes a value in the styles of paths and headers.
func expand(name string, encoding catalog.Encoding, value gjson.Result, esc escaper) string {
	value = inMediaType(encoding.MediaType, value)
	switch {
	case encoding.Style == catalog.Matrix:
		encoding.Style = catalog.Form
		return strings.TrimSuffix(";"+joinPairs(formPairs(name, encoding, value, esc), ";"), "=")
	case encoding.Style == catalog.Label && encoding.Explode:
		return "." + joinPairs(items(value, esc), ".")
	case encoding.Style == catalog.Label:
		return "." + joined(encoding.Style, value, esc)
	case encoding.Explode:
		return joinPairs(items(value, esc), ",")
	}
	return joined(encoding.Style, value, esc)
}

// formPairs writes a value in the styles of queries, cookies and forms.
func formPairs(name string, encoding catalog.Encoding, value gjson.Result, esc escaper) []pair {
	if encoding.MediaType != "" || value.Type != gjson.JSON {
		return []pair{{esc(name), esc(rawjson.Text(inMediaType(encoding.MediaType, value)))}}
	}
	if encoding.Style == catalog.DeepObject || value.IsArray() && nested(value) {
		return deepPairs(nil, strings.TrimSuffix(name, "[]"), value, esc)
	}
	if encoding.Style != "" && !encoding.Explode {
		return []pair{{esc(name), joined(encoding.Style, value, esc)}}
	}
	var pairs []pair
	for key, item := range value.All() {
		switch {
		case value.IsArray():
			pairs = append(pairs, pair{esc(name), esc(rawjson.Text(item))})
		case key.Str != "":
			pairs = append(pairs, fieldPairs(key.Str, catalog.Encoding{}, item, esc)...)
		}
	}
	return pairs
}

// fieldPairs is like formPairs, but an object with no style keeps its own name, in brackets.
func fieldPairs(name string, encoding catalog.Encoding, value gjson.Result, esc escaper) []pair {
	if encoding.Style == "" && value.IsObject() {
		encoding.Style = catalog.DeepObject
	}
	return formPairs(name, encoding, value, esc)
}

func nested(value gjson.Result) bool {
	for item := range value.Values() {
		if item.Type == gjson.JSON {
			return true
		}
	}
	return false
}

// deepPairs appends a[0][b]=c for each scalar. An empty list is an empty value, which clears it.
func deepPairs(pairs []pair, name string, value gjson.Result, esc escaper) []pair {
	if value.Type != gjson.JSON {
		return append(pairs, pair{esc(name), esc(rawjson.Text(value))})
	}
	for key, item := range value.All() {
		pairs = deepPairs(pairs, name+"["+key.String()+"]", item, esc)
	}
	if value.Raw == "[]" {
		return append(pairs, pair{esc(name), ""})
	}
	return pairs
}

func escaperFor(encoding catalog.Encoding) escaper {
	if encoding.Reserved {
		return escapeReservedKeeping(":/?@!$'()*,=") // the others would end the value
	}
	return escape
}

func queryPairs(argument *catalog.Argument, value gjson.Result) []pair {
	encoding := argument.Encoding
	if argument.In == catalog.Query {
		return formPairs(argument.WireName(), encoding, value, escaperFor(encoding))
	}
	if catalog.FormatOf(encoding.MediaType) == catalog.URLEncoded && value.IsObject() {
		return formPairs("", catalog.Encoding{}, value, escape)
	}
	return formPairs("", encoding, value, escape)
}

func cookiePairs(name string, encoding catalog.Encoding, value gjson.Result) ([]pair, error) {
	if encoding.Style != catalog.RawCookie {
		return formPairs(name, encoding, value, escape), nil
	}
	pairs := formPairs(name, encoding, value, verbatim)
	for _, p := range pairs {
		text := p.key + p.value
		endsCookie := strings.Contains(text, ";") || strings.ContainsFunc(text, isControl)
		if endsCookie || strings.ContainsAny(p.key, "= \t") {
			return nil, errors.New("a cookie cannot hold a semicolon or a control character")
		}
	}
	return pairs, nil
}
