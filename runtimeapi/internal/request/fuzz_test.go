package request_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// The operations in which a field is fixed have an object, a, and a list of objects, l.
const (
	openObject  = "{type: object, additionalProperties: true, properties: {b: {}, c: {}}}"
	objectList  = "{type: array, items: " + openObject + "}"
	bothFields  = "properties: {a: " + openObject + ", l: " + objectList + "}"
	closedBody  = ": {schema: {type: object, " + bothFields + "}}}}"
	openBody    = ": {schema: {type: object, additionalProperties: true, " + bothFields + "}}}}"
	asJSON      = "requestBody: {content: {application/json"
	asForm      = "requestBody: {content: {application/x-www-form-urlencoded"
	deepInQuery = "parameters: [{name: a, in: query, style: deepObject, schema: " + openObject + "}, " +
		"{name: l, in: query, style: deepObject, schema: " + objectList + "}, {name: body, in: query, schema: {type: object}}]"
)

// FuzzFixed wants no call to send a value of its own for a fixed field, by any spelling that a server may read as that field.
func FuzzFixed(f *testing.F) {
	type fixing struct {
		catalog *catalog.Catalog
		path    []string
	}
	var fixings []fixing
	for _, operation := range []string{asJSON + closedBody, asJSON + openBody, asForm + closedBody, asForm + openBody, deepInQuery} {
		for _, path := range []string{"a", "a.b", "a.b.c", "l.b", "l[].b.c", "a.*.c", "a.b.*.c"} {
			document := h.Operation("POST /x", "x-mcp: {fixed: {'"+path+"': ours}}, "+operation)
			fixings = append(fixings, fixing{h.Parse(f, document).Catalog, strings.Split(strings.ReplaceAll(path, "[]", ""), ".")})
		}
	}
	h.AddChoices(f, 300)
	f.Fuzz(func(t *testing.T, input []byte) {
		keys := []string{"a", "b", "c", "l", "b", "c", "0", "", "A", "B", "a[b]", "l[0][b]", "b[c]", "b]", "[b", "0][b"}
		choices := h.Choices{Bytes: input, Keys: keys, RepeatsKeys: true}
		fixed := fixings[choices.Below(len(fixings))]
		unchecked := choices.OneOf("true", "false")
		given := rawjson.Object{{Key: choices.OneOf(fixed.path[0], choices.OneOf(keys...)), Value: choices.Value(4)}}
		if choices.Below(2) == 0 {
			given = rawjson.Object{{Key: "body", Value: given.String()}}
		}
		arguments := given.With("_unchecked", unchecked).String()

		api := func(_ http.ResponseWriter, r *http.Request) {
			isSent := false
			for _, field := range fieldsSent(t, r) {
				if startsWith(field.keys, fixed.path) && field.value != "ours" {
					t.Errorf("%q is fixed, and %s sent %s as %q", fixed.path, arguments, field.value, field.keys)
				}
				isSent = isSent || slices.Equal(field.keys, fixed.path)
			}
			if isInItems := fixed.path[0] == "l" || slices.Contains(fixed.path, "*"); !isSent && !isInItems {
				t.Errorf("%q is fixed, and %s did not send it", fixed.path, arguments)
			}
		}
		h.NewDirect(t, fixed.catalog, runtimeapi.Options{APIHandler: http.HandlerFunc(api)}).CallAs(t, "ann", "t_op", arguments)
	})
}

// sentField is a value in a request, and the keys that lead to it, in lower case and without the indexes of lists.
type sentField struct {
	keys  []string
	value string
}

// fieldsSent reads JSON as encoding/json does, which ignores the case of a key, and a form or a query as PHP and Rails do.
func fieldsSent(t *testing.T, r *http.Request) (sent []sentField) {
	if r.Header.Get("Content-Type") == "application/json" {
		body, err := io.ReadAll(r.Body)
		h.Must(t, err)
		return fieldsIn(gjson.ParseBytes(body), nil)
	}
	h.Must(t, r.ParseForm())
	for name, values := range r.Form {
		name = strings.ReplaceAll(strings.ToLower(name), "[]", "[0]")
		keys := strings.FieldsFunc(name, func(r rune) bool { return r == '[' || r == ']' })
		if len(keys) > 1 && keys[0] == "l" && rawjson.IsDigits(keys[1]) {
			keys = slices.Delete(keys, 1, 2)
		}
		for _, value := range values {
			sent = append(sent, sentField{keys, value})
		}
	}
	return sent
}

func fieldsIn(value gjson.Result, keys []string) (found []sentField) {
	if value.Type != gjson.JSON {
		return []sentField{{keys, value.String()}}
	}
	for key, member := range value.All() {
		below := keys
		if value.IsObject() {
			below = append(slices.Clip(keys), strings.ToLower(key.Str))
		}
		found = append(found, fieldsIn(member, below)...)
	}
	return found
}

func startsWith(keys, path []string) bool {
	return len(keys) >= len(path) &&
		slices.EqualFunc(keys[:len(path)], path, func(key, step string) bool { return key == step || step == "*" })
}
