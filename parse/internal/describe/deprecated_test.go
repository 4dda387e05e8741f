package describe_test

import (
	"testing"

	"github.com/openapi2mcp/openapi2mcp/parse/internal/describe"
	"github.com/openapi2mcp/openapi2mcp/parse/internal/spec"
)

func TestIsDeprecated(t *testing.T) {
	for _, test := range []struct {
		op   spec.Operation
		want bool
	}{
		{spec.Operation{Deprecated: true}, true},
		{spec.Operation{Summary: "List pods (deprecated)"}, true},
		{spec.Operation{Summary: "[DEPRECATED] List pods"}, true},
		{spec.Operation{Description: "watch a list of Pod. deprecated: use the 'watch' parameter instead."}, true},
		{spec.Operation{Description: "**Deprecated** since 2.0."}, true},
		{spec.Operation{Description: "Marks a user as active. Deprecated and non-functional."}, true},
		{spec.Operation{Description: "Lists files.\n\n**Note:** This endpoint has been deprecated."}, true},
		{spec.Operation{Summary: "Dump refs\nDeprecated: a new API will do this"}, true},
		{spec.Operation{Summary: "List deprecated versions"}, false},
		{spec.Operation{Summary: "Mark an image as deprecated"}, false},
		{spec.Operation{Description: "Lists images. Deprecated images are left out."}, false},
		{spec.Operation{Description: "Lists images. The sort parameter is deprecated."}, false},
		{spec.Operation{Description: "Lists images.\n- sort: the order. Deprecated."}, false},
		{spec.Operation{Description: "Takes a page or an offset (deprecated)"}, false},
		{spec.Operation{Description: "Undeprecated. Deprecated_at is a time. This method is not deprecated."}, false},
	} {
		if got := describe.IsDeprecated(&test.op); got != test.want {
			t.Errorf("%q, %q: got %v", test.op.Summary, test.op.Description, got)
		}
	}
}
