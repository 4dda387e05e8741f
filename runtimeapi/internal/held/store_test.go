package held_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/held"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/memory"
)

const megabyte = 1 << 20

func holds(store *held.Store[string], handle string) bool {
	_, found := store.Get("ann", handle)
	return found
}

func TestOnlyTheOwnerReads(t *testing.T) {
	store := held.NewStore[string](memory.NewBudget(megabyte), megabyte)
	handle := store.Put("ann", "reply", 5)
	if value, _ := store.Get("ann", handle); value != "reply" {
		t.Errorf("the owner got %q", value)
	}
	if value, found := store.Get("bob", handle); found || value != "" {
		t.Errorf("another caller got %q", value)
	}
}

func TestTheOneReadLongestAgoGoesFirst(t *testing.T) {
	store := held.NewStore[string](memory.NewBudget(10*megabyte), 3*megabyte)
	first := store.Put("ann", "", megabyte)
	second := store.Put("ann", "", megabyte)
	holds(store, first)
	third := store.Put("ann", "", megabyte)
	if !holds(store, first) || holds(store, second) || !holds(store, third) {
		t.Error("the wrong one was dropped")
	}
	if huge := store.Put("ann", "", 5*megabyte); !holds(store, huge) || holds(store, third) {
		t.Error("the newest is not held alone")
	}
}

func TestACallTakesTheMemoryBack(t *testing.T) {
	budget := memory.NewBudget(4 * megabyte)
	store := held.NewStore[string](budget, 4*megabyte)
	first := store.Put("ann", "", megabyte)
	second := store.Put("ann", "", megabyte)
	if err := budget.NewShare().TryGrow(5 * megabyte / 2); err != nil || holds(store, first) || !holds(store, second) {
		t.Errorf("only the first should have gone: %v", err)
	}
}

func TestExpiry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget := memory.NewBudget(megabyte)
		store := held.NewStore[string](budget, megabyte)
		handle := store.Put("ann", "", 5)
		for range 2 {
			time.Sleep(held.Lifetime - time.Second)
			if !holds(store, handle) {
				t.Fatal("it expired while it was being read")
			}
		}
		time.Sleep(held.Lifetime + time.Second)
		if holds(store, handle) || budget.Used() != 0 {
			t.Errorf("it did not expire, and %d bytes are used", budget.Used())
		}
	})
}
