package memory_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
)

const megabyte = 1 << 20

func TestOneShareMayGoOverAndTheNextWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget := memory.NewBudget(megabyte)
		over := budget.NewShare()
		if err := errors.Join(over.TryGrow(2*megabyte), over.TryGrow(megabyte)); err != nil {
			t.Fatal(err)
		}
		if err := budget.NewShare().TryGrow(1000); err != nil {
			t.Errorf("a small call is refused: %v", err)
		}
		if budget.NewShare().TryGrow(megabyte) == nil {
			t.Error("a second share went over the budget")
		}
		brief, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if err := budget.NewShare().Grow(brief, megabyte); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the deadline", err)
		}

		time.AfterFunc(time.Second, over.Release)
		if err := budget.NewShare().Grow(t.Context(), 2*megabyte); err != nil {
			t.Error(err)
		}
	})
}

func TestReadersThatTogetherExceedTheBudgetAllFinish(t *testing.T) {
	const readers, limit, size = 20, 2 * megabyte, megabyte
	budget := memory.NewBudget(limit)
	var group sync.WaitGroup
	for range readers {
		group.Go(func() {
			share := budget.NewShare()
			defer share.Release()
			from := memory.Reader(memory.WithShare(t.Context(), share), strings.NewReader(strings.Repeat("x", size)), memory.ReplyCost)
			_, err := io.Copy(io.Discard, from)
			if used := budget.Used(); err != nil || used < size || used > limit+size*memory.ReplyCost {
				t.Errorf("%d bytes are used: %v", used, err)
			}
		})
	}
	if group.Wait(); budget.Used() != 0 {
		t.Errorf("%d bytes were not given back", budget.Used())
	}
}

func TestAShareThatWasReleasedTakesNothing(t *testing.T) {
	budget := memory.NewBudget(megabyte)
	share := budget.NewShare()
	share.Release()
	if err := share.TryGrow(2 * megabyte); err != nil || budget.Used() != 0 {
		t.Errorf("%d bytes are used: %v", budget.Used(), err)
	}
}
