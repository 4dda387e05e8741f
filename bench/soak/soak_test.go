package main

import (
	"errors"
	"testing"
	"time"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/rpc"
)

func TestServerHoldsUnderFaults(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles a server")
	}
	short := plan{duration: 3 * time.Second, waves: 2, clients: 256}
	if err := short.run(t.Context(), func(line string) { t.Log(line) }); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyAWholeTokenOfAnotherIsAMixUp(t *testing.T) {
	for result, mixedUp := range map[string]bool{
		`"token-1-2."`: false,
		`"token-1-2.","token-1" The reply broke off`: false,
		`The reply broke off`:                        false,
		`"token-1-2.","token-1-22."`:                 true,
		`"token-3-2." The reply broke off`:           true,
		`{}`:                                         true,
	} {
		_, err := call{token: "token-1-2.", fault: huge}.judge(rpc.Result{JSON: result})
		if errors.Is(err, errWrongCaller) != mixedUp {
			t.Errorf("%s: got %v", result, err)
		}
	}
}
