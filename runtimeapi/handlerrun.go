package runtimeapi

import (
	"errors"
	"runtime"
	"sync"
	"weak"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/confirm"
)

var (
	errQuestionAfterWrite = errors.New("this tool has already made a write, which stands, and asking the user now would run it again. " +
		"Do not repeat the call. The tool's author can set Tool.Irreversible, so that the user is asked before it runs")
	errWriteAfterQuestion = errors.New("this tool has a question for the user, and runs again with the answer, so it cannot write now")
)

// handlerRun is one run of a handler that calls operations. After a question the handler runs again from its start,
// so one run may write or ask, but never both. A nil handlerRun allows both. It is safe for concurrent use.
type handlerRun struct {
	mu      sync.Mutex
	writes  int
	pending *confirm.Pending
}

func (r *handlerRun) beginWrite() error {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pending != nil {
		return errWriteAfterQuestion
	}
	r.writes++
	return nil
}

// cancelWrite undoes beginWrite, for a request that never left.
func (r *handlerRun) cancelWrite() {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.writes--
}

func (r *handlerRun) hasWritten() bool {
	if r == nil {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.writes > 0
}

// ask returns the question as an error, unless the run has written.
func (r *handlerRun) ask(question *confirm.Pending) error {
	if r == nil {
		return question
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.writes > 0 {
		return errQuestionAfterWrite
	}
	r.pending = question
	return question
}

// questionIn returns the run's question if a handler's result is that question, and else nil.
func (r *handlerRun) questionIn(answer *mcp.CallToolResult) *confirm.Pending {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pending == nil || r.pending.State != answer.RequestState {
		return nil
	}
	return r.pending
}

// handlerRuns finds a run by the request that its handler was given. That also works for a handler
// that this server did not start, such as one on an MCP server of the user's own.
type handlerRuns struct {
	byRequest sync.Map // weak.Pointer[mcp.CallToolParamsRaw] to *handlerRun
}

func (all *handlerRuns) of(request *mcp.CallToolRequest) *handlerRun {
	key := weak.Make(request.Params)
	run, known := all.byRequest.LoadOrStore(key, &handlerRun{})
	if !known {
		runtime.AddCleanup(request.Params, all.byRequest.Delete, any(key))
	}
	return run.(*handlerRun)
}
