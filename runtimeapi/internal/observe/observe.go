// Package observe logs and counts calls, and passes their traces on. It never sees an argument.
package observe

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Outcome is how a call ended.
type Outcome string

// The outcomes, as logs and metrics show them.
const (
	Succeeded Outcome = "ok"
	Failed    Outcome = "error"
	Asked     Outcome = "asked"   // it answered with a question for the person
	Limited   Outcome = "limited" // it was refused by the rate limit, or the limit on calls in flight
)

// Record is what is known of one call.
type Record struct {
	Tool    string
	Effect  catalog.Effect
	Caller  string // a name, never a credential
	Status  int    // the API's; 0 if it gave none
	Outcome Outcome
	Began   time.Time
}

// Log writes the call's one line.
func (r *Record) Log(ctx context.Context, logger *slog.Logger) {
	logger.LogAttrs(ctx, slog.LevelInfo, "call",
		slog.String("tool", r.Tool), slog.String("effect", string(r.Effect)), slog.String("caller", r.Caller),
		slog.Int("status", r.Status), slog.String("outcome", string(r.Outcome)),
		slog.Float64("ms", float64(time.Since(r.Began).Microseconds())/1000))
}

// Metrics is an http.Handler that serves the counts of calls in Prometheus's format.
type Metrics struct {
	set *metrics.Set
	// byLabels spares each call the writing of its metrics' names.
	byLabels *sync.Map // labels to series
}

type labels struct {
	tool    string
	effect  catalog.Effect
	outcome Outcome
	status  int
}

type series struct {
	calls    *metrics.Counter
	duration *metrics.PrometheusHistogram
}

// NewMetrics returns empty Metrics, which call inFlight for the number of calls that are running.
func NewMetrics(inFlight func() int) Metrics {
	set := metrics.NewSet()
	set.NewGauge("mcp_tool_calls_in_flight", func() float64 { return float64(inFlight()) })
	return Metrics{set: set, byLabels: &sync.Map{}}
}

// Count adds a call that has ended.
func (m Metrics) Count(r *Record) {
	s := m.seriesOf(labels{tool: r.Tool, effect: r.Effect, outcome: r.Outcome, status: r.Status})
	s.calls.Inc()
	s.duration.UpdateDuration(r.Began)
}

func (m Metrics) seriesOf(l labels) series {
	if known, found := m.byLabels.Load(l); found {
		return known.(series)
	}
	calls := fmt.Sprintf(`mcp_tool_calls_total{tool=%q,effect=%q,outcome=%q,status="%d"}`, l.tool, l.effect, l.outcome, l.status)
	duration := fmt.Sprintf(`mcp_tool_call_duration_seconds{effect=%q}`, l.effect)
	fresh := series{calls: m.set.GetOrCreateCounter(calls), duration: m.set.GetOrCreatePrometheusHistogram(duration)}
	m.byLabels.Store(l, fresh)
	return fresh
}

// ServeHTTP writes the counts of calls, and the metrics of the process.
func (m Metrics) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	m.set.WritePrometheus(w)
	metrics.WriteProcessMetrics(w)
	metrics.WriteFDMetrics(w)
}
