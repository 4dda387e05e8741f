package catalog_test

import (
	"testing"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

func TestFormatOf(t *testing.T) {
	for mediaType, want := range map[string]catalog.Format{
		"Application/Problem+JSON; charset=utf-8": catalog.JSON,
		"application/x-amz-json-1.1":              catalog.JSON,
		"application/x-ndjson":                    catalog.JSONLines,
		"application/stream+json":                 catalog.JSONLines,
		"application/x-www-form-urlencoded":       catalog.URLEncoded,
		"multipart/related":                       catalog.Multipart,
		"text/xml":                                catalog.XML,
		"text/csv":                                catalog.Text,
		"application/x-yaml":                      catalog.Text,
		"image/png":                               catalog.Bytes,
	} {
		if got := catalog.FormatOf(mediaType); got != want {
			t.Errorf("%s is %s, want %s", mediaType, got, want)
		}
	}
}

func TestHintsOfAnOperation(t *testing.T) {
	for _, c := range []struct {
		op                      catalog.Operation
		destructive, idempotent bool
	}{
		{catalog.Operation{Method: "GET", Effect: catalog.Read}, false, true},
		{catalog.Operation{Method: "POST", Effect: catalog.Write, Additive: true}, false, false},
		{catalog.Operation{Method: "PUT", Effect: catalog.Write}, true, true},
		{catalog.Operation{Method: "PUT", Effect: catalog.Write, Appends: true}, true, false},
		{catalog.Operation{Method: "PUT", Effect: catalog.Irreversible}, true, false},
		{catalog.Operation{Method: "DELETE", Effect: catalog.Irreversible}, true, true},
	} {
		if c.op.Destructive() != c.destructive || c.op.Idempotent() != c.idempotent {
			t.Errorf("%s, %s: destructive is %t, and idempotent %t", c.op.Method, c.op.Effect, c.op.Destructive(), c.op.Idempotent())
		}
	}
}
