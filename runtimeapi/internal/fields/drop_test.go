package fields_test

import (
	"testing"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/fields"
)

func TestDrop(t *testing.T) {
	for _, c := range []struct{ path, data, want string }{
		{"data.a", `[{"a":1},{"data":{"a":2,"b":3}}]`, `[{"a":1},{"data":{"b":3}}]`},
		{"-a", `{"-a":1,"a":2}`, `{"a":2}`},
		{"*.a", `{"x":{"a":1},"y":[[{"a":2}]]}`, `{"x":{},"y":[[{}]]}`},
		{"rows.2020", `{"rows":[{"2020":1,"2021":2}]}`, `{"rows":[{"2021":2}]}`},
		{"rows[0].a", `{"rows":[{"a":1},{"a":2}]}`, `{"rows":[{},{"a":2}]}`},
		{"@odata.id", `{"@odata.id":1,"id":2}`, `{"id":2}`},
	} {
		if got, err := fields.Drop(t.Context(), c.data, []string{c.path}); got != c.want || err != nil {
			t.Errorf("%s of %s: got %s, %v", c.path, c.data, got, err)
		}
	}
}
