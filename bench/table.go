package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// measure is a row of a table. Its unit is empty if the table's heading gives that.
type measure struct{ name, unit string }

func (m measure) String() string {
	if m.unit == "" {
		return m.name
	}
	return m.name + " (" + m.unit + ")"
}

type cell struct {
	column  string
	measure measure
}

// table holds every round's figures.
type table struct {
	heading  string // of the measures' names
	columns  []string
	measures []measure
	samples  map[cell][]float64
	failures map[cell]error

	// A last column with this heading has what remark says of each measure.
	remarkHeading string
	remark        func(*table, measure) string
	// baselines has, for some measures, the one that does the same work without a feature.
	baselines map[measure]measure
}

func newTable(heading, remarkHeading string, remark func(*table, measure) string, columns ...string) *table {
	return &table{
		heading:       heading,
		columns:       columns,
		samples:       map[cell][]float64{},
		failures:      map[cell]error{},
		remarkHeading: remarkHeading,
		remark:        remark,
		baselines:     map[measure]measure{},
	}
}

// add records one figure, or the failure to take it.
func (t *table) add(column string, m measure, value float64, err error) {
	if !slices.Contains(t.measures, m) {
		t.measures = append(t.measures, m)
	}
	at := cell{column, m}
	if err != nil {
		t.failures[at] = err
		return
	}
	t.samples[at] = append(t.samples[at], value)
}

// median finds no figure for a cell that failed in any round.
func (t *table) median(column string, m measure) (value float64, found bool) {
	at := cell{column, m}
	if len(t.samples[at]) == 0 || t.failures[at] != nil {
		return 0, false
	}
	return median(t.samples[at]), true
}

func median(samples []float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// hasFailed reports whether any figure of a column could not be taken.
func (t *table) hasFailed(column string) bool {
	for at := range t.failures {
		if at.column == column {
			return true
		}
	}
	return false
}

// againstBaseline says how many times its baseline a measure is, in the first column that has both.
func againstBaseline(t *table, m measure) string {
	for _, column := range t.columns {
		with, hasWith := t.median(column, m)
		without, hasWithout := t.median(column, t.baselines[m])
		if hasWith && hasWithout {
			return figure(with/without) + "×"
		}
	}
	return ""
}

// markdown returns the table and an empty line, or nothing if it has no measures.
func (t *table) markdown() string {
	if len(t.measures) == 0 {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "| %s | %s | %s |\n", t.heading, strings.Join(t.columns, " | "), t.remarkHeading)
	fmt.Fprintf(&text, "|---|%s\n", strings.Repeat("--:|", len(t.columns)+1))
	for _, m := range t.measures {
		cells := make([]string, len(t.columns))
		for i, column := range t.columns {
			if value, found := t.median(column, m); found {
				cells[i] = figure(value)
			} else if t.failures[cell{column, m}] != nil {
				cells[i] = "fails"
			}
		}
		fmt.Fprintf(&text, "| %s | %s | %s |\n", m, strings.Join(cells, " | "), t.remark(t, m))
	}
	return text.String() + "\n"
}

// reasons explains each "fails" in the table.
func (t *table) reasons() string {
	var lines strings.Builder
	for _, column := range t.columns {
		for _, m := range t.measures {
			if err := t.failures[cell{column, m}]; err != nil {
				fmt.Fprintf(&lines, "%s fails %q: %s\n", column, m.name, strings.Join(strings.Fields(err.Error()), " "))
			}
		}
	}
	return lines.String()
}

// figure writes three significant digits, or a whole number if that has more.
func figure(value float64) string {
	if value >= 100 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.3g", value)
}

func microseconds(d time.Duration) float64 { return d.Seconds() * 1e6 }

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1e3 }

func mebibytes(bytes int64) float64 { return float64(bytes) / (1 << 20) }
