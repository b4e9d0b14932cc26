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
	out     io.Writer
	widths  []int
	engines []string
	rows    []reportRow
}

// reportRow has a usage for each engine, which is zero if the engine failed.
type reportRow struct {
	label  string
	usages []usage
}

// comparison is gosql beside one other engine, on the rows for which that has a time.
type comparison struct {
	peer         string
	ours, theirs time.Duration
	labels       []string
	speedUps     []float64 // above 1 is faster than the peer
}

func (c comparison) speedUp() float64 { return float64(c.theirs) / float64(c.ours) }

func (c comparison) geometricMean() float64 {
	var logs float64
	for _, speedUp := range c.speedUps {
		logs += math.Log(speedUp)
	}
	return math.Exp(logs / float64(len(c.speedUps)))
}

func (r *report) comparisons() (all []comparison) {
	for i := 1; i < len(r.engines); i++ {
		c := comparison{peer: r.engines[i]}
		for _, row := range r.rows {
			if ours, theirs := row.usages[0].wall, row.usages[i].wall; theirs > 0 {
				c.ours, c.theirs = c.ours+ours, c.theirs+theirs
				c.labels, c.speedUps = append(c.labels, strings.TrimSpace(row.label)), append(c.speedUps, float64(theirs)/float64(ours))
			}
		}
		if len(c.labels) < len(r.rows) {
			c.peer += fmt.Sprintf(" (%d of %d)", len(c.labels), len(r.rows))
		}
		if len(c.labels) > 0 {
			all = append(all, c)
		}
	}
	return all
}

func newReport(out io.Writer, runs int, engines ...string) *report {
	fmt.Fprintf(out, "Median times of %d runs after a warm-up, and peak resident memory.\n\n", runs)
	r := &report{out: out, engines: engines}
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
	r.rows = append(r.rows, reportRow{label, usages})
	r.printUsages(label, usages)
}

func (r *report) addTotal() {
	total := make([]usage, len(r.engines))
	for i := range total {
		for _, row := range r.rows {
			if total[i] = total[i].followedBy(row.usages[i]); row.usages[i].wall == 0 {
				total[i] = usage{}
				break
			}
		}
	}
	r.printUsages("total", total)
	fmt.Fprintln(r.out)
	for _, c := range r.comparisons() {
		fmt.Fprintf(r.out, "%s is %.2f times as fast as %s in total, %.2f in the geometric mean, and %.2f at worst.\n",
			r.engines[0], c.speedUp(), c.peer, c.geometricMean(), slices.Min(c.speedUps))
	}
}

func (r *report) printUsages(label string, usages []usage) {
	cells := []string{label}
	for i, u := range usages {
		if i > 0 && u.wall == 0 {
			cells = append(cells, "-", "-", "-", "-")
			continue
		}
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
