package main

import (
	"encoding/xml"
	"errors"
	"strings"
	"testing"
)

func record(to *table, column string, m measure, values ...float64) {
	for _, value := range values {
		to.add(column, m, value, nil)
	}
}

func TestComparisonSetsMediansAgainstTheBestPeer(t *testing.T) {
	comparison := newComparison(ourName, "quick", "slow")
	start := measure{"Start", "ms"}
	record(comparison, ourName, start, 900, 1, 2)
	record(comparison, "quick", start, 4, 8)
	record(comparison, "slow", start, 50)
	rate := measure{"Rate", callsPerSecond}
	record(comparison, ourName, rate, 100)
	record(comparison, "quick", rate, 400)
	record(comparison, "slow", rate, 10)
	upload := measure{"Upload <1 KB", "µs"}
	record(comparison, ourName, upload, 10)
	record(comparison, "quick", upload, 1)
	record(comparison, "slow", upload, 20)
	comparison.add("quick", upload, 0, errors.New("refused"))

	const want = `| Start (ms) | 2 | 6 | 50 | 3× better |
| Rate (calls/s) | 100 | 400 | 10 | 4× worse |
| Upload <1 KB (µs) | 10 | fails | 20 | 2× better |
`
	if got := comparison.markdown(); !strings.Contains(got, want) {
		t.Errorf("got\n%s\nwant it to have\n%s", got, want)
	}
	if comparison.hasFailed(ourName) || !comparison.hasFailed("quick") {
		t.Errorf("the failures are %v, want only one of quick", comparison.failures)
	}
	if err := xml.Unmarshal([]byte(chart(comparison)), new(struct{})); err != nil {
		t.Errorf("the chart is not XML: %v", err)
	}
}

func TestFeatureIsSetAgainstItsBaselineInTheFirstColumnThatHasBoth(t *testing.T) {
	features := newTable("Feature", "Against", againstBaseline, "one", "two")
	plain := measure{name: "Plain"}
	record(features, "one", plain, 10)
	record(features, "two", plain, 20)
	signed := measure{name: "Signed"}
	features.baselines[signed] = plain
	record(features, "two", signed, 30)

	const want = `| Feature | one | two | Against |
|---|--:|--:|--:|
| Plain | 10 | 20 |  |
| Signed |  | 30 | 1.5× |

`
	if got := features.markdown(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
