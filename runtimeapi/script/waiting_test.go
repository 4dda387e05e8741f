package script_test

import (
	"os/exec"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/script"
)

// slowEngine takes longer to start a script than the timeout allows.
type slowEngine struct{}

func (slowEngine) Command() (*exec.Cmd, error) {
	time.Sleep(time.Minute)
	return script.Engine{}.Command()
}

func TestATimeoutNamesTheWaitForOtherScripts(t *testing.T) {
	c := h.Parse(t, shop).Catalog
	synctest.Test(t, func(t *testing.T) {
		server := h.NewDirect(t, c, runtimeapi.Options{Scripts: slowEngine{}, APIHandler: h.Reply("application/json", "{}")})
		loop := func() string { return server.CallAs(t, "ann", "t_run_read", source("for (;;);")).Text }
		var first sync.WaitGroup
		for range 4 {
			first.Go(func() { h.Contains(t, loop(), "The script was stopped", "!other scripts") })
		}
		time.Sleep(30 * time.Second)
		h.Contains(t, loop(), "After a wait for 4 other scripts, the script was stopped")
		first.Wait()
	})
}
