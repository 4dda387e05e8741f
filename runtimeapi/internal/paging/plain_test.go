package paging_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/paging"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/request"
)

// BenchmarkPlainReply measures what paging adds to a call whose operation and reply show none.
func BenchmarkPlainReply(b *testing.B) {
	c := h.Parse(b, h.Operation("GET /x", parameters("q"))).Catalog
	builder := &request.Builder{Operation: c.Operations[0]}
	r := &http.Request{URL: &url.URL{Path: "/x"}}
	for name, data := range map[string]string{
		"small": `{"id":1,"name":"a","tags":["b"]}`,
		"large": `{"items":[` + strings.Repeat(`{"id":1,"name":"a"},`, 50_000) + `{}]}`,
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				call := paging.Call{Catalog: c, Builder: builder}
				if call.Resume(r) != nil ||
					call.Next(b.Context(), paging.Page{Status: http.StatusOK, Data: data}).Outcome != paging.NoSign {
					b.Fatal("a plain reply showed paging")
				}
			}
		})
	}
}
