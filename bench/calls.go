package main

import "context"

const httpClients = 16

func (b *bench) stdioCalls(ctx context.Context, p *product) {
	if p.isOurs() {
		b.callOurs(ctx, p, "stdio", p.stdio)
		b.callOurs(ctx, p, "stdio with the API in process", p.inProcess)
		return
	}
	// One process takes every load, which lets a JIT compiler warm up.
	s, err := openStdio(ctx, p.stdio, p.calls, b.apiURL)
	timeLoads(ctx, p, s, err, b.burstTiming(), func(l load, spent cost, err error) {
		b.comparison.add(p.name, cpuPerCall("stdio", l), spent.cpu, err)
	})
}

// timeLoads records the cost of each load on one session, and then stops it. If it did not open, each load fails with openErr.
func timeLoads(ctx context.Context, p *product, s *session, openErr error, t timing, record func(load, cost, error)) {
	if openErr != nil {
		for _, l := range p.loads() {
			record(l, cost{}, openErr)
		}
		return
	}
	defer s.Stop()
	for _, l := range p.loads() {
		spent, err := t.timeCalls(s.Usage, l.callers(ctx, p, s)...)
		record(l, spent, err)
	}
}

func (b *bench) callOurs(ctx context.Context, p *product, route string, server command) {
	for _, l := range p.loads() {
		spent, err := b.callNewProcess(ctx, p, server, l)
		b.comparison.add(p.name, cpuPerCall(route, l), spent.cpu, err)
	}
}

// callNewProcess times one load on a new process, which has the whole burst of its rate limit to spend.
func (b *bench) callNewProcess(ctx context.Context, p *product, server command, l load) (cost, error) {
	s, err := openStdio(ctx, server, p.calls, b.apiURL)
	if err != nil {
		return cost{}, err
	}
	defer s.Stop()
	return b.burstTiming().timeCalls(s.Usage, l.callers(ctx, p, s)...)
}

func cpuPerCall(route string, l load) measure {
	return measure{"CPU per call, " + route + ", " + l.name, "µs"}
}

func (b *bench) httpCalls(ctx context.Context, p *product) {
	if p.http == nil {
		return
	}
	s, err := openHTTP(ctx, p.http, p.calls, b.apiURL, httpClients)
	timeLoads(ctx, p, s, err, b.unlimitedTiming(), func(l load, spent cost, err error) {
		b.comparison.add(p.name, cpuPerCall("HTTP", l), spent.cpu, err)
		b.comparison.add(p.name, measure{"Throughput, HTTP, " + l.name, callsPerSecond}, spent.perSecond, err)
	})
}
