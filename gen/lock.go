package gen

import (
	"context"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/folder"
)

// Lock waits until no other run, in any process, holds the output folder, and then holds it until unlock is
// called. Hold it from before [Generate] until after [Output.Build]. It leaves no file, and ends with the process.
//
// It makes the folder if there is none, and unlock removes that again if nothing was written.
func Lock(ctx context.Context, out string) (unlock func(), err error) {
	return folder.Acquire(ctx, out, true)
}

// LockIfPresent is [Lock] for a run that only compares. It makes no folder, and holds nothing if there is none.
func LockIfPresent(ctx context.Context, out string) (unlock func(), err error) {
	return folder.Acquire(ctx, out, false)
}
