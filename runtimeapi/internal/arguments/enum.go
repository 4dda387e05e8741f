package arguments

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// enumSet holds the values of an enum in a form in which equal values are the same text.
type enumSet struct {
	values  map[string]bool
	longest int
}

func newEnumSet(values []string) *enumSet {
	set := &enumSet{values: make(map[string]bool, len(values))}
	for _, value := range values {
		set.values[canonical(value)] = true
		set.longest = max(set.longest, len(value))
	}
	return set
}

func (s *enumSet) has(value []byte) bool {
	if s.values[string(value)] {
		return true
	}
	// Another spelling of a member is not much longer than it, so a long value need not be decoded.
	const slack = 1024
	return len(value) <= s.longest+slack && s.values[canonical(string(value))]
}

// canonical returns one spelling for JSON values that are equal, such as 1.0 and 1, or objects with their keys in any order.
func canonical(text string) string {
	switch value := gjson.Parse(text); value.Type {
	case gjson.String:
		return rawjson.Quote(value.Str)
	case gjson.Number:
		if digits, whole := rawjson.Integer(text); whole {
			return digits
		}
		if fraction := exactValue(text); fraction != nil {
			return fraction.String()
		}
	case gjson.JSON:
		if sorted, err := json.Marshal(value.Value()); err == nil {
			return string(sorted)
		}
	}
	return text
}
