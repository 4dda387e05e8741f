package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// fault is what a call asks the API to do.
type fault string

const (
	none     fault = "none"
	huge     fault = "huge" // a sound reply that has to be cut
	busy     fault = "busy"
	stall    fault = "stall"
	stallMid fault = "stall in the body"
	reset    fault = "reset"
	hangUp   fault = "hang up"
	half     fault = "half a body"
	notHTTP  fault = "not HTTP"
	notJSON  fault = "not JSON"
	notGzip  fault = "not gzip"
)

// hugeTokens is how many times a huge reply has its token.
const hugeTokens = 5000

// faults is what callers draw from: half of it is sound.
func faults() []fault {
	return append(slices.Repeat([]fault{none}, 8), huge, busy, stall, stallMid, reset, hangUp, half, notHTTP, notJSON, notGzip)
}

func (f fault) sound() bool { return f == none || f == huge }

// faultyAPI echoes each caller's token, as well as the fault lets it.
type faultyAPI struct {
	fetches atomic.Int64
	written sync.Map // the tokens of writes and deletes
	twice   atomic.Pointer[string]
}

func (a *faultyAPI) hasWritten(token string) bool {
	_, found := a.written.Load(token)
	return found
}

func (a *faultyAPI) duplicate() error {
	if write := a.twice.Load(); write != nil {
		return fmt.Errorf("a write was sent twice: %s", *write)
	}
	return nil
}

// ServeHTTP ignores write errors, as its callers may be gone.
func (a *faultyAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := r.ParseForm(); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	token := r.FormValue("token")
	asked := fault(r.FormValue("fault"))
	if r.Method != http.MethodGet {
		if _, seen := a.written.LoadOrStore(token, true); seen {
			write := r.Method + " " + r.Form.Encode()
			a.twice.Store(&write)
		}
	}

	w.Header().Set("Content-Type", "application/json")
	body := `{"tokens":["` + token + `"]}`
	switch asked {
	case huge:
		body = fmt.Sprintf(`{"fetch":%d,"tokens":[%s"end"]}`, a.fetches.Add(1), strings.Repeat(`"`+token+`",`, hugeTokens))
	case busy:
		w.WriteHeader(http.StatusServiceUnavailable)
	case notJSON:
		body = body[:len(body)-2] + "\xff\x00}{"
	case notGzip:
		w.Header().Set("Content-Encoding", "gzip")
	case stallMid:
		_, _ = io.WriteString(w, body[:len(body)/2])
		_ = http.NewResponseController(w).Flush()
		fallthrough
	case stall:
		select {
		case <-r.Context().Done():
		case <-time.After(2 * patience): // long enough for a request that the server forgot to show as a leak
		}
		return
	case reset, hangUp, half, notHTTP:
		breakConnection(w, asked, body)
		return
	}
	_, _ = io.WriteString(w, body)
}

func breakConnection(w http.ResponseWriter, how fault, body string) {
	connection, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	switch how {
	case reset:
		_ = connection.(*net.TCPConn).SetLinger(0)
	case half:
		_, _ = fmt.Fprintf(connection, "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
			2*len(body), body)
	case notHTTP:
		_, _ = io.WriteString(connection, "\x00\x01\xfe "+body+"\r\n\r\n")
	}
	_ = connection.Close()
}
