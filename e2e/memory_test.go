//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/client"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

const (
	// mostResident is the peak size that the product must keep to.
	mostResident = 1_000_000_000
	// memoryCap only protects the machine from a broken run. It counts memory that is mapped and not in use,
	// of which there is more or less, depending on when the collector runs and on the number of threads.
	memoryCap = 2 * mostResident

	enumMembers = 5000
)

// testMemory gives the product inputs that once exhausted its memory or its time, and logs its peak size for each.
func (p product) testMemory(t *testing.T) {
	t.Run("documents", p.testLargeDocuments)
	t.Run("calls", p.testLargeCalls)
}

// largeCall is a call that is made some times at once.
type largeCall struct {
	name      string
	tool      string
	arguments string
	times     int
	// outcome matches the text of each answer that is right, and one at least must have it. Others may say that the server is busy.
	outcome string
}

// busy matches a refusal that names memory, or the requests that hold it, as its cause.
var busy = regexp.MustCompile(`(?i)\bmemory\b|too many unanswered requests`)

func largeCalls() []largeCall {
	wrongTypes := `{"numbers":[` + strings.Repeat("[],", 14_000_000/3) + `[]]}`
	lastMember := func(int) string { return fmt.Sprintf(`"colour-%d"`, enumMembers-1) }
	return []largeCall{
		{"14 MB of wrong types", "store_add", wrongTypes, 1, `numbers\W+0\b.*integer`},
		{"14 MB of wrong types, 30 at once", "store_add", wrongTypes, 30, `numbers\W+0\b.*integer`},
		{"a 15 MB reply, 100 at once", "store_list", "{}", 100, `^\{"status":200,"data":\[\{"id":0,`},
		{"50,000 members of an enum", "store_add", `{"colours":[` + joined(50_000, lastMember) + `]}`, 1, `^\{"status":200`},
		{"50,000 near misses of an enum", "store_add", `{"colours":[` + joined(50_000, format(`"color-%d"`)) + `]}`, 1, `colours\W+0\b`},
		{
			"20,000 fields",
			"store_list",
			`{"_fields":["id",` + joined(19_999, format(`"field%d"`)) + `]}`,
			1,
			`^\{"status":200|_fields.*\b(most|limit)\b`,
		},
	}
}

func (p product) testLargeCalls(t *testing.T) {
	api := http.NewServeMux()
	items := joined(150_000, format(`{"id":%d,"text":"`+strings.Repeat("x", 77)+`"}`))
	api.Handle("GET /items", replyWith("application/json", "["+items+"]"))
	api.Handle("POST /items", replyWith("application/json", "{}"))
	api.Handle("GET /health", replyWith("application/json", `"well"`))
	document := configure(t, "store.yaml", "{{colours}}", joined(enumMembers, format("colour-%d")))
	// On a slow machine, the default timeout could end a call that waits for its turn.
	server := p.build(t, document, "store-mcp").With("--base-url", startAPI(t, api), "--timeout", "1h").WithMemoryCap(t, memoryCap)

	for _, call := range largeCalls() {
		t.Run(call.name+"/stdio", func(t *testing.T) {
			transport := client.CommandTransport(t, server)
			c := client.GoOver(t, transport)
			call.check(t, c, transport.Command.Process.Pid)
		})
		for _, revision := range []string{earlierRevision, currentRevision} {
			t.Run(call.name+"/http/"+revision, func(t *testing.T) {
				listening := listen(t, server)
				call.check(t, client.Post{URL: listening.URL() + "/mcp", Revision: revision}, listening.PID())
			})
		}
	}
}

func (l largeCall) check(t *testing.T, c client.Caller, pid int) {
	outcome := regexp.MustCompile(l.outcome)
	served := 0
	for _, answer := range l.answers(t, c) {
		if outcome.MatchString(answer) {
			served++
		} else if !busy.MatchString(answer) {
			t.Fatalf("the answer is %.500q, want a match of %s or of %s", answer, outcome, busy)
		}
	}
	if served == 0 {
		t.Errorf("the server was too busy for all %d calls", l.times)
	}
	if got := client.Call[string](t, c, "store_health", client.Object{}).Data; got != "well" {
		t.Errorf("the next call read %q", got)
	}
	peak, err := process.PeakMemory(pid)
	if err != nil {
		t.Fatal(err)
	}
	wantSmallPeak(t, peak)
	t.Logf("%d of %d calls served", served, l.times)
}

// answers makes the calls, and returns the text of each result or error.
func (l largeCall) answers(t *testing.T, c client.Caller) []string {
	ctx, cancel := context.WithTimeout(t.Context(), process.HangLimit)
	defer cancel()
	params := mcp.CallToolParams{Name: l.tool, Arguments: json.RawMessage(l.arguments)}
	answers := make([]string, l.times)
	var calls sync.WaitGroup
	for i := range answers {
		calls.Go(func() {
			own := params // the client writes to them
			if result, err := c.CallTool(ctx, &own); err != nil {
				answers[i] = err.Error()
			} else {
				answers[i] = client.Text(result)
			}
		})
	}
	calls.Wait()
	return answers
}

func (p product) testLargeDocuments(t *testing.T) {
	const head = "openapi: 3.0.3\ninfo: {title: Large, version: '1'}\n"
	withSchema := func(schema string) string {
		return "paths: {/a: {get: {parameters: [{name: a, in: query, schema: " + schema + "}]}}}\n"
	}
	megabyte := strings.Repeat("x", 1_000_000)
	numbers := func(count int) string { return `{"x-numbers":[` + strings.Repeat("0,", count) + "0]}" }
	fourFiles := func(content string) map[string]string {
		document := head + withSchema("{anyOf: [$ref: a, $ref: b, $ref: c, $ref: d]}")
		return map[string]string{"api.yaml": document, "a": content, "b": content, "c": content, "d": content}
	}
	for _, test := range []struct {
		name    string
		files   map[string]string
		refusal string // or "" if the document is within the limits
	}{
		{"a long string, aliased", map[string]string{
			"api.yaml": head + "x-long: &long " + megabyte + "\n" + withSchema("{enum: ["+joined(5000, format("[%d, *long]"))+"]}"),
		}, "more than 32 MiB"},
		{"a long string, merged", map[string]string{
			"api.yaml": head + "x-long: &long {a: " + megabyte + "}\n" + withSchema("{enum: ["+joined(5000, format("{b: %d, <<: *long}"))+"]}"),
		}, "more than 32 MiB"},
		{"a long string, copied by an overlay", map[string]string{
			"api.yaml":     head + withSchema("{enum: ["+joined(5000, format("[%d]"))+"]}"),
			"overlay.yaml": "overlay: 1.0.0\nactions: [{target: '$..enum[*]', update: " + megabyte + "}]",
		}, "more than 32 MiB"},
		{"four 12 MB files of numbers", fourFiles(numbers(5_900_000)), "more than 3000000 values"},
		{"four 12 MB files of numbers in YAML", fourFiles("# YAML\n" + numbers(5_900_000)), "the limit for YAML"},
		{"four files that are each within the limit", fourFiles(numbers(2_900_000)), "more than 3000000 values"},
		{"the most tiny YAML scalars", map[string]string{
			"api.yaml": head + withSchema("{}") + "x-numbers:\n" + strings.Repeat("- 0\n", 2_990_000),
		}, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			folder := writeFolder(t, test.files)
			generate := p.With("generate", filepath.Join(folder, "api.yaml"), "--out", filepath.Join(folder, "server"))
			if test.files["overlay.yaml"] != "" {
				generate = generate.With("--overlay", filepath.Join(folder, "overlay.yaml"))
			}
			ctx, cancel := context.WithTimeout(t.Context(), process.HangLimit)
			defer cancel()
			got := generate.WithMemoryCap(t, memoryCap).Measure(ctx, t)

			wantCode := 1
			if test.refusal == "" {
				wantCode = 0
			}
			if got.ExitCode != wantCode || !strings.Contains(got.Stderr, test.refusal) {
				t.Errorf("it ended with status %d and %.500q, want %d and %q", got.ExitCode, got.Stderr, wantCode, test.refusal)
			}
			wantSmallPeak(t, got.PeakMemory)
		})
	}
}

func wantSmallPeak(t *testing.T, peak int) {
	t.Helper()
	t.Logf("peak resident size: %d MB", peak/1_000_000)
	if peak > mostResident {
		t.Errorf("that is over the limit of %d MB", mostResident/1_000_000)
	}
}

// joined returns item(0) to item(count-1), with commas between them.
func joined(count int, item func(int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

func format(layout string) func(int) string {
	return func(i int) string { return fmt.Sprintf(layout, i) }
}
