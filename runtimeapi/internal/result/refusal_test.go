package result_test

import (
	"net/http"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestARefusalSaysWhatToDoNext(t *testing.T) {
	const body = "requestBody: {content: {application/json: {schema: {properties: {a: {}}}}}}"
	for status, advice := range map[int]string{
		http.StatusBadRequest:           "Correct the arguments",
		http.StatusUnauthorized:         "T_MCP_TOKEN",
		http.StatusForbidden:            "lack a permission",
		http.StatusNotFound:             "Check the ids",
		http.StatusConflict:             "Read the current state",
		http.StatusUnsupportedMediaType: "pass _media_type",
		http.StatusTooManyRequests:      "Try again later",
		http.StatusBadGateway:           "The outcome is unknown",
	} {
		rig := start(
			t,
			h.Operation("PATCH /x", body),
			func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "its own words", status) },
		)
		rig.Fail(t, "t_op", `{"a":1}`, http.StatusText(status), "its own words", advice)
	}
}
