package confirm_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unsafe"
	"weak"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/confirm"
)

func deletion(id string) confirm.Call {
	return confirm.Call{
		Tool: "t_delete", Title: "Delete an item", Target: "DELETE /items/" + id,
		Arguments: rawjson.Object{{Key: "id", Value: id}, {Key: "force", Value: "true"}}, InTarget: []string{"id"},
	}
}

func question(caller string, calls ...confirm.Call) confirm.Question {
	return confirm.Question{Caller: caller, Calls: calls}
}

func approve(pending *confirm.Pending) *mcp.CallToolRequest {
	return pending.Answer(&mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{}}, true)
}

func TestAnApprovalCoversOnlyItsQuestion(t *testing.T) {
	signer := confirm.NewSigner("")
	asked := question("ann", deletion("1"), deletion("2"))
	answer := approve(signer.Ask(asked))
	for name, other := range map[string]confirm.Question{
		"another caller": question("bob", deletion("1"), deletion("2")),
		"another order":  question("ann", deletion("2"), deletion("1")),
		"fewer calls":    question("ann", deletion("1")),
		"more calls":     question("ann", deletion("1"), deletion("2"), deletion("3")),
	} {
		if err := signer.Verify(other, answer); !errors.As(err, new(*jsonrpc.Error)) {
			t.Errorf("%s: got %v, want a protocol error", name, err)
		}
	}
	h.Must(t, signer.Verify(asked, answer))
	h.Contains(t, fmt.Sprint(signer.Verify(asked, answer)), "already used")
}

func TestAnApprovalExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		signer := confirm.NewSigner("")
		asked := question("ann", deletion("1"))
		answer := approve(signer.Ask(asked))
		time.Sleep(confirm.Lifetime + time.Second)
		h.Contains(t, fmt.Sprint(signer.Verify(asked, answer)), "expired")
	})
}

func TestAUsedApprovalDoesNotKeepItsStateInMemory(t *testing.T) {
	signer := confirm.NewSigner("")
	asked := question("ann", deletion("1"))
	asked.Carried = make([]byte, 100_000)
	answer := approve(signer.Ask(asked))
	state := weak.Make(unsafe.StringData(answer.Params.RequestState))
	h.Must(t, signer.Verify(asked, answer))

	runtime.GC()
	if state.Value() != nil {
		t.Error("the state is still in memory")
	}
	runtime.KeepAlive(signer)
}

func TestOnlyATickedBoxApproves(t *testing.T) {
	for name, c := range map[string]struct {
		answer mcp.ElicitResult
		says   []string
	}{
		"an empty form":   {mcp.ElicitResult{Action: "accept"}, []string{"not ticked", "--confirm off"}},
		"an unticked box": {mcp.ElicitResult{Action: "accept", Content: map[string]any{"confirm": false}}, []string{"not ticked"}},
		"a refusal":       {mcp.ElicitResult{Action: "decline", Content: map[string]any{"confirm": true}}, []string{"declined"}},
		"no answer":       {mcp.ElicitResult{Action: "cancel"}, []string{"nobody answered", "--confirm off", "!declined"}},
	} {
		t.Run(name, func(t *testing.T) {
			signer := confirm.NewSigner("")
			asked := question("ann", deletion("1"))
			request := approve(signer.Ask(asked))
			request.Params.InputResponses["confirm"] = &c.answer
			h.Contains(t, fmt.Sprint(signer.Verify(asked, request)), c.says...)
		})
	}
}

func TestMessages(t *testing.T) {
	signer := confirm.NewSigner("")
	several := signer.Ask(question("", deletion("1"), deletion("2"))).Message
	h.Contains(
		t,
		several,
		"these 2 calls",
		"2 × Delete an item (t_delete)",
		"1. `DELETE /items/1`\n   `force: true`\n2. `DELETE /items/2`",
		"!id: ",
	)

	long := deletion("1")
	long.Arguments = rawjson.Object{{Key: "a\nb", Value: "\"\u202e" + strings.Repeat("x", 3000) + `"`}, {Key: "all", Value: "true"}}
	h.Contains(t, signer.Ask(question("", long)).Message, `a\u000ab: "\u202exx`, "1005 more bytes`\n`all: true`")
}
