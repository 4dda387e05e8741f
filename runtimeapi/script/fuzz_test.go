package script_test

import (
	"encoding/json"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

// FuzzQueue wants a queue to be sent as it was made, in order and once, by another replica than the one that asked.
// An edited state sends nothing, and nor does one that comes with another script.
func FuzzQueue(f *testing.F) {
	f.Add(`a "b" <\u0041> é😀`+"\x00\u2028", uint8(2), uint16(150), uint16(4), "AAAA")
	f.Add("", uint8(0), uint16(0), uint16(999), "")
	document := h.Operation("POST /x", "x-mcp: {effect: irreversible}, "+
		"requestBody: {content: {application/json: {schema: {properties: {text: {type: string}}}}}}")
	f.Fuzz(func(t *testing.T, text string, more uint8, at, removed uint16, inserted string) {
		if len(text) > 1000 || !utf8.ValidString(text) {
			return
		}
		api := h.NewAPI(t, nil)
		replica := func() *h.Rig {
			client := answering(approval(), new([]string))
			client.MultiRoundTrip = &mcp.MultiRoundTripOptions{Disabled: true}
			options := runtimeapi.Options{BaseURL: api.URL, StateKey: "a key that replicas share"}
			return start(t, h.Setup{Document: document, Client: client, Options: options})
		}
		var texts []string
		for i := range 1 + more%5 {
			texts = append(texts, text+string('a'+rune(i)))
		}
		job := `const all = ` + rawjson.Strings(texts) + `; for (const text of all) await call("t_op", {text}); return all`
		state := replica().Call(t, "t_run_irreversible", source(job)).RequestState

		second := replica()
		answer := func(script, state string) (*mcp.CallToolResult, error) {
			return second.CallTool(t.Context(), &mcp.CallToolParams{
				Name: "t_run_irreversible", Arguments: json.RawMessage(source(script)),
				RequestState: state, InputResponses: mcp.InputResponseMap{"confirm": approval()},
			})
		}
		wantTexts := func(after string, want []string) {
			var got []string
			for _, request := range api.Requests() {
				got = append(got, gjson.Get(request.Content, "text").Str)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("after %s the API had %q, want %q", after, got, want)
			}
		}
		if edited := h.Edit(state, at, removed, inserted); edited != state {
			_, _ = answer(job, edited) // what matters is what was sent
			wantTexts("an edited state", nil)
		}
		if edited := h.Edit(job, at, removed, inserted); edited != job {
			_, _ = answer(edited, state)
			wantTexts("another script", nil)
		}

		result, err := answer(job, state)
		h.Must(t, err)
		wantTexts("the approval", texts)
		value := gjson.Get(result.Content[0].(*mcp.TextContent).Text, "data").Raw
		if !slices.Equal(rawjson.ParseStrings(value), texts) {
			t.Errorf("the script returned %q, and the result has %s", texts, value)
		}
		_, err = answer(job, state)
		h.Must(t, err)
		wantTexts("the same approval again", texts)
	})
}
