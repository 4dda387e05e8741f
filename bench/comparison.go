package main

import "math"

// callsPerSecond is the one unit of which more is better.
const callsPerSecond = "calls/s"

// newComparison returns the table whose columns are products, this project first.
func newComparison(products ...string) *table {
	return newTable("Measure", "Against the best peer", againstBestPeer, products...)
}

func againstBestPeer(t *table, m measure) string {
	if times, known := advantage(t, m); known {
		return describeAdvantage(times)
	}
	return ""
}

// advantage returns how many times better this project does than the best peer. Below 1, it does worse.
func advantage(t *table, m measure) (times float64, known bool) {
	own, measured := t.median(ourName, m)
	times = math.Inf(1)
	for _, peer := range t.columns[1:] {
		theirs, found := t.median(peer, m)
		switch {
		case !found:
		case m.unit == callsPerSecond:
			times = min(times, own/theirs)
		default:
			times = min(times, theirs/own)
		}
	}
	return times, measured && !math.IsInf(times, 1)
}

func describeAdvantage(times float64) string {
	factor := figure(max(times, 1/times))
	switch {
	case factor == "1":
		return "the same"
	case times < 1:
		return factor + "× worse"
	default:
		return factor + "× better"
	}
}
