package result

import (
	"slices"
	"strconv"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
)

// envelope is the JSON object of a successful result. What is empty is left out.
type envelope struct {
	status  int
	dataKey string // "data", or "untyped" for data that does not fit the output schema
	data    string
	members rawjson.Object
	next    string
	held    string
	notes   []string
}

// withNote returns a copy with one more sentence, unless that is empty.
func (e envelope) withNote(note string) envelope {
	if note != "" {
		e.notes = append(slices.Clip(e.notes), note)
	}
	return e
}

func (e envelope) String() string {
	object := make(rawjson.Object, 0, len(e.members)+5)
	if e.status != 0 {
		object = append(object, rawjson.Member{Key: "status", Value: strconv.Itoa(e.status)})
	}
	object = append(object, rawjson.Member{Key: e.dataKey, Value: e.data})
	object = append(object, e.members...)
	object = append(object,
		rawjson.Member{Key: "next", Value: e.next},
		rawjson.TextMember("held", e.held),
		rawjson.TextMember("note", strings.Join(e.notes, " ")))
	return object.String()
}
