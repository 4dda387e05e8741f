package confirm_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/confirm"
)

func TestAnApprovalIsOneCallersAndExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		notary, question := confirm.NewNotary(""), confirm.Question{Tool: "t_op", Caller: "ann"}
		answer := &mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{
			RequestState:   notary.Ask(question).RequestState,
			InputResponses: mcp.InputResponseMap{"confirm": &mcp.ElicitResult{Action: "accept"}},
		}}
		if notary.Redeem(confirm.Question{Tool: "t_op", Caller: "bob"}, answer) == nil {
			t.Error("another caller used the approval")
		}
		time.Sleep(confirm.Lifetime + time.Second)
		h.Contains(t, fmt.Sprint(notary.Redeem(question, answer)), "expired")
	})
}
