// Package rawjson composes JSON as text, so that the order of keys and the
// digits of numbers survive from end to end.
package rawjson

import (
	"slices"
	"strconv"
	"strings"

	"github.com/segmentio/encoding/json"
	"github.com/tidwall/gjson"
)

// AppendQuote appends text as a JSON string.
func AppendQuote(out []byte, text string) []byte { return json.AppendEscape(out, text, 0) }

// Quote returns text as a JSON string.
func Quote(text string) string { return string(AppendQuote(make([]byte, 0, len(text)+8), text)) }

// AppendQuoteJSON appends valid JSON, which has no tab or line break, as a JSON string. Only its quotes and backslashes
// need escaping. They are so frequent that a loop with no branch takes less than half the time of AppendQuote.
func AppendQuoteJSON(out []byte, text string) []byte {
	isEscaped := [256]uint8{'"': 1, '\\': 1}
	out = append(slices.Grow(out, 2*len(text)+len(`""`)), '"')
	end := len(out)
	out = out[:cap(out)]
	for _, b := range []byte(text) {
		out[end] = '\\' // b overwrites it, unless b is escaped
		end += int(isEscaped[b])
		out[end] = b
		end++
	}
	return append(out[:end], '"')
}

// AppendKey starts a member of the object that out has open.
func AppendKey(out []byte, key string) []byte {
	return append(AppendQuote(AppendComma(out), key), ':')
}

// AppendComma appends a comma, unless out has just opened an object or array.
func AppendComma(out []byte) []byte {
	if last := out[len(out)-1]; last == '{' || last == '[' {
		return out
	}
	return append(out, ',')
}

// Array joins JSON values.
func Array(values []string) string { return "[" + strings.Join(values, ",") + "]" }

// Strings returns texts as a JSON array.
func Strings(texts []string) string {
	out := []byte{'['}
	for _, text := range texts {
		out = AppendQuote(AppendComma(out), text)
	}
	return string(append(out, ']'))
}

// ParseStrings returns the items of a valid JSON array of strings.
func ParseStrings(array string) []string {
	var texts []string
	for item := range gjson.Parse(array).Values() {
		texts = append(texts, item.Str)
	}
	return texts
}

// Text returns a value as it reads outside JSON: a string unquoted, null as
// nothing, and all else as written.
func Text(value gjson.Result) string {
	if value.Type == gjson.String || value.Type == gjson.Null {
		return value.Str
	}
	return value.Raw
}

// maxIntegerDigits keeps 1e999999999 from being spelled out.
const maxIntegerDigits = 400

// Integer returns a number literal in plain digits, if it is a whole number.
func Integer(literal string) (string, bool) {
	unsigned := strings.TrimPrefix(literal, "-")
	if literal == "" || IsDigits(unsigned) {
		return literal, true
	}
	mantissa, power, scaled := strings.Cut(strings.ToLower(unsigned), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	significant := strings.TrimRight(whole+fraction, "0")
	if significant == "" {
		return "0", true
	}
	zeros := len(whole) - len(significant)
	if scaled {
		exponent, err := strconv.ParseInt(power, 10, 32)
		if err != nil {
			return "", false
		}
		zeros += int(exponent)
	}
	if zeros < 0 || zeros > maxIntegerDigits {
		return "", false
	}
	sign := literal[:len(literal)-len(unsigned)]
	return sign + strings.TrimLeft(significant, "0") + strings.Repeat("0", zeros), true
}

// Member is a key with a JSON value.
type Member struct{ Key, Value string }

// TextMember returns a Member whose value is text as a JSON string. With no text it has no value, and so is left out of its Object.
func TextMember(key, text string) Member {
	if text == "" {
		return Member{}
	}
	return Member{Key: key, Value: Quote(text)}
}

// Object is a small JSON object that keeps its order.
type Object []Member

// ParseObject returns the members of a valid JSON object.
func ParseObject(text string) Object {
	var object Object
	for key, value := range gjson.Parse(text).AllRaw() {
		object = append(object, Member{key, value})
	}
	return object
}

// Get returns the JSON value of a key, or "".
func (o Object) Get(key string) string {
	for _, member := range o {
		if member.Key == key {
			return member.Value
		}
	}
	return ""
}

// Without returns a copy that lacks key.
func (o Object) Without(key string) Object {
	return slices.DeleteFunc(slices.Clone(o), func(m Member) bool { return m.Key == key })
}

// With returns a copy in which key has the JSON value.
func (o Object) With(key, value string) Object { return append(o.Without(key), Member{key, value}) }

// String returns the object as compact JSON, leaving out members with no value.
func (o Object) String() string {
	size := 2
	for _, member := range o {
		size += len(member.Key) + len(member.Value) + 4
	}
	var out strings.Builder
	out.Grow(size)
	out.WriteByte('{')
	key := make([]byte, 0, 64)
	for _, member := range o {
		if member.Value == "" {
			continue
		}
		if out.Len() > 1 {
			out.WriteByte(',')
		}
		key = append(AppendQuote(key[:0], member.Key), ':')
		out.Write(key)
		out.WriteString(member.Value)
	}
	out.WriteByte('}')
	return out.String()
}

// Value is JSON text that is marshalled as it stands.
type Value string

// MarshalJSON implements json.Marshaler.
func (v Value) MarshalJSON() ([]byte, error) { return []byte(v), nil }
