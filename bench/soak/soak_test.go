package main

import (
	"errors"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/rpc"
	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

// littleMemory is soon filled with held replies.
const littleMemory = 4 << 20

func TestServerHoldsUnderFaults(t *testing.T) {
	t.Parallel()
	// With a much shorter timeout, a busy machine could start no script in time.
	short := plan{
		duration: 700 * time.Millisecond,
		waves:    2,
		clients:  96,
		timeout:  600 * time.Millisecond,
		memory:   littleMemory,
		settling: patience,
	}
	h.Must(t, short.run(t.Context(), flawless.command(), func(line string) { t.Log(line) }))
}

func TestEachFlawIsFound(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		flaw     flaw
		settling time.Duration
		says     []string
	}{
		{leaksGoroutines, 0, []string{"goroutines are left over"}},
		{leaksDescriptors, 0, []string{"descriptors are left over"}},
		{leaksProcess, 0, []string{"processes are left over"}},
		{leaksMemory, patience, []string{"memory grows"}},
		{sendsTwice, 0, []string{"sent twice: DELETE"}},
		{confusesCallers, 0, []string{"by _more, and it got", "by _skip, and it got", "by held(), and it got", "own caller's approval"}},
	} {
		t.Run(string(c.flaw), func(t *testing.T) {
			if runtime.GOOS != "linux" && (c.flaw == leaksDescriptors || c.flaw == leaksProcess) {
				t.Skip("they are counted only on Linux")
			}
			withoutWaves := plan{waves: 2, timeout: patience, memory: littleMemory, settling: c.settling}
			h.Contains(t, fmt.Sprint(withoutWaves.run(t.Context(), c.flaw.command(), func(string) {})), c.says...)
		})
	}
}

func TestFailuresAreCountedByTheirCause(t *testing.T) {
	var counts tally
	for _, text := range []string{"No answer from 127.0.0.1:1 for token-1-2. yet. Wait", "No answer from 127.0.0.1:22 for token-3-4. yet. Go"} {
		counts.count(call{tool: readTool, fault: none}, rpc.Result{JSON: `{"content":[{"text":"` + text + `"}]}`}, false)
		counts.count(call{tool: readTool, fault: stall}, rpc.Result{}, false)
	}
	if got, want := fmt.Sprint(counts.failureLines()), "[failed without a fault, 2 × soak_read: No answer from … for … yet]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyAWholeTokenOfAnotherIsAMixUp(t *testing.T) {
	for result, mixedUp := range map[string]bool{
		`"token-1-2."`: false,
		`"token-1-2.","token-1" The reply broke off`: false,
		`The reply broke off`:                        false,
		`"token-1-2.","token-1-22."`:                 true,
		`"token-3-2." The reply broke off`:           true,
		`{}`:                                         true,
	} {
		_, err := call{token: "token-1-2.", fault: huge}.judge(rpc.Result{JSON: result})
		if errors.Is(err, errWrongCaller) != mixedUp {
			t.Errorf("%s: got %v", result, err)
		}
	}
}
