package search

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// shape writes the loose schema of a reply much as TypeScript would, in a third of the bytes: {total:integer,rows:{id:string}[]}.
func shape(schema gjson.Result) string {
	if items := schema.Get("items"); items.Exists() {
		return shape(items) + "[]"
	}
	var fields []string
	for name, property := range schema.Get("properties").All() {
		fields = append(fields, fieldName(name)+":"+shape(property))
	}
	if fields != nil {
		return "{" + strings.Join(fields, ",") + "}"
	}
	// The type is a list whose second member is null.
	return cmp.Or(schema.Get("type.0").Str, "any")
}

// fieldName quotes a name that a script cannot write after a dot.
func fieldName(name gjson.Result) string {
	isPunctuation := func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	startsWithDigit := strings.IndexFunc(name.Str, unicode.IsDigit) == 0
	if name.Str == "" || startsWithDigit || strings.ContainsFunc(name.Str, isPunctuation) {
		return name.Raw
	}
	return name.Str
}
