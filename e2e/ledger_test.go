//go:build e2e

package e2e

import (
	"encoding/json"
	"net/http"
	"sync/atomic"
)

// replicaHeader tells the ledger which replica a request is from.
const replicaHeader = "X-Replica"

// ledger stands in for the Notes API, and records each request.
type ledger struct {
	// stall, if set, is taken by the first replica's next request, which then waits for it to close.
	stall atomic.Pointer[<-chan struct{}]

	requestLog // the method, and the title of a new note
}

func (l *ledger) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	entry := r.Method
	if r.Method == http.MethodPost {
		var note struct{ Title string }
		if err := json.NewDecoder(r.Body).Decode(&note); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		entry += " " + note.Title
	}
	l.add(entry)

	if r.Header.Get(replicaHeader) == "0" {
		if stall := l.stall.Swap(nil); stall != nil {
			<-*stall
		}
	}
	replyWith("application/json", `{"id":1}`)(w, r)
}
