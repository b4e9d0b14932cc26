package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"
)

// report prints a Markdown table a row at a time. The first engine is gosql.
type report struct {
	out    io.Writer
	widths []int
	total  []usage
	ratios []float64 // of the first two engines' times
}

func newReport(out io.Writer, runs int, engines ...string) *report {
	fmt.Fprintf(out, "Median times of %d runs after a warm-up, and peak resident memory.\n\n", runs)
	r := &report{out: out, total: make([]usage, len(engines))}
	headings := []string{"     "}
	for i, name := range engines {
		headings = append(headings, name+" ms", "CPU ms", "  MiB")
		if i > 0 {
			headings = append(headings, engines[0]+" / "+name)
		}
	}
	var rules []string
	for _, heading := range headings {
		r.widths, rules = append(r.widths, len(heading)), append(rules, strings.Repeat("-", len(heading)-1)+":")
	}
	r.print(headings)
	r.print(rules)
	return r
}

func (r *report) add(label string, usages ...usage) {
	for i, u := range usages {
		r.total[i] = r.total[i].followedBy(u)
	}
	if r.printUsages(label, usages); len(usages) > 1 {
		r.ratios = append(r.ratios, float64(usages[0].wall)/float64(usages[1].wall))
	}
}

func (r *report) addTotal() {
	r.printUsages("total", r.total)
	if fmt.Fprintln(r.out); len(r.ratios) > 1 {
		var logs float64
		for _, ratio := range r.ratios {
			logs += math.Log(ratio)
		}
		fmt.Fprintf(r.out, "The first ratio is %.3f in the geometric mean, and %.3f at worst.\n", math.Exp(logs/float64(len(r.ratios))), slices.Max(r.ratios))
	}
}

func (r *report) printUsages(label string, usages []usage) {
	cells := []string{label}
	for i, u := range usages {
		cells = append(cells, fmt.Sprintf("%.1f", milliseconds(u.wall)), fmt.Sprintf("%.0f", milliseconds(u.cpu)), fmt.Sprint(u.peak>>20))
		if i > 0 {
			cells = append(cells, fmt.Sprintf("%.3f", float64(usages[0].wall)/float64(u.wall)))
		}
	}
	r.print(cells)
}

func (r *report) print(cells []string) {
	for i, cell := range cells {
		fmt.Fprintf(r.out, "| %*s ", r.widths[i], cell)
	}
	fmt.Fprintln(r.out, "|")
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
