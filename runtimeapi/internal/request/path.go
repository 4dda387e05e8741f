package request

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// segmentDelimiters are the reserved characters that a segment of a path may hold.
const segmentDelimiters = ":@!$&'()*+,;="

// pathValue returns an argument's value as it stands in the path.
func pathValue(argument *catalog.Argument, value gjson.Result) (string, error) {
	encoding := argument.Encoding
	plain := joined(catalog.Simple, value, verbatim)
	if encoding.Reserved {
		plain = unescaped(escapeReservedKeeping(segmentDelimiters)(plain))
	}
	isEmpty := strings.Trim(plain, "/") == ""
	switch {
	case isEmpty && argument.MayBeEmpty:
		return "", nil
	case isEmpty:
		return "", errors.New("is part of the path and cannot be empty")
	case hasDotSegment(plain):
		return "", errors.New(`is part of the path and cannot have a "." or ".." segment`)
	case encoding.Exact:
		return expand(argument.WireName(), encoding, value, pathEscaper(encoding)), nil
	case encoding.Slashes && strings.Contains(plain, "//"):
		return "", errors.New("is part of the path and cannot have an empty segment")
	}
	return strings.TrimPrefix(expand(argument.WireName(), encoding, value, pathEscaper(encoding)), "/"), nil
}

func pathEscaper(encoding catalog.Encoding) escaper {
	switch {
	case encoding.Quoted:
		return func(text string) string { return escapeKeeping("'")(strings.ReplaceAll(text, "'", "''")) }
	case encoding.Slashes:
		// Some gateways leave reserved characters escaped in such a value. Of those, @ is common in names and no router reads it.
		return escapeKeeping("/@")
	case encoding.Reserved:
		return escapeReservedKeeping(segmentDelimiters)
	}
	return escape
}

// hasDotSegment reports whether a server might find "." or ".." in text. Before they resolve dots, some servers decode
// a slash, read a backslash as one, or drop what follows a semicolon.
func hasDotSegment(text string) bool {
	for segment := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '/' || r == '\\' }) {
		if name, _, _ := strings.Cut(segment, ";"); isDots(name) {
			return true
		}
	}
	return false
}

// unescaped returns what a server reads in part of a path, or the text itself if it has a malformed escape.
func unescaped(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

func isDots(segment string) bool { return segment == "." || segment == ".." }

// path fills the operation's template, and makes sure that the result is still that operation's.
func (b *Builder) path(values map[string]string) (string, error) {
	escapeLiteral := escapeKeeping("/%" + segmentDelimiters)
	path := pathtemplate.Fill(b.Operation.Route(), escapeLiteral, func(name string) string { return values[name] })
	if len(values) == 0 {
		return path, nil
	}
	segments := strings.Split(path, "/")
	if slices.ContainsFunc(segments, isDots) {
		return "", errors.New(`the path arguments make a "." or ".." segment`)
	}
	for _, other := range b.Operation.ConflictingPaths {
		if slices.EqualFunc(pathtemplate.Segments(other), segments, matches) {
			return "", fmt.Errorf("the path arguments spell %s %s, which is another operation; use that one's tool",
				b.Operation.Method, other)
		}
	}
	return path, nil
}

func matches(template pathtemplate.Segment, segment string) bool {
	read := unescaped(segment)
	if !template.HasVariable {
		return read == unescaped(template.Text)
	}
	return strings.HasPrefix(read, unescaped(template.Prefix)) && strings.HasSuffix(read, unescaped(template.Suffix))
}
