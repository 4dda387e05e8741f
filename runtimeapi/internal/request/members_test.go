package request_test

import (
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestAFormCannotReachAFixedFieldByAnotherShape(t *testing.T) {
	for _, c := range []struct{ name, path, arguments, says string }{
		{"a map for a list", "l.b", `{"l":{"0":{"b":"theirs"}},"_unchecked":true}`, "set by the server"},
		{"an item in a key", "l.b", `{"l":{"0][b":"theirs"},"_unchecked":true}`, "brackets"},
		{"a list for a map", "a.b.*.c", `{"a":{"b":[{"c":"theirs"}]}}`, "set by the server"},
		{"a field in a map's key", "a.*.c", `{"a":{"x][c":"theirs"}}`, "brackets"},
		{"an empty key", "a", `{"body":{"":{"a":"theirs"}}}`, "cannot be empty"},
		{"an empty key above a path", "a.b", `{"body":{"":{"a":{"b":"theirs"}}}}`, "cannot be empty"},
	} {
		t.Run(c.name, func(t *testing.T) {
			body := closedBody
			if strings.HasPrefix(c.arguments, `{"body"`) {
				body = ": {schema: {type: object, additionalProperties: true}}}}"
			}
			rig := h.Start(t, h.Setup{Document: h.Operation("POST /x", "x-mcp: {fixed: {'"+c.path+"': ours}}, "+asForm+body)})
			rig.Fail(t, "t_op", c.arguments, c.says, "Nothing was sent")
		})
	}
}

func TestStrayBracketsReachNoFixedField(t *testing.T) {
	for path, arguments := range map[string]string{"a.b": `{"body":{"a":{"[b":"theirs"}}}`, "a": `{"body":{"[a]":"theirs"}}`} {
		rig := h.Start(t, h.Setup{Document: h.Operation("POST /x", "x-mcp: {fixed: {"+path+": ours}}, "+deepInQuery)})
		rig.Fail(t, "t_op", arguments, "set by the server", "Nothing was sent")
	}
}
