package script_test

import (
	"bufio"
	"context"
	"log/slog"
	"net/http"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/script"
)

// watchedEngine remembers its latest command.
type watchedEngine struct{ latest atomic.Pointer[exec.Cmd] }

func (e *watchedEngine) Command() (*exec.Cmd, error) {
	command, err := script.Engine{}.Command()
	e.latest.Store(command)
	return command, err
}

func (e *watchedEngine) wantEnded(t *testing.T) {
	t.Helper()
	if e.latest.Load().ProcessState == nil {
		t.Error("the script's process is still there")
	}
}

func TestTheTimeoutEndsAScriptAndKeepsItsAccount(t *testing.T) {
	t.Parallel()
	engine := &watchedEngine{}
	rig := start(t, h.Setup{Options: runtimeapi.Options{Scripts: engine, Timeout: 2 * time.Second}})
	rig.Fail(t, "t_run_write", source(`await call("t_put", {id: 1}); console.log("so far"); for (;;) new Array(2**32 - 1).indexOf(1)`),
		"timeout of 2s", "endless loop", "1 × t_put", "so far")
	engine.wantEnded(t)
}

func TestACrashKeepsTheAccount(t *testing.T) {
	engine := &watchedEngine{}
	rig := start(t, h.Setup{Options: runtimeapi.Options{Scripts: engine}, API: func(http.ResponseWriter, *http.Request) {
		h.Must(t, engine.latest.Load().Process.Kill())
	}})
	rig.Fail(t, "t_run_write", source(`await call("t_put", {id: 1}); await call("t_put", {id: 2})`), "process ended", "1 × t_put")
	wantSent(t, rig.API, "PUT/1")
	h.Contains(t, rig.Succeed(t, "t_run_read", source(`return 2`)).Text, `{"data":2}`)
}

func TestCancellingEndsAScriptAndLogsItsAccount(t *testing.T) {
	engine := &watchedEngine{}
	ctx, cancel := context.WithCancel(t.Context())
	var log strings.Builder
	options := runtimeapi.Options{Scripts: engine, Logger: slog.New(slog.NewTextHandler(&log, nil))}
	rig := start(t, h.Setup{Options: options, API: func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/items/2" {
			cancel()
			<-r.Context().Done()
		}
	}})
	answer := rig.Server.Call(ctx, nil, "t_run_write", map[string]string{"script": `for (let id = 1; ; id++) await call("t_put", {id})`})
	h.Contains(t, answer.GetError().Error(), "was stopped", "do not repeat: 1 × t_put", `unknown, so check with a read`)
	h.Contains(t, log.String(), `sent="1 × t_put" unknown="1 × t_put"`)
	wantSent(t, rig.API, "PUT/1 PUT/2")
	engine.wantEnded(t)
}

// A server that is killed leaves its end of the pipes closed, and nothing else.
func TestABusyProcessEndsWithTheServer(t *testing.T) {
	command, err := script.Engine{}.Command()
	h.Must(t, err)
	if command.Env == nil || len(command.Env) > 0 {
		t.Errorf("the environment is %q, and should be empty", command.Env)
	}
	command.Stdin = strings.NewReader(`{"source":"console.log('busy'); for (;;);"}` + "\n")
	output, err := command.StdoutPipe()
	h.Must(t, err)
	h.Must(t, command.Start())
	lines := bufio.NewScanner(output)
	for lines.Scan() {
		if strings.Contains(lines.Text(), "busy") {
			break
		}
	}
	h.Must(t, output.Close())
	if command.Wait() == nil {
		t.Error("the process ended before the script ran")
	}
}
