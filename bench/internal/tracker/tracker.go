// Package tracker is the API on which the features are timed. Its replies resemble those of a real issue tracker: indented
// JSON with nested objects, timestamps, long strings, escapes and text in several alphabets.
package tracker

import (
	"bytes"
	"cmp"
	_ "embed" // for the document
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"

	"github.com/tidwall/gjson"
)

// Document describes the API.
//
//go:embed openapi.yaml
var Document string

// New returns the API. It refuses a request whose credential or body is wrong.
func New() http.Handler {
	api := &api{}
	routes := http.NewServeMux()
	routes.Handle("GET /projects/{size}/tickets", withToken(api.listTickets))
	routes.Handle("GET /projects/{size}/redacted-tickets", withToken(api.listTickets))
	routes.Handle("POST /comments", withToken(api.addComment))
	routes.Handle("POST /aws/comments", withSignature(api.addComment))
	routes.Handle("POST /digest/comments", withDigest(api.addComment))
	return routes
}

// api keeps what it has made, so that it takes little of the machine from the server that is timed.
type api struct {
	replies sync.Map // page to []byte
}

// page is some of the tickets of a project.
type page struct{ projectSize, first, count int }

func (a *api) listTickets(w http.ResponseWriter, r *http.Request) {
	size, sizeErr := strconv.Atoi(r.PathValue("size"))
	perPage, perPageErr := strconv.Atoi(cmp.Or(r.FormValue("per_page"), r.PathValue("size")))
	number, numberErr := strconv.Atoi(cmp.Or(r.FormValue("page"), "1"))
	if err := cmp.Or(sizeErr, perPageErr, numberErr); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	first := (number - 1) * perPage
	if first+perPage < size {
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?per_page=%d&page=%d>; rel="next"`, r.Host, r.URL.Path, perPage, number+1))
	}
	a.reply(w, page{projectSize: size, first: first, count: max(0, min(perPage, size-first))})
}

// addComment takes only a text that Comment has made, and replies with the first ticket.
func (a *api) addComment(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || !isComment(gjson.GetBytes(body, "text").Str) {
		http.Error(w, "the comment is not the one that was given", http.StatusBadRequest)
		return
	}
	a.reply(w, page{projectSize: 1, count: 1})
}

func (a *api) reply(w http.ResponseWriter, p page) {
	kept, found := a.replies.Load(p)
	if !found {
		kept = Reply(p.projectSize, Tickets(p.first, p.count))
		a.replies.Store(p, kept)
	}
	body := kept.([]byte)
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // the caller checks what arrives
}

// Reply returns the body in which the API sends some tickets of a project.
func Reply(projectSize int, tickets []Ticket) []byte {
	items, _ := json.Marshal(tickets) // a Ticket always has JSON
	var body bytes.Buffer
	_ = json.Indent(&body, fmt.Appendf(nil, `{"total_count":%d,"items":%s}`, projectSize, items), "", "  ")
	return body.Bytes()
}
