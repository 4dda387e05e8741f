package output

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/schema"
)

func TestLoosen(t *testing.T) {
	const small, large = `{"type":["integer","null"]}`, `{"type":["integer","string","null"]}`
	for source, want := range map[string]string{
		`{"type":"integer"}`:                                                 large,
		`{"type":"integer","format":"int64"}`:                                large,
		`{"type":"integer","minimum":0}`:                                     large,
		`{"type":"integer","maximum":9007199254740992}`:                      large,
		`{"type":"integer","maximum":0,"minimum":-1e18}`:                     large,
		`{"type":"integer","enum":[1,1234567890123456789]}`:                  large,
		`{"anyOf":[{"type":"integer","format":"int32"},{"type":"integer"}]}`: large,
		`{"type":"integer","format":"int32"}`:                                small,
		`{"type":"integer","maximum":100}`:                                   small,
		`{"type":"integer","enum":[1,2]}`:                                    small,
		`{"type":"number"}`:                                                  `{"type":["number","string","null"]}`,
		`{"type":"number","format":"double"}`:                                `{"type":["number","null"]}`,
		`{"anyOf":[{"type":"integer"},{"type":"string"}]}`:                   `{}`,
		`{"type":"array","items":{"type":"boolean"}}`:                        `{"type":["array","null"],"items":{"type":["boolean","null"]}}`,
		`{"type":"object","properties":{"keys_url":{},"html_url":{}}}`:       `{"type":["object","null"],"properties":{"html_url":{}}}`,
	} {
		if got := loosen(schema.NewDecoder(nil).Decode(source)); got != want {
			t.Errorf("%s gives %s, want %s", source, got, want)
		}
	}
}

func TestLoosenFillsItsRoomFromTheOutside(t *testing.T) {
	inner := &schema.Schema{Type: schema.Object, Properties: []schema.Property{{Name: "deep"}}}
	wide := &schema.Schema{Type: schema.Object, Properties: []schema.Property{{Name: "inner", Schema: inner}}}
	for i := range 200 {
		wide.Properties = append(wide.Properties, schema.Property{Name: strconv.Itoa(i), Schema: &schema.Schema{Type: schema.Integer}})
	}
	const oneProperty = 70
	if got := loosen(wide); len(got) < maxBytes-oneProperty || len(got) > maxBytes+oneProperty || strings.Contains(got, "deep") {
		t.Errorf("%d bytes: %s", len(got), got)
	}
}

func TestUsefulHeaders(t *testing.T) {
	got := usefulHeaders([]string{
		"X-Candidate-Id", "x-candidate-id", "X-Updated", "X-Observer", "X-Timeframe", "X-Total-Count",
		"Date", "X-RateLimit-Remaining", "x-ratelimit-reset", "X-Request-ID", "x-amzn-RequestId", "ETag", "Set-Cookie", "X-SessionCookie",
	})
	if want := []string{"X-Candidate-Id", "X-Updated", "X-Observer", "X-Timeframe", "X-Total-Count"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAccept(t *testing.T) {
	for offered, want := range map[string]string{
		"text/xml application/json":     "application/json",
		"text/xml application/hal+json": "application/hal+json",
		"text/xml */*":                  "application/json, */*;q=0.8",
		"text/xml json text/csv":        "text/xml, text/csv",
	} {
		if got := accept(strings.Fields(offered)); got != want {
			t.Errorf("%s gives %q, want %q", offered, got, want)
		}
	}
}
