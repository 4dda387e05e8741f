package source

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func lines(opening, closing string) jen.Options {
	return jen.Options{Open: opening, Close: closing, Separator: ",", Multi: true}
}

// literal returns a value of the catalog as Go, less its zero fields.
// The document's text reaches the output only here, and only as string literals.
func (p Package) literal(v reflect.Value, typed bool) *jen.Statement {
	switch v.Kind() {
	case reflect.String:
		return text(v.String())
	case reflect.Bool:
		return jen.Lit(v.Bool())
	case reflect.Pointer:
		if typed {
			return jen.Op("&").Add(p.literal(v.Elem(), true))
		}
		return p.literal(v.Elem(), false)
	}

	var items []jen.Code
	if v.Kind() == reflect.Slice {
		for i := range v.Len() {
			items = append(items, p.literal(v.Index(i), false))
		}
	} else {
		for i := range v.NumField() {
			if field := v.Field(i); !field.IsZero() {
				items = append(items, jen.Id(v.Type().Field(i).Name).Op(":").Add(p.literal(field, true)))
			}
		}
	}
	composite := &jen.Statement{}
	if typed {
		composite = p.typeName(v.Type())
	}
	if oneLineEach(v) {
		return composite.Custom(lines("{", "}"), items...)
	}
	return composite.Values(items...)
}

// oneLineEach lays the table out so that a change to an argument is a change to a line.
func oneLineEach(v reflect.Value) bool {
	switch v.Type() {
	case reflect.TypeFor[catalog.Catalog](), reflect.TypeFor[catalog.Operation](), reflect.TypeFor[catalog.Prompt]():
		return true
	case reflect.TypeFor[[]catalog.Requirement](), reflect.TypeFor[[]string]():
		return false
	}
	return v.Kind() == reflect.Slice
}

func (p Package) typeName(t reflect.Type) *jen.Statement {
	switch {
	case t.Kind() == reflect.Slice:
		return jen.Index().Add(p.typeName(t.Elem()))
	case t.Kind() == reflect.Pointer:
		return jen.Op("*").Add(p.typeName(t.Elem()))
	case t.PkgPath() == "":
		return jen.Id(t.Name())
	}
	return jen.Qual(p.runtime("catalog"), t.Name())
}

// text prefers a raw string for JSON, which is unreadable with its quotes escaped.
func text(s string) *jen.Statement {
	if strings.Contains(s, `"`) && strconv.CanBackquote(s) && !strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return jen.Id("`" + s + "`")
	}
	return jen.Id(strconv.Quote(s))
}
