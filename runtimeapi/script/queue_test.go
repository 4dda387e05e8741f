package script_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

const writeThenDelete = `await call("t_put", {id: 1}); for (const id of [2, 3]) await call("t_delete", {id}); return "done"`

func approval() *mcp.ElicitResult {
	return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"confirm": true}}
}

// answering is a client that gives one answer, and keeps its questions.
func answering(answer *mcp.ElicitResult, questions *[]string) mcp.ClientOptions {
	return mcp.ClientOptions{ElicitationHandler: func(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		*questions = append(*questions, request.Params.Message)
		return answer, nil
	}}
}

func TestThePersonIsAskedOnceAboutTheQueue(t *testing.T) {
	for _, c := range []struct {
		name, arguments string
		answer          *mcp.ElicitResult
		asked           int
		sent            string
		says            []string
	}{
		{"approved", source(writeThenDelete), approval(), 1, "PUT/1 DELETE/2 DELETE/3", []string{`{"data":"done","sent":{"t_put":1,"t_delete":2}}`}},
		{"declined", source(writeThenDelete), &mcp.ElicitResult{Action: "decline"}, 1, "PUT/1",
			[]string{"declined", "do not repeat: 1 × t_put", "Not sent: 2 irreversible"}},
		{"over its own limit", source(writeThenDelete, `"at_most":1`), approval(), 0, "PUT/1", []string{"queued 2", "at_most is 1"}},
		{"the script fails", source(`await call("t_delete", {id: 2}); nope()`), approval(), 0, "", []string{"Not sent: 1", "No change was made"}},
		{"a write before it failed unseen", source(`call("t_put", {id: 409}); await call("t_delete", {id: 2})`), approval(), 0, "PUT/409",
			[]string{"409", "Not sent: 1"}},
		{"one delete fails", source(`for (const id of [2, 404, 4, 5]) await call("t_delete", {id})`), approval(), 1, "DELETE/2 DELETE/404",
			[]string{"call 2 of 4 failed", "do not repeat: 1 × t_delete", "status 404", "Not sent: 2"}},
		{"too many", source(`for (let id = 0; id <= 1000; id++) await call("t_delete", {id})`), approval(), 0, "", []string{"at most 1000"}},
		{"a long value", source(`await call("t_delete", {id: 2}); return "x".repeat(1e5)`), approval(), 1, "DELETE/2", []string{"of 100000"}},
		{"a dry run", source(writeThenDelete, `"dry_run":true`), approval(), 0, "",
			[]string{`"would_send":{"t_put":1,"t_delete":2}`, `/items/2","DELETE `, "dry run", `!"sent"`}},
	} {
		for _, revision := range []string{"2026-07-28", "2025-11-25"} {
			t.Run(c.name+" "+revision, func(t *testing.T) {
				var questions []string
				rig := start(t, h.Setup{Client: answering(c.answer, &questions), Revision: revision})
				h.Contains(t, rig.Call(t, "t_run_irreversible", c.arguments).Text, c.says...)
				wantSent(t, rig.API, c.sent)
				if len(questions) != c.asked {
					t.Errorf("the questions are %q", questions)
				}
			})
		}
	}
}

func TestWhereNobodyIsAsked(t *testing.T) {
	for _, c := range []struct {
		name, arguments string
		confirm         runtimeapi.Confirm
		sent, says      string
	}{
		{"no limit", source(writeThenDelete), runtimeapi.ConfirmAuto, "PUT/1", "only if at_most"},
		{"no limit, and asking is off", source(writeThenDelete), runtimeapi.ConfirmOff, "PUT/1", "only if at_most"},
		{"within the limit", source(writeThenDelete, `"at_most":2`), runtimeapi.ConfirmAuto, "PUT/1 DELETE/2 DELETE/3", "done"},
		{"asking is required", source(writeThenDelete, `"at_most":2`), runtimeapi.ConfirmRequire, "PUT/1", "cannot ask"},
	} {
		t.Run(c.name, func(t *testing.T) {
			rig := start(t, h.Setup{Options: runtimeapi.Options{Confirm: c.confirm}})
			h.Contains(t, rig.Call(t, "t_run_irreversible", c.arguments).Text, c.says, "t_put", "!othing was sent")
			wantSent(t, rig.API, c.sent)
		})
	}
}

func TestALongDryRunCanBeReadWhole(t *testing.T) {
	rig := start(t, h.Setup{})
	const manyWrites = `for (let id = 1000; id < 1300; id++) await call("t_put", {id, parent: 1})`
	answer := rig.Succeed(t, "t_run_write", source(manyWrites, `"dry_run":true`))
	_, held, _ := strings.Cut(answer.Get("note").Str, "pass held ")
	held, _, _ = strings.Cut(held, " ")
	h.Contains(t, rig.Succeed(t, "t_more", `{"held":`+held+`}`).Text, "/items/1000 parent: 1", "/items/1299 parent: 1")
	wantSent(t, rig.API, "")
}

func TestTheQueueTravelsToAnotherReplica(t *testing.T) {
	api := h.NewAPI(t, shopAPI)
	replica := func() *h.Rig {
		client := answering(approval(), new([]string))
		client.MultiRoundTrip = &mcp.MultiRoundTripOptions{Disabled: true}
		return start(t, h.Setup{Client: client, Options: runtimeapi.Options{BaseURL: api.URL, StateKey: "a key that replicas share"}})
	}
	question := replica().Call(t, "t_run_irreversible", source(writeThenDelete))
	h.Contains(t, question.InputRequests["confirm"].(*mcp.ElicitParams).Message,
		"these 2 calls", "1. `DELETE "+api.URL+"/items/2`\n2. `DELETE", "already sent 1 × t_put")

	second := replica()
	answer := func(script, state string) error {
		_, err := second.CallTool(t.Context(), &mcp.CallToolParams{
			Name: "t_run_irreversible", Arguments: json.RawMessage(source(script)),
			RequestState: state, InputResponses: mcp.InputResponseMap{"confirm": approval()},
		})
		return err
	}
	state := question.RequestState
	for _, forged := range [][2]string{{writeThenDelete, state[:len(state)-8]}, {writeThenDelete, ""}, {writeThenDelete + ";", state}} {
		if answer(forged[0], forged[1]) == nil {
			t.Errorf("%q was accepted", forged)
		}
	}
	wantSent(t, api, "PUT/1")
	for range 2 {
		h.Must(t, answer(writeThenDelete, state))
		wantSent(t, api, "PUT/1 DELETE/2 DELETE/3")
	}
}

func TestAQuestionThatFailsHidesNoWrite(t *testing.T) {
	client := mcp.ClientOptions{ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		return nil, errors.New("no window to show it in")
	}}
	rig := start(t, h.Setup{Client: client, Revision: "2025-11-25"})
	rig.Fail(t, "t_run_irreversible", source(writeThenDelete), "nobody answered", "no window", "do not repeat: 1 × t_put", "Not sent: 2")
	wantSent(t, rig.API, "PUT/1")
}
