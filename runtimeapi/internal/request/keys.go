package request

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// MaxKeyBytes is the most that the keys of one value may come to outside JSON, where a key is written again for each
// value below it. Without it, a long key above a long list would take memory by the product of their lengths.
const MaxKeyBytes = 32 << 20

func checkRepeatedKeys(value gjson.Result) error {
	if keyBytes(value, 0) > MaxKeyBytes {
		return fmt.Errorf("its keys, repeated for each value below them, come to more than the limit of %d bytes", MaxKeyBytes)
	}
	return nil
}

// keyBytes returns the length of all keys like a[0][b] in value, each after a prefix. It stops counting past MaxKeyBytes.
func keyBytes(value gjson.Result, prefix int) int {
	total := prefix
	if value.Type != gjson.JSON {
		return total
	}
	for key, item := range value.All() {
		total += keyBytes(item, prefix+len(key.Str)+len("[]"))
		if total > MaxKeyBytes {
			break
		}
	}
	return total
}

// checkKeys refuses an argument whose keys, which a model may choose freely, would
// set a credential, a fixed value or the method.
func (b *Builder) checkKeys(argument *catalog.Argument, in catalog.Location, pairs []pair) error {
	if argument.Fixed != "" {
		return nil
	}
	var reserved keySet
	for _, p := range pairs {
		key, _ := url.QueryUnescape(p.key)
		if key == argument.WireName() && argument.In == in {
			continue
		}
		if reserved == nil {
			reserved = append(b.reservedKeys(in), b.memberKeysOfOthers(argument, in)...)
		}
		if err := reserved.refuse(key); err != nil {
			return err
		}
	}
	return nil
}

// keySet is a few keys that only the server may set.
type keySet []string

func (b *Builder) reservedKeys(in catalog.Location) keySet {
	keys := keySet{}
	if in == catalog.Query {
		keys = append(keys, "_method", "access_token")
		always, _ := url.ParseQuery(b.Operation.Query)
		for name := range always {
			keys = append(keys, name)
		}
	}
	for _, scheme := range b.Schemes {
		if scheme.In == in {
			keys = append(keys, scheme.Key)
		}
	}
	for i := range b.Operation.Arguments {
		if argument := &b.Operation.Arguments[i]; argument.Fixed != "" && argument.In == in {
			keys = append(keys, argument.WireName())
		}
	}
	return keys
}

// refuse returns an error if key would set one of the keys. Servers read "tenant[0]", "[tenant]", "Tenant" and
// "tenant@odata.bind" as "tenant".
func (keys keySet) refuse(key string) error {
	given := withPlainBrackets(key)
	for _, name := range keys {
		name = withPlainBrackets(name)
		indexes := len(given) > len(name) && strings.IndexByte("[@", given[len(name)]) >= 0 && strings.EqualFold(given[:len(name)], name)
		if indexes || strings.EqualFold(given, name) {
			return fmt.Errorf("%q is set by the server and cannot be given", key)
		}
	}
	return nil
}

var errBlankKey = errors.New("a key cannot be empty beside a field that the server sets")

// isBlankKey reports whether a form would write the members of a key's value as if they stood in its place.
func isBlankKey(key string) bool { return strings.Trim(key, "[] ") == "" }

// withPlainBrackets puts one "[" between the steps of a key, as lenient servers take any run of brackets for one.
func withPlainBrackets(key string) string {
	if !strings.ContainsAny(key, "[]") {
		return key
	}
	return strings.Join(strings.FieldsFunc(key, func(r rune) bool { return r == '[' || r == ']' }), "[")
}
