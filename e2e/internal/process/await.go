//go:build e2e

package process

import (
	"testing"
	"time"
)

// Await polls until done reports true. Its limit only keeps a broken run from hanging.
func Await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
