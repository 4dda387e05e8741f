//go:build e2e

package process

import (
	"testing"
	"time"
)

// HangLimit is how long a test waits for any one thing. It only keeps a broken run from hanging, so it suits the slowest machine.
const HangLimit = 5 * time.Minute

// Await polls until done reports true.
func Await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(HangLimit); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
