package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/bench/internal/rpc"
)

// The tools of the document's operations.
const (
	readTool   = "soak_read"
	writeTool  = "soak_write"
	deleteTool = "soak_delete"
)

var (
	wholeToken     = regexp.MustCompile(`token-\d+-\d+\.`)
	errWrongCaller = errors.New("it got another caller's reply")
)

// call is one call of an operation. Its token is its own, and the API echoes it.
type call struct {
	tool, token string
	fault       fault
	// ending, if set, has a script make the call.
	ending ending
}

// sound reports whether the call should bring its token back.
func (k call) sound() bool { return k.fault.sound() && k.ending.sound() }

// arguments returns those of the operation, as JSON.
func (k call) arguments() string {
	if k.tool == writeTool {
		return fmt.Sprintf(`{"token":%q,"fault":%q,"Idempotency-Key":%[1]q}`, k.token, k.fault)
	}
	return fmt.Sprintf(`{"token":%q,"fault":%q}`, k.token, k.fault)
}

// request returns the tool and the arguments by which a client makes the call.
func (k call) request() (tool, arguments string) {
	if k.ending == "" {
		return k.tool, k.arguments()
	}
	return k.script()
}

// judge allows for a reply that broke off inside a token, as any may on a busy machine.
func (k call) judge(result rpc.Result) (echoed bool, err error) {
	others := strings.ReplaceAll(result.JSON, k.token, "")
	if stray := wholeToken.FindString(others); stray != "" {
		return false, fmt.Errorf("%+v: %w, with %s", k, errWrongCaller, stray)
	}
	echoed = k.sound() && !result.Failed() && !strings.Contains(others, "The reply broke off")
	if echoed && others == result.JSON {
		return false, fmt.Errorf("%+v: %w, or none: %.300s", k, errWrongCaller, result.Text())
	}
	return echoed, nil
}
