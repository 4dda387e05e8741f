package runtimeapi_test

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

const items = `openapi: 3.1.0
info: {title: T, version: '1'}
paths:
  /items:
    get: {operationId: list, parameters: [{name: cursor, in: query, schema: {type: string}}]}
    post: {operationId: create}
  /items/{id}:
    delete: {operationId: delete, parameters: [{name: id, in: path, required: true, schema: {type: integer}}]}
`

func wantSent(t *testing.T, rig *h.Rig, want ...string) {
	t.Helper()
	var got []string
	for _, request := range rig.API.Requests() {
		got = append(got, request.Method+" "+request.RequestURI)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDoGivesTheWholeReply(t *testing.T) {
	body := `{"items":[` + strings.Repeat(`{"id":1234567890123456789,"name":"a"},`, 3999) + `{"id":1}],"next_cursor":"b"}`
	rig := h.Start(t, h.Setup{Document: items, API: h.Reply("application/json", body)})
	reply, err := rig.Server.Do(t.Context(), "t_list", nil)
	h.Must(t, err)
	var page struct{ Items []struct{ ID int64 } }
	h.Must(t, reply.Decode(&page))
	if len(page.Items) != 4000 || page.Items[0].ID != 1234567890123456789 || !reply.More {
		t.Errorf("got %d items, the first %d", len(page.Items), page.Items[0].ID)
	}

	_, err = rig.Server.Do(t.Context(), "t_list", json.RawMessage(reply.Next))
	h.Must(t, err)
	reply, err = rig.Server.Do(t.Context(), "t_list", map[string]any{"_fields": []string{"items.3999"}})
	h.Must(t, err)
	h.Contains(t, reply.Data+reply.Next, `{"items":[{"id":1}]}{"cursor":"b","_fields":["items.3999"]}`)
	wantSent(t, rig, "GET /items", "GET /items?cursor=b", "GET /items")
}

func TestAnErrorSaysWhetherAnythingWasSent(t *testing.T) {
	refuse := func(callsNext bool) runtimeapi.Options {
		return runtimeapi.Options{Middleware: []runtimeapi.Middleware{func(next runtimeapi.Handler) runtimeapi.Handler {
			return func(_ context.Context, call *runtimeapi.Call) (*runtimeapi.Result, error) {
				if callsNext {
					_, _ = next(context.Background(), call)
				}
				return nil, errors.New("refused")
			}
		}}}
	}
	status := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusConflict) }
	drop := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	long := h.Reply("text/plain", strings.Repeat("a", 2000))
	for _, c := range []struct {
		name, tool, arguments string
		api                   http.HandlerFunc
		options               runtimeapi.Options
		want                  runtimeapi.Delivery
		says                  string
	}{
		{"an unknown name", "t_craete", `{}`, nil, runtimeapi.Options{}, runtimeapi.NotSent, "t_create"},
		{"a wrong argument", "t_create", `{"a":1}`, nil, runtimeapi.Options{}, runtimeapi.NotSent, "nothing was sent"},
		{"a skip", "t_list", `{"_skip":1}`, nil, runtimeapi.Options{}, runtimeapi.NotSent, "comes whole"},
		{"no confirmation", "t_delete", `{"id":1}`, nil, runtimeapi.Options{Confirm: runtimeapi.ConfirmRequire}, runtimeapi.NotSent, "confirm"},
		{"middleware before", "t_create", `{}`, nil, refuse(false), runtimeapi.NotSent, "refused"},
		{"middleware after", "t_create", `{}`, nil, refuse(true), runtimeapi.Answered, "already answered"},
		{"a refusal", "t_create", `{}`, status, runtimeapi.Options{}, runtimeapi.Answered, "409"},
		{"half a reply", "t_list", `{}`, long, runtimeapi.Options{MaxReply: 1000}, runtimeapi.Answered, "not whole"},
		{"no answer", "t_create", `{}`, drop, runtimeapi.Options{}, runtimeapi.Unknown, "unknown"},
	} {
		t.Run(c.name, func(t *testing.T) {
			rig := h.Start(t, h.Setup{Document: items, API: c.api, Options: c.options})
			_, err := rig.Server.Do(t.Context(), c.tool, json.RawMessage(c.arguments))
			var failure *runtimeapi.Error
			if !errors.As(err, &failure) || failure.Delivery != c.want {
				t.Fatalf("got %#v, want %s", err, c.want)
			}
			sent := len(rig.API.Requests()) > 0
			if sent == (c.want == runtimeapi.NotSent) || (failure.Reply != nil) != (c.want == runtimeapi.Answered) {
				t.Errorf("sent is %t, and the reply is %+v", sent, failure.Reply)
			}
			h.Contains(t, err.Error(), c.says)
		})
	}
}

func TestAnAPIThatCannotBeReachedGotNothing(t *testing.T) {
	rig := h.Start(t, h.Setup{Document: items})
	rig.API.Close()
	_, err := rig.Server.Do(t.Context(), "t_create", nil)
	if failure := new(runtimeapi.Error); !errors.As(err, &failure) || failure.Delivery != runtimeapi.NotSent {
		t.Errorf("got %#v", err)
	}
}

func deletions(ids ...any) (steps []runtimeapi.Step) {
	for _, id := range ids {
		steps = append(steps, runtimeapi.Step{Name: "t_delete", Arguments: map[string]any{"id": id}})
	}
	return steps
}

func TestDoAll(t *testing.T) {
	for _, c := range []struct {
		name           string
		steps          []runtimeapi.Step
		approves       bool
		asked, replies int
		sent           []string
	}{
		{"approved", deletions(1, 2), true, 1, 2, []string{"DELETE /items/1", "DELETE /items/2"}},
		{"declined", deletions(1, 2), false, 1, 0, nil},
		{"one is wrong", deletions(1, "x"), true, 0, 0, nil},
		{"one fails", deletions(1, 404, 3), true, 1, 1, []string{"DELETE /items/1", "DELETE /items/404"}},
		{"none is irreversible", []runtimeapi.Step{{Name: "t_create"}}, false, 0, 1, []string{"POST /items"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			asked := 0
			approve := func(_ context.Context, question string) (bool, error) {
				asked++
				h.Contains(t, question, "/items/1`\n2. `DELETE")
				return c.approves, nil
			}
			rig := h.Start(t, h.Setup{Document: items, API: failOn404, Options: runtimeapi.Options{Approve: approve}})
			replies, err := rig.Server.DoAll(t.Context(), c.steps)
			if asked != c.asked || len(replies) != c.replies || (err == nil) != (c.replies == len(c.steps)) {
				t.Errorf("asked %d times, and got %d replies and %v", asked, len(replies), err)
			}
			wantSent(t, rig, c.sent...)
		})
	}
}

func failOn404(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.URL.Path, "/404") {
		w.WriteHeader(http.StatusNotFound)
	}
}

func TestAnUnaskedIrreversibleCallIsLogged(t *testing.T) {
	yes := func(context.Context, string) (bool, error) { return true, nil }
	for name, c := range map[string]struct {
		options runtimeapi.Options
		want    string
	}{
		"nobody to ask": {runtimeapi.Options{}, "nobody was asked"},
		"turned off":    {runtimeapi.Options{Confirm: runtimeapi.ConfirmOff, Approve: yes}, "tool=t_delete"},
		"approved":      {runtimeapi.Options{Approve: yes}, "!nobody"},
	} {
		t.Run(name, func(t *testing.T) {
			var log strings.Builder
			c.options.Logger = slog.New(slog.NewTextHandler(&log, nil))
			rig := h.Start(t, h.Setup{Document: items, Options: c.options})
			rig.Server.Call(t.Context(), nil, "t_create", nil)
			rig.Server.Call(t.Context(), nil, "t_delete", map[string]int{"id": 1})
			wantSent(t, rig, "POST /items", "DELETE /items/1")
			h.Contains(t, log.String(), c.want, "!t_create")
		})
	}
}

func TestAnIntegerFromGoIsNeverTakenForRounded(t *testing.T) {
	rig := h.Start(t, h.Setup{Document: items})
	rig.Fail(t, "t_delete", `{"id":1234567890123456800}`, "string")
	_, err := rig.Server.Do(t.Context(), "t_delete", map[string]int64{"id": 1234567890123456800})
	h.Must(t, err)
	wantSent(t, rig, "DELETE /items/1234567890123456800")
}

func TestARangeOfItemsIsAPage(t *testing.T) {
	rig := h.Start(t, h.Setup{Document: items, API: func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Range", "items 0-1/9")
		w.Header().Set("Link", `</items?cursor=b>; rel="next"`)
		w.WriteHeader(http.StatusPartialContent)
		_, _ = w.Write([]byte("[1,2]"))
	}})
	reply, err := rig.Server.Do(t.Context(), "t_list", nil)
	h.Must(t, err)
	h.Contains(t, reply.Next, `{"cursor":"b"}`)
}
