package main

import (
	"encoding/xml"
	"io"
	"strings"
	"testing"
	"time"
)

func TestFiguresShowLossesAndLeaveOutFailures(t *testing.T) {
	r := newReport(io.Discard, 1, "gosql", "A&B", "C")
	r.add("Q1", usage{wall: time.Second}, usage{wall: 8 * time.Second}, usage{wall: 3 * time.Second})
	r.add("Q2", usage{wall: 2 * time.Second}, usage{wall: time.Second}, usage{})
	var figures []figure
	for _, c := range r.comparisons() {
		figures = append(figures, figure{"Set", c})
	}
	for _, want := range []string{"| Set | A&B | 3.00 s | 9.00 s | 3.00 | 2.00 | 0.50 |", "| Set | C (1 of 2) | 1.00 s | 3.00 s | 3.00 |", "| Set | A&B | Q2 (0.50) |"} {
		if table := tabulate(figures); !strings.Contains(table, want) {
			t.Errorf("no %q in\n%s", want, table)
		}
	}
	var chart struct {
		Dots []string `xml:"circle>title"`
	}
	if err := xml.Unmarshal([]byte(drawChart(figures)), &chart); err != nil || strings.Join(chart.Dots, " ") != "Q1 Q2 Q1" {
		t.Errorf("the chart has the dots %q: %v", chart.Dots, err)
	}
}
