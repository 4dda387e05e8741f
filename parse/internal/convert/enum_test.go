package convert_test

import (
	"strconv"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/parse"
)

func TestEnumPastItsLimitIsLeftOpen(t *testing.T) {
	const limit = 100_000
	parseEnum := func(count int) *parse.Result {
		values := make([]string, count)
		for i := range values {
			values[i] = strconv.Itoa(i)
		}
		document := `{"openapi":"3.1.0","paths":{"/x":{"get":{"parameters":[` +
			`{"name":"code","in":"query","schema":{"type":"integer","enum":[` + strings.Join(values, ",") + `]}}]}}}}`
		result, err := parse.Parse(t.Context(), parse.Options{Content: []byte(document)})
		h.Must(t, err)
		return result
	}

	kept := parseEnum(limit)
	if got := kept.Tools[0].Arguments[0].Schema; !strings.HasSuffix(got, ",99999]}") || kept.Warnings != nil {
		t.Errorf("at the limit, got %.50s with the warnings %v", got, kept.Warnings)
	}
	open := parseEnum(limit + 1)
	if got := open.Tools[0].Arguments[0].Schema; got != `{"type":"integer"}` || len(open.Warnings) != 1 {
		t.Fatalf("past the limit, got %.50s with the warnings %v", got, open.Warnings)
	}
	h.Contains(t, open.Warnings[0].Message, "more than 100000 values", "any value of its type is taken")
}
