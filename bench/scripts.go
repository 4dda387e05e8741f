package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/tidwall/gjson"
)

// scripts times scripts on the benchmark's own document. It is the smallest, so the engine's share of a server is the largest.
func (b *bench) scripts(ctx context.Context, p *product) {
	b.scriptTimes(ctx, p)
	// A child's CPU time is counted in hundredths of a second, so each script runs for many of them.
	b.scriptCPU(ctx, p, read("1 KB reply", rows1KB), 5000)
	b.scriptCPU(ctx, p, read("30 KB reply", rows30KB), 1000)
	b.engineCost(ctx, p)
}

// timedScript is a script that only reads, with the JSON that it must return.
type timedScript struct{ source, want string }

// callingScript makes a load's call many times, one after another, and counts the rows of the replies.
func callingScript(l load, calls int) timedScript {
	rows := l.values["count"].(int)
	return timedScript{
		source: fmt.Sprintf(`let rows = 0;
			for (let i = 0; i < %d; i++) rows += (await call("api_rows", {count: %d})).items.length;
			return rows`, calls, rows),
		want: fmt.Sprint(calls * rows),
	}
}

func summingScript(rows int) timedScript {
	return timedScript{
		source: fmt.Sprintf(`return (await call("api_rows", {count: %d})).items.reduce((sum, row) => sum + row.id, 0)`, rows),
		want:   fmt.Sprint(rows * (rows - 1) / 2),
	}
}

// run runs the script on a server, and checks its result.
func (s timedScript) run(ctx context.Context, server *session) error {
	arguments, err := json.Marshal(map[string]string{"script": s.source})
	if err != nil {
		return err
	}
	result, err := server.call(ctx, "api_run_read", string(arguments))
	if err == nil && gjson.Get(result, "data").Raw != s.want {
		return fmt.Errorf("wrong result: %.200s", result)
	}
	return err
}

// openUnlimited starts a server at which a script of many calls meets neither the rate limit nor, on a slow machine, the timeout.
func (b *bench) openUnlimited(ctx context.Context, p *product) (*session, error) {
	return openStdio(ctx, p.stdio.with("--rate-limit", "0", "--timeout", turnTimeout.String()), p.calls, b.apiURL)
}

func (b *bench) scriptTimes(ctx context.Context, p *product) {
	empty, err := b.timeScript(ctx, p, timedScript{})
	b.comparison.add(p.name, measure{"Script, empty", "ms"}, milliseconds(empty), err)

	sum, err := b.timeScript(ctx, p, summingScript(rows10MB))
	b.comparison.add(p.name, measure{"Script, sum of a field of a 10 MB reply", "ms"}, milliseconds(sum), err)

	small := read("", rows1KB)
	few, fewErr := b.timeScript(ctx, p, callingScript(small, 500))
	many, manyErr := b.timeScript(ctx, p, callingScript(small, 5000))
	b.comparison.add(p.name, measure{"Script, 500 calls", "ms"}, milliseconds(few), fewErr)
	b.comparison.add(p.name, measure{"Script, 5,000 calls against 500: time", "×"}, many.Seconds()/few.Seconds(), cmp.Or(fewErr, manyErr))
}

// timeScript returns the mean time from a request to its result, on a new server.
func (b *bench) timeScript(ctx context.Context, p *product, s timedScript) (time.Duration, error) {
	server, err := b.openUnlimited(ctx, p)
	if err != nil {
		return 0, err
	}
	defer server.Stop()
	spent, err := b.unlimitedTiming().timeCalls(server.Usage, func() error { return s.run(ctx, server) })
	if err != nil {
		return 0, err
	}
	return time.Duration(float64(time.Second) / spent.perSecond), nil
}

// scriptCPU compares the CPU of a call from a script, the server's and its child's together, with that of a direct call.
func (b *bench) scriptCPU(ctx context.Context, p *product, l load, calls int) {
	direct, scripted, err := b.callBothWays(ctx, p, l, calls)
	b.comparison.add(p.name, cpuPerCall("beside a script", l), direct, err)
	b.comparison.add(p.name, cpuPerCall("from a script", l), scripted, err)
	b.comparison.add(p.name, measure{"Call from a script against a direct one, " + l.name + ": CPU", "×"}, scripted/direct, err)
}

// callBothWays returns the microseconds of CPU per call on one server. A script's include its share of starting the process.
func (b *bench) callBothWays(ctx context.Context, p *product, l load, calls int) (direct, scripted float64, err error) {
	server, err := b.openUnlimited(ctx, p)
	if err != nil {
		return 0, 0, err
	}
	defer server.Stop()
	perCall, err := b.unlimitedTiming().timeCalls(server.Usage, l.callers(ctx, p, server)...)
	if err != nil {
		return 0, 0, err
	}
	s := callingScript(l, calls)
	perScript, err := b.unlimitedTiming().timeCalls(server.Usage, func() error { return s.run(ctx, server) })
	return perCall.cpu, perScript.cpu / float64(calls), err
}

// engineCost compares the start of a server that has scripts with that of one generated without them.
func (b *bench) engineCost(ctx context.Context, p *product) {
	// The difference is less than the noise in one start, so the two take many turns.
	const turns = 21
	var with, without starts
	for range turns {
		with.add(b.start(ctx, p.stdio, p.calls))
		without.add(b.start(ctx, p.stdio, p.withoutScripts))
	}
	err := cmp.Or(with.err, without.err)
	record := func(name, unit string, with, without []float64) {
		b.comparison.add(p.name, measure{name + ", with scripts", unit}, median(with), err)
		b.comparison.add(p.name, measure{name + ", without scripts", unit}, median(without), err)
		b.comparison.add(p.name, measure{name + ", with scripts against without", "×"}, median(with)/median(without), err)
	}
	record("Start to tool list", "ms", with.times, without.times)
	record("Memory after the list", "MiB", with.memory, without.memory)
}

// starts gathers the figures of many starts of one server.
type starts struct {
	times, memory []float64
	err           error
}

func (all *starts) add(s start) {
	all.times = append(all.times, milliseconds(s.took))
	all.memory = append(all.memory, mebibytes(s.memory))
	all.err = cmp.Or(all.err, s.err)
}
