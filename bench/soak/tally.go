package main

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/rpc"
)

// tally counts how calls ended. It is safe for concurrent use.
type tally struct {
	echoed, faulted, failed, cancelled, vanished atomic.Int64
	scriptsEchoed, queuesSent, approvalsReplayed atomic.Int64
	heldRead, heldRefused                        atomic.Int64

	mu sync.Mutex
	// failures counts the calls that failed with no fault of the API or of their script, by what they were told.
	failures map[string]int
}

func (t *tally) String() string {
	return fmt.Sprintf("%d echoed, %d met a fault, %d failed without one, %d cancelled, %d vanished; "+
		"%d scripts echoed, %d queues sent, %d approvals given twice; %d held replies read by their owner, %d kept from another",
		t.echoed.Load(), t.faulted.Load(), t.failed.Load(), t.cancelled.Load(), t.vanished.Load(),
		t.scriptsEchoed.Load(), t.queuesSent.Load(), t.approvalsReplayed.Load(), t.heldRead.Load(), t.heldRefused.Load())
}

// count adds a call whose caller waited for its result.
func (t *tally) count(k call, result rpc.Result, echoed bool) {
	switch {
	case echoed && k.ending != "":
		t.scriptsEchoed.Add(1)
		t.echoed.Add(1)
	case echoed:
		t.echoed.Add(1)
	case k.sound():
		t.countFailure(k, result)
	default:
		t.faulted.Add(1)
	}
}

// particulars are what differs between two errors of one kind.
var particulars = regexp.MustCompile(wholeToken.String() + `|127\.0\.0\.1:\d+|at line \d+: .*`)

func (t *tally) countFailure(k call, result rpc.Result) {
	t.failed.Add(1)
	tool, _ := k.request()
	told := cmp.Or(gjson.Get(result.JSON, "structuredContent.note").Str, result.Text())
	told = strings.Join(strings.Fields(particulars.ReplaceAllString(told, "…")), " ")
	cause, _, _ := strings.Cut(told, ". ") // advice follows it

	t.mu.Lock()
	defer t.mu.Unlock()
	if t.failures == nil {
		t.failures = map[string]int{}
	}
	t.failures[fmt.Sprintf("%s: %.200s", tool, cause)]++
}

// failureLines returns a line for each kind of failure without a fault.
func (t *tally) failureLines() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var lines []string
	for _, told := range slices.Sorted(maps.Keys(t.failures)) {
		lines = append(lines, fmt.Sprintf("failed without a fault, %d × %s", t.failures[told], told))
	}
	return lines
}
