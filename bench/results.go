package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// callsPerSecond is the one unit of which more is better.
const callsPerSecond = "calls/s"

type measure struct{ name, unit string }

type cell struct {
	contender string
	measure   measure
}

// results holds every round's figures.
type results struct {
	contenders []string // this project first
	measures   []measure
	samples    map[cell][]float64
	failures   map[string]map[measure]error // by contender
}

func newResults(contenders []*contender) *results {
	r := &results{samples: map[cell][]float64{}, failures: map[string]map[measure]error{}}
	for _, c := range contenders {
		r.contenders, r.failures[c.name] = append(r.contenders, c.name), map[measure]error{}
	}
	return r
}

// add records one figure, or the failure to take it.
func (r *results) add(c *contender, m measure, value float64, err error) {
	if !slices.Contains(r.measures, m) {
		r.measures = append(r.measures, m)
	}
	if err != nil {
		r.failures[c.name][m] = err
		return
	}
	r.samples[cell{c.name, m}] = append(r.samples[cell{c.name, m}], value)
}

// median has no figure for a contender that failed in any round.
func (r *results) median(contender string, m measure) (float64, bool) {
	samples := r.samples[cell{contender, m}]
	if len(samples) == 0 || r.failures[contender][m] != nil {
		return 0, false
	}
	return median(samples), true
}

func median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// lead returns how many times better this project does than the best peer; below 1, it does worse.
func (r *results) lead(m measure) (lead float64, known bool) {
	own, measured := r.median(ourName, m)
	lead = math.Inf(1)
	for _, peer := range r.contenders[1:] {
		if theirs, found := r.median(peer, m); found && m.unit == callsPerSecond {
			lead = min(lead, own/theirs)
		} else if found {
			lead = min(lead, theirs/own)
		}
	}
	return lead, measured && !math.IsInf(lead, 1)
}

func describeLead(lead float64) string {
	switch times := figure(max(lead, 1/lead)); {
	case times == "1":
		return "the same"
	case lead < 1:
		return times + "× worse"
	default:
		return times + "× better"
	}
}

// figure writes three significant digits, or a whole number if that has more.
func figure(value float64) string {
	if value >= 100 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.3g", value)
}

func (r *results) markdown() string {
	var table strings.Builder
	fmt.Fprintf(&table, "| Measure | %s | Against the best peer |\n|---|%s\n", strings.Join(r.contenders, " | "),
		strings.Repeat("--:|", len(r.contenders)+1))
	for _, m := range r.measures {
		cells := make([]string, len(r.contenders)+1)
		for i, contender := range r.contenders {
			if value, found := r.median(contender, m); found {
				cells[i] = figure(value)
			} else if r.failures[contender][m] != nil {
				cells[i] = "fails"
			}
		}
		if lead, known := r.lead(m); known {
			cells[len(r.contenders)] = describeLead(lead)
		}
		fmt.Fprintf(&table, "| %s (%s) | %s |\n", m.name, m.unit, strings.Join(cells, " | "))
	}
	return table.String()
}

// reasons explains each "fails" in the table.
func (r *results) reasons() string {
	var lines strings.Builder
	for _, contender := range r.contenders {
		for _, m := range r.measures {
			if err := r.failures[contender][m]; err != nil {
				fmt.Fprintf(&lines, "%s fails %q: %s\n", contender, m.name, strings.Join(strings.Fields(err.Error()), " "))
			}
		}
	}
	return lines.String()
}
