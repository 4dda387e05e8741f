package source

import (
	"cmp"
	"fmt"
	"go/token"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func lines(opening, closing string) jen.Options {
	return jen.Options{Open: opening, Close: closing, Separator: ",", Multi: true}
}

// literal returns a value of the catalog as Go, less its zero fields, or an error if Go has no literal for it.
// withType is false where Go lets a composite literal omit its type.
// The document's text reaches the output only here, and only as string literals.
func (p Package) literal(v reflect.Value, withType bool) (*jen.Statement, error) {
	switch v.Kind() {
	case reflect.Pointer:
		return p.pointer(v, withType)
	case reflect.Slice, reflect.Map:
		if v.IsNil() {
			return jen.Nil(), nil
		}
		return p.composite(v, withType)
	case reflect.Array, reflect.Struct:
		return p.composite(v, withType)
	}
	return constant(v)
}

// constant returns a string, boolean or number as an untyped constant, which fits a field of any such type.
func constant(v reflect.Value) (*jen.Statement, error) {
	switch {
	case v.Kind() == reflect.String:
		return text(v.String()), nil
	case v.Kind() == reflect.Bool:
		return jen.Lit(v.Bool()), nil
	case v.CanInt():
		return jen.Id(strconv.FormatInt(v.Int(), 10)), nil
	case v.CanUint():
		return jen.Id(strconv.FormatUint(v.Uint(), 10)), nil
	case !v.CanFloat():
		return nil, fmt.Errorf("a value of type %s cannot be written as a literal", v.Type())
	case math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0):
		return nil, fmt.Errorf("%v cannot be written as a literal", v.Float())
	}
	return jen.Id(strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())), nil
}

func (p Package) pointer(v reflect.Value, withType bool) (*jen.Statement, error) {
	if v.IsNil() {
		return jen.Nil(), nil
	}
	if v.Elem().Kind() == reflect.Struct {
		target, err := p.composite(v.Elem(), withType)
		if err != nil || !withType {
			return target, err
		}
		return jen.Op("&").Add(target), nil
	}
	// Go cannot take the address of a constant, but it can that of a slice's element: &[]int{7}[0].
	slice, err := p.composite(reflect.Append(reflect.Zero(reflect.SliceOf(v.Type().Elem())), v.Elem()), true)
	if err != nil {
		return nil, err
	}
	return jen.Op("&").Add(slice).Index(jen.Lit(0)), nil
}

func (p Package) composite(v reflect.Value, withType bool) (*jen.Statement, error) {
	var items []jen.Code
	var err error
	switch v.Kind() {
	case reflect.Struct:
		items, err = p.fields(v)
	case reflect.Map:
		items, err = p.entries(v)
	default:
		items, err = p.elements(v)
	}
	composite := &jen.Statement{}
	if err == nil && withType {
		composite, err = p.typeName(v.Type())
	}
	if err != nil {
		return nil, err
	}
	if oneLineEach(v) {
		return composite.Custom(lines("{", "}"), items...), nil
	}
	return composite.Values(items...), nil
}

func (p Package) fields(v reflect.Value) ([]jen.Code, error) {
	var items []jen.Code
	for i := range v.NumField() {
		if v.Field(i).IsZero() {
			continue
		}
		field := v.Type().Field(i)
		if !field.IsExported() {
			return nil, fmt.Errorf("%s is set, but is not exported", field.Name)
		}
		value, err := p.literal(v.Field(i), true)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", field.Name, err)
		}
		items = append(items, jen.Id(field.Name).Op(":").Add(value))
	}
	return items, nil
}

func (p Package) elements(v reflect.Value) ([]jen.Code, error) {
	var items []jen.Code
	for i := range v.Len() {
		element, err := p.literal(v.Index(i), false)
		if err != nil {
			return nil, err
		}
		items = append(items, element)
	}
	return items, nil
}

// entries are sorted, so that each run writes the same file.
func (p Package) entries(v reflect.Value) ([]jen.Code, error) {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprintf("%#v", a), fmt.Sprintf("%#v", b)) })
	var items []jen.Code
	for _, key := range keys {
		entry, err := constant(key)
		if err != nil {
			return nil, fmt.Errorf("a map's key: %w", err)
		}
		value, err := p.literal(v.MapIndex(key), false)
		if err != nil {
			return nil, err
		}
		items = append(items, entry.Op(":").Add(value))
	}
	return items, nil
}

// oneLineEach lays the table out so that a change to an argument is a change to a line.
func oneLineEach(v reflect.Value) bool {
	switch v.Type() {
	case reflect.TypeFor[catalog.Catalog](), reflect.TypeFor[catalog.Operation](), reflect.TypeFor[catalog.Prompt]():
		return true
	case reflect.TypeFor[[]catalog.Requirement]():
		return false
	}
	if v.Kind() != reflect.Slice {
		return false
	}
	element := v.Type().Elem().Kind()
	return element == reflect.Struct || element == reflect.Pointer || element == reflect.Slice
}

// typeName names a type that is built in, or is the catalog's, or is made of such types.
func (p Package) typeName(t reflect.Type) (*jen.Statement, error) {
	if t.Name() != "" {
		return p.declaredTypeName(t)
	}
	var start *jen.Statement
	switch t.Kind() {
	case reflect.Slice:
		start = jen.Index()
	case reflect.Array:
		start = jen.Index(jen.Lit(t.Len()))
	case reflect.Pointer:
		start = jen.Op("*")
	case reflect.Map:
		key, err := p.typeName(t.Key())
		if err != nil {
			return nil, err
		}
		start = jen.Map(key)
	default:
		return nil, fmt.Errorf("the type %s has no name", t)
	}
	element, err := p.typeName(t.Elem())
	if err != nil {
		return nil, err
	}
	return start.Add(element), nil
}

func (p Package) declaredTypeName(t reflect.Type) (*jen.Statement, error) {
	inCatalog := t.PkgPath() == reflect.TypeFor[catalog.Catalog]().PkgPath()
	switch {
	case t.PkgPath() == "":
		return jen.Id(t.Name()), nil
	case inCatalog && token.IsExported(t.Name()):
		return jen.Qual(p.runtime("catalog"), t.Name()), nil
	}
	return nil, fmt.Errorf("the type %s is not exported by package catalog", t)
}

// text prefers a raw string for JSON, which is unreadable with its quotes escaped.
func text(s string) *jen.Statement {
	unprintable := func(r rune) bool { return !strconv.IsPrint(r) }
	if strings.Contains(s, `"`) && strconv.CanBackquote(s) && !strings.ContainsFunc(s, unprintable) {
		return jen.Id("`" + s + "`")
	}
	return jen.Id(strconv.Quote(s))
}
