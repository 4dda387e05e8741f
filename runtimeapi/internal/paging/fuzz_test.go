package paging_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
)

const sharedKey = "a key that replicas share"

// FuzzLinkMark wants a link in _skip to be followed only unedited, and only for its own caller, tool and arguments.
func FuzzLinkMark(f *testing.F) {
	f.Add("bob", uint16(0), uint16(0), "7")
	f.Add("", uint16(0), uint16(99), "~after.4.ff.5")
	f.Add("Ann", uint16(6), uint16(1), "")
	f.Add("a", uint16(29), uint16(0), "/y")
	f.Add("b", uint16(32), uint16(1), "2")
	f.Add("c", uint16(33), uint16(0), "#")
	both := "{get: {operationId: %s, " + parameters("q") + "}}"
	c := h.Parse(f, h.Document(fmt.Sprintf("paths: {/x: "+both+", /y: "+both+"}", "op", "other"))).Catalog
	f.Fuzz(func(t *testing.T, other string, at, removed uint16, inserted string) {
		var sent string
		api := func(w http.ResponseWriter, r *http.Request) {
			sent = r.URL.RequestURI()
			w.Header().Set("Link", "</x?t=1>; rel=next")
			h.Reply("application/json", "[1]")(w, r)
		}
		options := runtimeapi.Options{APIHandler: http.HandlerFunc(api), StateKey: sharedKey}
		mark := h.NewDirect(t, c, options).CallAs(t, "ann", "t_op", `{"q":"a"}`).Get("next._skip").Str
		replica := h.NewDirect(t, c, options)
		sends := func(user, tool, q, skip string) string {
			sent = ""
			replica.CallAs(
				t,
				user,
				tool,
				rawjson.Object{{Key: "q", Value: rawjson.Quote(q)}, {Key: "_skip", Value: rawjson.Quote(skip)}}.String(),
			)
			return sent
		}

		if got := sends("ann", "t_op", "a", mark); got != "/x?t=1" {
			t.Errorf("%s sent %q", mark, got)
		}
		if got := sends("ann", "t_other", "a", mark); got != "" {
			t.Errorf("another tool sent %s", got)
		}
		if got := sends(other, "t_op", "a", mark); got != "" && other != "ann" {
			t.Errorf("the caller %q sent %s", other, got)
		}
		if got := sends("ann", "t_op", other, mark); got != "" && other != "a" {
			t.Errorf("the argument %q sent %s", other, got)
		}
		// What comes before the mark is a position. A value with no link in it asks for the first page.
		edited := h.Edit(mark, at, removed, inserted)
		got := sends("ann", "t_op", "a", edited)
		isHarmless := got == "/x?t=1" && strings.HasSuffix(edited, mark) || got == "/x?q=a" && !strings.Contains(edited, "~link.")
		if got != "" && !isHarmless {
			t.Errorf("%s sent %s", edited, got)
		}
	})
}

// FuzzFollowingNext wants next to show each item once, across pages that are cut and replicas that hold nothing.
// Each page is asked for by a link with a token, which the API must get back as it gave it.
func FuzzFollowingNext(f *testing.F) {
	f.Add("a", uint8(100), uint8(40), uint8(0), false)
	f.Add("~link.~ +&=%é\"#", uint8(150), uint8(70), uint8(0b10101010), true)
	f.Add("../\x00\xff", uint8(9), uint8(2), uint8(255), false)
	f.Add("", uint8(0), uint8(0), uint8(1), true)
	c := h.Parse(f, h.Operation("GET /x", parameters("limit"))).Catalog
	f.Fuzz(func(t *testing.T, token string, total, pageSize, restarts uint8, linksInBody bool) {
		if len(token) > 30 {
			return // a next that takes much of a result is left out of it, with a note
		}
		api := func(w http.ResponseWriter, r *http.Request) {
			from, _ := strconv.Atoi(r.URL.Query().Get("from"))
			if got := r.URL.Query().Get("t"); from > 0 && got != token {
				t.Errorf("the token %q came back as %q", token, got)
			}
			to := min(from+int(pageSize)+1, int(total))
			var items []string
			for id := from; id < to; id++ {
				items = append(items, fmt.Sprintf(`{"id":%d,"name":"a row with some text in it"}`, id))
			}
			page := rawjson.Object{{Key: "items", Value: rawjson.Array(items)}}
			link := fmt.Sprintf("/x?from=%d&t=%s", to, url.QueryEscape(token))
			switch {
			case to == int(total):
			case linksInBody:
				page = append(page, rawjson.TextMember("nextLink", link))
			default:
				w.Header().Set("Link", "<"+link+">; rel=next")
			}
			h.Reply("application/json", page.String())(w, r)
		}
		options := runtimeapi.Options{APIHandler: http.HandlerFunc(api), StateKey: sharedKey, MaxResult: 1500}
		server := h.NewDirect(t, c, options)

		var got, want []int64
		for call, next := 0, `{}`; next != "" && call <= int(total); call++ {
			if restarts>>(call%8)&1 == 1 {
				server = h.NewDirect(t, c, options)
			}
			answer := server.CallAs(t, "ann", "t_op", next)
			for id := range answer.Get("data.items.#.id").Values() {
				got = append(got, id.Int())
			}
			next = answer.Get("next").Raw
		}
		for id := range int64(total) {
			want = append(want, id)
		}
		if !slices.Equal(got, want) {
			t.Errorf("of %d items it showed %v", total, got)
		}
	})
}
