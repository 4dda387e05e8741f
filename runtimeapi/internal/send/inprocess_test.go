package send_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"
)

// routeContext has the methods of the value in which chi keeps a request's route.
type routeContext struct{}

func (*routeContext) RoutePattern() string { return "/mcp" }

func (*routeContext) URLParam(string) string { return "" }

func TestTheHandlerSeesValuesButNoRoute(t *testing.T) {
	type key string
	ctx := context.WithValue(t.Context(), key("route"), &routeContext{})
	ctx = context.WithValue(ctx, key("user"), "ann")
	response, err := read().to(ctx, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.Context().Value(key("route")), " ", r.Context().Value(key("user")), " ", r.Context().Value(nil), " ", r.URL)
	})
	if err != nil || response.Body != "<nil> ann <nil> /x" {
		t.Errorf("got %v, %v", response, err)
	}
}

func TestAHandlerThatPanics(t *testing.T) {
	_, err := call{}.to(t.Context(), func(http.ResponseWriter, *http.Request) { panic("early") })
	wantError(t, err, false, "panicked: early")

	response, err := call{}.to(t.Context(), func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusCreated)
		panic("late")
	})
	if err != nil || response.Status != http.StatusCreated || response.Incomplete == "" {
		t.Errorf("after its status: got %v, %v", response, err)
	}
}
