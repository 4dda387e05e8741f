package folder

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestRunsTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		parent := t.TempDir()
		folder := filepath.Join(parent, "a", "out")
		release, err := Acquire(t.Context(), folder, true)
		h.Must(t, err)

		for _, create := range []bool{true, false} {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			if _, err := Acquire(ctx, folder+"/../out", create); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("a second run did not wait: %v", err)
			}
			cancel()
		}

		time.AfterFunc(time.Second, release) // which removes the folder under the waiting run
		releaseSecond, err := Acquire(t.Context(), folder, true)
		h.Must(t, err)
		h.Must(t, os.WriteFile(filepath.Join(folder, "file"), nil, 0o644))
		releaseSecond()
		if got := contents(t, parent); len(got) != 1 {
			t.Errorf("left %v", got)
		}
	})
}

func TestARunThatWritesNothingLeavesNothing(t *testing.T) {
	for _, create := range []bool{true, false} {
		parent := t.TempDir()
		release, err := Acquire(t.Context(), filepath.Join(parent, "a", "b"), create)
		h.Must(t, err)
		if made := len(contents(t, parent)) > 0; made != create {
			t.Errorf("create %t: made %t", create, made)
		}
		release()
		if left := contents(t, parent); len(left) != 0 {
			t.Errorf("create %t: left %v", create, left)
		}
	}
}
