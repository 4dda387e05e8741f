package runtimeapi

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const progressInterval = time.Second

// reportProgress tells a client that asked for it how long the call has waited, until stop is called.
func reportProgress(ctx context.Context, request *mcp.CallToolRequest) (stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil || request.Session == nil {
		return func() {}
	}
	done := make(chan struct{})
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for seconds := 1.0; ; seconds++ {
			select {
			case <-done:
				return
			case <-time.After(progressInterval):
				progress := &mcp.ProgressNotificationParams{ProgressToken: token, Progress: seconds, Message: "Waiting for the API"}
				_ = request.Session.NotifyProgress(ctx, progress) // the call goes on without it
			}
		}
	}()
	return func() {
		close(done)
		<-stopped
	}
}
