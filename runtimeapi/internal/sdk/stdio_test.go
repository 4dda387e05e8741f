package sdk

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"
)

func TestALineThatCannotBeUsedCostsOnlyItself(t *testing.T) {
	huge := strings.Repeat("x", 200_000)
	for _, test := range []struct {
		name, revision, line string
		want                 []string // a piece of each line that answers it
	}{
		{"garbage", batchedRevision, "garbage", []string{`"id":null,"error":{"code":-32700`}},
		{"two messages", batchedRevision, callOf(2, "quick") + callOf(3, "quick"), []string{"one message"}},
		{"no version", batchedRevision, `{"id":2,"method":"ping"}`, []string{`"id":2,"error":{"code":-32600`}},
		{"too long", batchedRevision, `{"method":"ping","params":{"id":5,"a":"` + huge + `"},"id":"b"}`, []string{`"id":"b","error"`}},
		{"a byte too long", batchedRevision, strings.Repeat("x", testMaxRequest), []string{"limit of 1000 bytes"}},
		{"the longest", batchedRevision, strings.Repeat("x", testMaxRequest-1), []string{"-32700"}},
		{"an id in use", batchedRevision, callOf(1, "quick"), []string{`"id":null,"error":{"code":-32600`}},
		{"an answer to no question", batchedRevision, `{"jsonrpc":"2.0","id":1,"result":{}}`, nil},
		{"a batch that is not JSON", batchedRevision, `[{`, []string{"-32700"}},
		{"an empty batch", batchedRevision, `[]`, []string{"from 1 to 8"}},
		{"a long batch", batchedRevision, `[1,1,1,1,1,1,1,1,1]`, []string{"from 1 to 8"}},
		{"a batch of no messages", batchedRevision, `[{"a":1}]`, []string{`"id":null`}},
		{"a batch with a bad member", batchedRevision, "[" + callOf(2, "quick") + ",1]", []string{`"id":2,"error"`}},
		{"a batch with an id twice", batchedRevision, "[" + callOf(2, "quick") + "," + callOf(2, "quick") + "]", []string{"id of another"}},
		{"a batch from a newer client", unbatchedRevision, "[" + callOf(2, "quick") + "," + callOf(3, "quick") + "]", []string{`"id":2,"error"`, "no batches"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				server := newTestServer()
				c := initialized(t, server.Server, test.revision)
				c.send(callOf(1, "slow"), test.line)
				for _, piece := range test.want {
					c.expect(piece)
				}
				c.expect(`"id":1,`, `"done":true`)
				if begun := server.begun.Load(); begun != 1 {
					t.Errorf("%d calls began, want 1", begun)
				}
				c.send(callOf(2, "quick"))
				c.expect(`"id":2,`, `"done":true`)
			})
		})
	}
}

func TestABatchFromAnOlderClientIsAnsweredOnOneLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := initialized(t, newTestServer().Server, batchedRevision)
		c.send(" [ " + callOf(1, "slow") + "," + cancellationOf(9) + "," + callOf(2, "quick") + "]")
		if got := gjson.Get(c.expect(), "#.[id,result.structuredContent.done]").Raw; got != "[[2,true],[1,true]]" {
			t.Errorf("got %s", got)
		}
	})
}

func TestAnAnswerThatIsTooLongFailsItsQuestion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := initialized(t, newTestServer().Server, unbatchedRevision)
		c.send(callOf(7, "ask"))
		id := gjson.Get(c.expect("elicitation/create"), "id").Raw
		c.send(`{"jsonrpc":"2.0","result":{"a":"` + strings.Repeat("x", testMaxRequest) + `"},"id":` + id + `}`)
		if both := c.expect("limit of") + c.expect("limit of"); !strings.Contains(both, `"id":7,`) {
			t.Errorf("the call was not answered: %s", both)
		}
	})
}

func TestStoppingFinishesCallsAndRefusesNewOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := initialized(t, newTestServer().Server, unbatchedRevision)
		c.send(callOf(1, "slow"))
		synctest.Wait()
		c.stop()
		synctest.Wait()
		c.send(callOf(2, "quick"))
		c.expect(`"id":2,`, "nothing was sent: this server is stopping")
		_ = c.toIn.Close()
		c.expect(`"id":1,`, `"done":true`)
		c.expectEnd(time.Second)
	})
}

func TestStoppingWithdrawsAQuestion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := initialized(t, newTestServer().Server, unbatchedRevision)
		c.send(callOf(7, "ask"))
		c.expect("elicitation/create")
		c.stop()
		c.expect(`"id":7,`, stoppedBeforeAnswer)
		c.expectEnd(time.Second)
	})
}

func TestCallsFinishWhenTheClientDoesNotRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := newTestServer()
		c := initialized(t, server.Server, unbatchedRevision)
		c.send(callOf(1, "quick"), callOf(2, "quick"), callOf(3, "slow"))
		synctest.Wait()
		c.stop()
		c.expectEnd(slowTime + time.Second)
		if finished := server.finished.Load(); finished != 3 {
			t.Errorf("%d calls finished, want 3", finished)
		}
	})
}

func TestCallsFinishWhenAWriteFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := newTestServer()
		c := initialized(t, server.Server, unbatchedRevision)
		_ = c.out.Close()
		c.send(callOf(1, "slow"), callOf(2, "quick"))
		if err := <-c.ended; !errors.Is(err, io.ErrClosedPipe) || server.finished.Load() != 2 {
			t.Errorf("got %v after %d calls, want the write's error after 2", err, server.finished.Load())
		}
	})
}

func TestTheEndOfTheInputCancelsCallsAfterASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := newTestServer()
		c := initialized(t, server.Server, unbatchedRevision)
		_, _ = io.WriteString(c.toIn, callOf(1, "slow")+"\n"+callOf(2, "quick")) // with no line break at its end
		_ = c.toIn.Close()
		c.expect(`"id":2,`)
		c.expectEnd(lastAnswersTime + time.Millisecond)
	})
}

func TestStoppingAfterTheInputHasEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := initialized(t, newTestServer().Server, unbatchedRevision)
		_, _ = io.WriteString(c.toIn, callOf(1, "quick")+"\n")
		_ = c.toIn.Close()
		time.Sleep(time.Minute)
		c.stop()
		c.expectEnd(stallTime + time.Millisecond)
	})
}

func TestReadingWaitsForASlowClientAndLosesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := newTestServer()
		c := initialized(t, server.Server, unbatchedRevision)
		var calls []string
		for id := range 100 {
			calls = append(calls, callOf(id, "quick"))
		}
		go func() {
			_, _ = io.WriteString(c.toIn, strings.Join(calls, "\n"))
			_ = c.toIn.Close()
		}()
		for i := range calls {
			time.Sleep(time.Minute)
			if ahead := server.begun.Load() - int64(i); ahead > testMaxUnanswered+1 {
				t.Fatalf("%d results wait for the client", ahead)
			}
			c.expect(`"done":true`)
		}
		c.expectEnd(time.Second)
	})
}

func TestACancellationIsReadBehindTooManyRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := initialized(t, newTestServer().Server, unbatchedRevision)
		const tooMany = 20
		var lines []string
		for id := range testMaxUnanswered + tooMany {
			lines = append(lines, callOf(id, "slow"))
		}
		c.send(append(lines, cancellationOf(3))...)
		for range tooMany {
			c.expect("too many unanswered requests")
		}
		c.expect(`"id":3,`, `"cancelled":true`)
		c.stop()
		_, _ = io.Copy(io.Discard, c.lines)
	})
}

func TestLargeResultsThatWaitAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := initialized(t, newTestServer().Server, unbatchedRevision)
		for id := range 4 {
			c.send(callOf(id, "large"))
			synctest.Wait()
		}
		if used := c.memory.Used(); used < 2*largeResult || used > 3*largeResult {
			t.Errorf("%d bytes are counted, want two results", used)
		}
		for range 3 { // one was being written
			c.expect("xxxx")
		}
		c.expect(`"id":3,`, "was carried out, but its result was dropped")
		synctest.Wait()
		if used := c.memory.Used(); used != 0 {
			t.Errorf("%d bytes are still counted", used)
		}
	})
}
