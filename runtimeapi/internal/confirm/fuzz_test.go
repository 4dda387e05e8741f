package confirm_test

import (
	"bytes"
	"errors"
	"testing"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/confirm"
)

// FuzzState wants a state to bring back what it carries, once, and only unedited and for its own caller and call.
func FuzzState(f *testing.F) {
	f.Add([]byte(`{"queue":[{"tool":"t_delete"}]}`), "ann", "t_run", uint16(0), uint16(1), "")
	f.Add([]byte("a"), `","`, "", uint16(65), uint16(1), "9")
	f.Add([]byte("ab"), "", "t", uint16(104), uint16(1), "A")
	f.Add([]byte{}, "a", "b", uint16(103), uint16(0), ".e30")
	f.Fuzz(func(t *testing.T, carried []byte, caller, tool string, at, removed uint16, inserted string) {
		if !utf8.ValidString(caller) || !utf8.ValidString(tool) {
			return
		}
		const key = "a key that replicas share"
		asked := confirm.Question{Caller: caller, Calls: []confirm.Call{{Tool: tool}}, Carried: carried}
		pending := confirm.NewSigner(key).Ask(asked)
		replica := confirm.NewSigner(key)
		wantForged := func(what string, signer *confirm.Signer, q confirm.Question, state string) {
			if err := signer.Verify(q, approve(&confirm.Pending{State: state})); !errors.As(err, new(*jsonrpc.Error)) {
				t.Errorf("%s: got %v for %s", what, err, state)
			}
		}

		if edited := h.Edit(pending.State, at, removed, inserted); edited != pending.State {
			wantForged("an edited state", replica, asked, edited)
		}
		if other := h.Edit(caller, at, removed, inserted); other != caller {
			wantForged("another caller", replica, question(other, asked.Calls...), pending.State)
		}
		if other := h.Edit(tool, at, removed, inserted); other != tool {
			wantForged("another tool", replica, question(caller, confirm.Call{Tool: other}), pending.State)
		}
		if tool != "" {
			wantForged("the same letters, divided otherwise", replica, question(caller+tool, confirm.Call{}), pending.State)
		}
		wantForged("another key", confirm.NewSigner(key+"."), asked, pending.State)

		answer := approve(pending)
		h.Must(t, replica.Verify(asked, answer))
		if got := confirm.Carried(answer); !bytes.Equal(got, carried) {
			t.Errorf("it carried %q, and brought back %q", carried, got)
		}
		if err := replica.Verify(asked, answer); !errors.Is(err, confirm.ErrUsed) {
			t.Errorf("a second use gave %v", err)
		}
	})
}
