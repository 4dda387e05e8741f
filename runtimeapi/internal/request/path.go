package request

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/pathtemplate"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func pathValue(name string, encoding catalog.Encoding, value gjson.Result) (string, error) {
	plain := joined(catalog.Simple, value, verbatim)
	if strings.Trim(plain, "/") == "" {
		return "", errors.New("is part of the path and cannot be empty")
	}
	// Some servers decode a slash, or read a backslash as one, before they resolve dots.
	if slices.ContainsFunc(strings.FieldsFunc(plain, func(r rune) bool { return r == '/' || r == '\\' }), isDots) {
		return "", errors.New(`is part of the path and cannot have a "." or ".." segment`)
	}
	if !encoding.Reserved {
		return expand(name, encoding, value, escape), nil
	}
	if strings.Contains(plain, "//") {
		return "", errors.New("is part of the path and cannot have an empty segment")
	}
	return strings.TrimPrefix(expand(name, encoding, value, escapeKeeping("/")), "/"), nil
}

func isDots(segment string) bool { return segment == "." || segment == ".." }

// path fills the operation's template, and makes sure that the result is still that operation's.
func (b *Builder) path(values map[string]string) (string, error) {
	escapeLiteral := escapeKeeping("/%:@!$&'()*+,;=")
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
	spelled := func(literal string, has func(string, string) bool) bool {
		return has(segment, literal) || has(segment, escape(literal))
	}
	if !template.HasVariable {
		return segment == template.Text || segment == escape(template.Text)
	}
	return spelled(template.Prefix, strings.HasPrefix) && spelled(template.Suffix, strings.HasSuffix)
}
