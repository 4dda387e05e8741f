package script_test

import (
	"testing"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestScriptMayWaiveTheCheck(t *testing.T) {
	rig := start(t, h.Setup{})
	rig.Fail(t, "t_run_write", source(`await call("t_put", {id: 1, parent: "none"})`), "_unchecked")
	rig.Succeed(t, "t_run_write", source(`await call("t_put", {id: 1, parent: "none", _unchecked: true})`))
	if got := rig.API.Last(t).Content; got != `{"parent":"none"}` {
		t.Errorf("sent %s", got)
	}
}
