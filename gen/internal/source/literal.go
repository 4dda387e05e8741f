package source

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// literalWriter writes the catalog's values as Go, laid out as gofmt would leave them.
// Running gofmt itself on a large table takes longer than all else that the generator does.
type literalWriter struct {
	out   []byte
	depth int // of indentation
}

// variable declares a variable that holds a value of the catalog.
func (w *literalWriter) variable(name string, value any) error {
	w.write("var " + name + " = ")
	err := w.value(reflect.ValueOf(value), true)
	w.write("\n")
	return err
}

// take returns what has been written, and starts anew.
func (w *literalWriter) take() []byte {
	written := bytes.Clone(w.out)
	w.out = w.out[:0]
	return written
}

// value writes v less its zero fields. withType is false where Go lets a composite literal omit its type.
func (w *literalWriter) value(v reflect.Value, withType bool) error {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		w.text(v.String())
	case kind == reflect.Bool:
		w.out = strconv.AppendBool(w.out, v.Bool())
	case kind == reflect.Int:
		w.out = strconv.AppendInt(w.out, v.Int(), 10)
	case kind == reflect.Struct, kind == reflect.Slice:
		return w.composite(v, withType)
	case kind == reflect.Pointer && v.Elem().Kind() == reflect.Struct:
		if withType {
			w.write("&")
		}
		return w.composite(v.Elem(), withType)
	default:
		return fmt.Errorf("a value of type %s cannot be written as a literal", v.Type())
	}
	return nil
}

// text writes a string literal, which is the only way in which a document's text reaches a table.
// It prefers a raw string for JSON, which is unreadable with its quotes escaped.
func (w *literalWriter) text(s string) {
	if strings.Contains(s, `"`) && fitsRawString(s) {
		w.write("`")
		w.write(s)
		w.write("`")
		return
	}
	w.out = strconv.AppendQuote(slices.Grow(w.out, len(s)), s)
}

// fitsRawString reports whether s can stand between backquotes with every character visible.
func fitsRawString(s string) bool {
	for _, r := range s {
		isPrintableASCII := ' ' <= r && r <= '~'
		if !isPrintableASCII && !strconv.IsPrint(r) {
			return false
		}
	}
	return utf8.ValidString(s) && !strings.Contains(s, "`")
}

func (w *literalWriter) composite(v reflect.Value, withType bool) error {
	if withType {
		w.write(v.Type().String())
	}
	items := list{writer: w, oneLineEach: oneLineEach(v.Type())}
	items.open()
	defer items.close()
	if v.Kind() == reflect.Struct {
		return w.fields(v, &items)
	}
	for i := range v.Len() {
		items.next()
		if err := w.value(v.Index(i), false); err != nil {
			return err
		}
	}
	return nil
}

func (w *literalWriter) fields(v reflect.Value, items *list) error {
	written := make([]field, 0, 32) // a constant size keeps it off the heap
	for i := range v.NumField() {
		if v.Field(i).IsZero() {
			continue
		}
		name := v.Type().Field(i).Name
		items.next()
		start := len(w.out)
		w.write(name)
		w.write(": ")
		valueStart := len(w.out)
		if err := w.value(v.Field(i), true); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if items.oneLineEach {
			written = append(written, field{nameLength: len(name), valueStart: valueStart, aligned: isAligned(w.out[start:])})
		}
	}
	w.align(written)
	return nil
}

// field is a struct's field that has been written at the start of a line.
type field struct {
	nameLength int
	valueStart int // an offset into the output
	aligned    bool
}

// isAligned reports whether gofmt lines up the value of a field, whose text is given, with those of its neighbours.
func isAligned(text []byte) bool {
	const longestAligned = 1e6 // go/printer takes a longer line for several
	return len(text) <= longestAligned && bytes.IndexByte(text, '\n') < 0
}

// align pads each run of aligned fields so that their values start in one column.
// It goes backwards, so that the offsets of earlier fields stay true.
func (w *literalWriter) align(fields []field) {
	for end := len(fields); end > 0; {
		start := end
		longestName := 0
		for start > 0 && fields[start-1].aligned {
			start--
			longestName = max(longestName, fields[start].nameLength)
		}
		for _, f := range slices.Backward(fields[start:end]) {
			w.out = slices.Insert(w.out, f.valueStart, []byte(strings.Repeat(" ", longestName-f.nameLength))...)
		}
		end = start - 1 // past the field that ended the run
	}
}

func (w *literalWriter) write(text string) { w.out = append(w.out, text...) }

func (w *literalWriter) newLine() {
	w.write("\n")
	w.write(strings.Repeat("\t", w.depth))
}

// list writes the braces of a composite literal, and what stands between its items.
type list struct {
	writer      *literalWriter
	oneLineEach bool
	hasItems    bool
}

func (l *list) open() {
	l.writer.write("{")
	if l.oneLineEach {
		l.writer.depth++
	}
}

// next starts an item.
func (l *list) next() {
	if l.hasItems {
		l.writer.write(",")
	}
	if l.oneLineEach {
		l.writer.newLine()
	} else if l.hasItems {
		l.writer.write(" ")
	}
	l.hasItems = true
}

func (l *list) close() {
	if l.oneLineEach {
		l.writer.depth--
	}
	if l.oneLineEach && l.hasItems {
		l.writer.write(",")
		l.writer.newLine()
	}
	l.writer.write("}")
}

// oneLineEach lays the table out so that a change to an argument is a change to a line.
func oneLineEach(t reflect.Type) bool {
	switch t {
	case reflect.TypeFor[catalog.Catalog](), reflect.TypeFor[catalog.Operation](), reflect.TypeFor[catalog.Prompt]():
		return true
	case reflect.TypeFor[[]catalog.Requirement]():
		return false
	}
	return t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.String
}
