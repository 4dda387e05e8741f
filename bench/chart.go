package main

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// chart draws the lead in each measure as a bar on a logarithmic scale: right of the axis is better.
func (r *results) chart() string {
	const width, labels, top, rowHeight, valueWidth = 900, 340, 40, 20, 90
	var rows []measure
	var leads []float64
	low, high := 0.0, 1.0 // powers of ten
	for _, m := range r.measures {
		if lead, known := r.lead(m); known {
			rows, leads = append(rows, m), append(leads, lead)
			low, high = min(low, math.Log10(lead)), max(high, math.Log10(lead))
		}
	}
	x := func(lead float64) float64 {
		return labels + 10 + (math.Log10(lead)-low)/(high-low)*(width-labels-10-valueWidth)
	}

	var svg strings.Builder
	height := top + rowHeight*len(rows) + 10
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12">
<rect width="100%%" height="100%%" fill="white"/>
<text x="10" y="22" font-size="14" font-weight="bold">%s against the best peer in each measure (logarithmic scale)</text>
`, width, height, ourName)
	for i, m := range rows {
		y, from, to, colour := top+rowHeight*i, x(1), x(leads[i]), "#2a7ab0"
		if leads[i] < 1 {
			from, to, colour = to, from, "#d1651a"
		}
		fmt.Fprintf(
			&svg,
			`<text x="%d" y="%d" text-anchor="end">%s</text><rect x="%.1f" y="%d" width="%.1f" height="14" fill="%s"/><text x="%.1f" y="%[2]d">%[9]s</text>`+"\n",
			labels,
			y+11,
			html.EscapeString(m.name),
			from,
			y,
			to-from,
			colour,
			to+5,
			describeLead(leads[i]),
		)
	}
	fmt.Fprintf(&svg, `<path d="M%.1f %dV%d" stroke="black"/>`+"\n</svg>\n", x(1), top-4, height-10)
	return svg.String()
}
