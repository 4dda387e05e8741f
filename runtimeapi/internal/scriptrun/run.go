// Package scriptrun runs one script in a process of its own, and schedules what the script asks for.
package scriptrun

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/openapi2mcp/openapi2mcp/internal/shared/rawjson"
	"github.com/openapi2mcp/openapi2mcp/internal/shared/wording"
	"github.com/openapi2mcp/openapi2mcp/runtimeapi/internal/scriptwire"
)

// Function is one of those that a script can use.
type Function string

// The functions. Pages makes one Request for each page.
const (
	Call  Function = "call"
	Pages Function = "pages"
	Held  Function = "held"
)

// Request is one use of a Function.
type Request struct {
	Function Function
	// Name is that of an operation, or for Held, a handle.
	Name string
	// Arguments is JSON.
	Arguments string

	id int64
}

// Answer is what a Request returns to the script, or throws.
type Answer struct {
	// Data is compact JSON, or "" for undefined.
	Data string
	// Next is the JSON arguments of the next page, if Pages is to go on.
	Next string
	// Err is thrown, with Status as its status if that is not 0.
	Err    error
	Status int
	// Release, if set, is called once Data is no longer needed.
	Release func()
}

// Host answers the requests of a script.
type Host interface {
	// Changes reports whether a request may change something. Such requests run alone, and in order.
	Changes(Request) bool
	// Answer carries out a request. It is called concurrently.
	Answer(context.Context, Request) Answer
}

// Script is a script to be run.
type Script struct {
	// Source is the body of an async function.
	Source string
	// Arguments is the JSON that the script finds in args. If it is empty, there is no such variable.
	Arguments string
	Host      Host
	// MaxBytes limits the script's value, and the arguments of all its requests that wait for their turn.
	MaxBytes int
}

// Outcome is what a script leaves, whether it fails or not.
type Outcome struct {
	// Value is what it returned, as JSON, or "" for undefined.
	Value string
	// Log is the start of what it logged, and LogCut says that there was more.
	Log    string
	LogCut bool
	// ReturnedEarly says that it returned while calls were still running.
	ReturnedEarly bool
}

// Run runs the script in a process that command starts. When it returns, the process has ended,
// and so has every call of the Host. The error is written for a model.
func (s Script) Run(ctx context.Context, command *exec.Cmd) (Outcome, error) {
	child, err := start(ctx, command, s.MaxBytes)
	if err != nil {
		return Outcome{}, fmt.Errorf("the script's process did not start: %w", err)
	}
	r := run{Script: s, child: child, requests: newScheduler(ctx, s.Host)}
	defer r.requests.finish()
	defer child.stop()
	err = r.takeTurns(ctx)
	r.outcome.Log = strings.TrimSuffix(wording.Clip(r.log.String(), scriptwire.LogBytes), "\n")
	r.outcome.LogCut = r.log.Len() > scriptwire.LogBytes
	return r.outcome, err
}

// run is the state of one running script.
type run struct {
	Script
	child    *process
	requests *scheduler
	log      strings.Builder
	outcome  Outcome
}

func (r *run) takeTurns(ctx context.Context) error {
	r.child.send(rawjson.Object{{Key: "source", Value: rawjson.Quote(r.Source)}, {Key: "args", Value: r.Arguments}}.String())
	for {
		kind, message, err := r.child.receive(ctx)
		if err != nil {
			return err
		}
		switch kind {
		case scriptwire.Requested:
			err = r.accept(gjson.Parse(message))
		case scriptwire.Logged:
			r.log.WriteString(gjson.Parse(message).Str)
		case scriptwire.Waiting:
			r.outcome.ReturnedEarly = r.outcome.ReturnedEarly || message != ""
			err = r.answerOne(ctx)
		case scriptwire.Returned:
			r.outcome.Value = message
			return nil
		case scriptwire.Failed:
			return explain(gjson.Parse(message), r.Source)
		}
		if err != nil {
			return err
		}
	}
}

func (r *run) accept(message gjson.Result) error {
	r.requests.add(Request{
		Function:  Function(message.Get("function").Str),
		Name:      message.Get("name").Str,
		Arguments: message.Get("arguments").Raw,
		id:        message.Get("id").Int(),
	})
	if r.requests.waitingBytes > r.MaxBytes {
		return fmt.Errorf("the script has over %d bytes of arguments waiting to be sent. Await each call before the next", r.MaxBytes)
	}
	return nil
}

// answerOne gives the script the next answer that is ready. Nothing is started while the script has its turn,
// so a script that fails on one answer sends no further write.
func (r *run) answerOne(ctx context.Context) error {
	done, found := r.requests.next()
	if !found {
		return errors.New("the script's process waits for an answer that it has not asked for")
	}
	defer done.release()
	if ctx.Err() != nil {
		return stopped(ctx)
	}
	head := rawjson.Object{{Key: "id", Value: strconv.FormatInt(done.request.id, 10)}, {Key: "next", Value: done.Next}}
	if done.Err != nil {
		head = append(head, rawjson.TextMember("error", done.Err.Error()), rawjson.Member{Key: "status", Value: strconv.Itoa(done.Status)})
	}
	if done.Data == "" {
		r.child.send(head.String())
	} else {
		r.child.send(strings.TrimSuffix(head.String(), "}"), `,"data":`, done.Data, "}") // the data is not copied again
	}
	return nil
}
