package main

import (
	"encoding/xml"
	"errors"
	"strings"
	"testing"
)

func TestResultsCompareMediansWithTheBestPeer(t *testing.T) {
	us, quick, slow := &contender{name: ourName}, &contender{name: "quick"}, &contender{name: "slow"}
	r := newResults([]*contender{us, quick, slow})
	record := func(c *contender, m measure, values ...float64) {
		for _, value := range values {
			r.add(c, m, value, nil)
		}
	}
	start, rate, upload := measure{"Start", "ms"}, measure{"Rate", callsPerSecond}, measure{"Upload <1 KB", "µs"}
	record(us, start, 900, 1, 2)
	record(quick, start, 4, 8)
	record(slow, start, 50)
	record(us, rate, 100)
	record(quick, rate, 400)
	record(slow, rate, 10)
	record(us, upload, 10)
	record(quick, upload, 1)
	record(slow, upload, 20)
	r.add(quick, upload, 0, errors.New("refused"))

	const want = `| Start (ms) | 2 | 6 | 50 | 3× better |
| Rate (calls/s) | 100 | 400 | 10 | 4× worse |
| Upload <1 KB (µs) | 10 | fails | 20 | 2× better |
`
	if got := r.markdown(); !strings.HasSuffix(got, want) {
		t.Errorf("got\n%s\nwant it to end in\n%s", got, want)
	}
	if err := xml.Unmarshal([]byte(r.chart()), new(struct{})); err != nil {
		t.Errorf("the chart is not XML: %v", err)
	}
}
