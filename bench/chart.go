package main

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// The layout of the chart, in pixels.
const (
	chartWidth  = 900
	labelWidth  = 340
	valueWidth  = 90
	titleHeight = 40
	rowHeight   = 20
	margin      = 10
)

// chart draws the advantage in each measure of a comparison as a bar on a logarithmic scale. Right of the axis is better.
func chart(comparison *table) string {
	type bar struct {
		label string
		times float64
	}
	var bars []bar
	least := 1.0
	most := 10.0
	for _, m := range comparison.measures {
		if times, known := advantage(comparison, m); known {
			bars = append(bars, bar{m.name, times})
			least = min(least, times)
			most = max(most, times)
		}
	}
	x := func(times float64) float64 {
		return labelWidth + margin + math.Log(times/least)/math.Log(most/least)*(chartWidth-labelWidth-margin-valueWidth)
	}

	var svg strings.Builder
	height := titleHeight + rowHeight*len(bars) + margin
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12">
<rect width="100%%" height="100%%" fill="white"/>
<text x="10" y="22" font-size="14" font-weight="bold">%s against the best peer in each measure (logarithmic scale)</text>
`, chartWidth, height, ourName)
	for i, b := range bars {
		top := titleHeight + rowHeight*i
		baseline := top + 11
		left := x(min(1, b.times))
		right := x(max(1, b.times))
		colour := "#2a7ab0"
		if b.times < 1 {
			colour = "#d1651a"
		}
		fmt.Fprintf(&svg, `<text x="%d" y="%d" text-anchor="end">%s</text>`, labelWidth, baseline, html.EscapeString(b.label))
		fmt.Fprintf(&svg, `<rect x="%.1f" y="%d" width="%.1f" height="14" fill="%s"/>`, left, top, right-left, colour)
		fmt.Fprintf(&svg, `<text x="%.1f" y="%d">%s</text>`+"\n", right+5, baseline, describeAdvantage(b.times))
	}
	fmt.Fprintf(&svg, `<path d="M%.1f %dV%d" stroke="black"/>`+"\n</svg>\n", x(1), titleHeight-4, height-margin)
	return svg.String()
}
