package main

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// drawChart returns an SVG with a row for each figure, on a logarithmic axis: a bar for the total, and a dot for each query.
func drawChart(figures []figure) string {
	const (
		width, left, right, top, rowHeight = 860, 290, 70, 58, 26
		faster, slower                     = "#1f6fb2", "#c8401e"
	)
	low, high := -1.0, 2.0 // powers of 2
	for _, f := range figures {
		low, high = min(low, math.Floor(math.Log2(slices.Min(f.speedUps)))), max(high, math.Ceil(math.Log2(slices.Max(f.speedUps))))
	}
	x := func(speedUp float64) float64 { return left + (math.Log2(speedUp)-low)/(high-low)*(width-left-right) }
	colour := func(speedUp float64) string {
		if speedUp < 1 {
			return slower
		}
		return faster
	}
	var svg strings.Builder
	draw := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	bottom := top + rowHeight*len(figures)
	draw(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="13" fill="#222">`, width, bottom+12)
	draw(`<rect width="100%%" height="100%%" fill="white"/>`)
	draw(`<text x="10" y="22" font-size="15">How many times as fast gosql is: a bar for the total, and a dot for each query</text>`)
	for power := low; power <= high; power++ {
		tick, stroke := math.Exp2(power), "#ddd"
		if power == 0 {
			stroke = "#222"
		}
		draw(`<path d="M%.1f %dV%d" stroke="%s"/><text x="%[1]f" y="%[5]d" text-anchor="middle">%g×</text>`, x(tick), top, bottom, stroke, top-8, tick)
	}
	for i, f := range figures {
		y, total := top+rowHeight*i+rowHeight/2, f.speedUp()
		if i == 0 || f.title != figures[i-1].title {
			draw(`<text x="10" y="%d" font-weight="bold">%s</text>`, y+4, html.EscapeString(f.title))
		}
		draw(`<text x="%d" y="%d" text-anchor="end">%s</text>`, left-10, y+4, html.EscapeString(f.peer))
		draw(`<path d="M%.1f %dH%.1f" stroke="%s" stroke-width="18" opacity="0.3"/>`, x(1), y, x(total), colour(total))
		for j, speedUp := range f.speedUps {
			draw(`<circle cx="%.1f" cy="%d" r="2.5" fill="%s"><title>%s</title></circle>`, x(speedUp), y+j%5*3-6, colour(speedUp), html.EscapeString(f.labels[j]))
		}
		draw(`<text x="%d" y="%d" text-anchor="end" font-weight="bold">%.2f×</text>`, width-10, y+4, total)
	}
	draw("</svg>")
	return svg.String()
}
