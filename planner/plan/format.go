package plan

import (
	"fmt"
	"strings"

	"github.com/gosql/gosql/internal/expr"
)

// Format prints a plan as EXPLAIN shows it: a node a line, with its subqueries and inputs indented beneath it.
func Format(n Node) string { return FormatWith(n, func(Node) string { return "" }) }

// FormatWith is Format with a note at the end of each node's line.
func FormatWith(n Node, note func(Node) string) string {
	var text strings.Builder
	for _, line := range Outline(n) {
		text.WriteString(strings.Repeat("  ", line.Depth) + line.Text)
		if line.Node != nil {
			text.WriteString(note(line.Node))
		}
		text.WriteString("\n")
	}
	return text.String()
}

// Line is one line of a formatted plan.
type Line struct {
	Depth int
	Text  string
	Node  Node // nil for the heading of a subquery
}

// Outline returns the lines of Format.
func Outline(n Node) []Line {
	p := &printer{subqueries: map[Node]int{}, sources: map[*Source]int{}}
	p.Other = p.subquery
	p.print(n, 0)
	return p.lines
}

type printer struct {
	expr.Formatter
	lines      []Line
	subqueries map[Node]int
	sources    map[*Source]int
}

func (p *printer) print(n Node, depth int) {
	inputs := n.Inputs()
	if shared, ok := n.(*Shared); ok && p.sources[shared.Source] == 0 {
		p.sources[shared.Source] = len(p.sources) + 1
		inputs = []Node{shared.Source.Plan}
	}
	p.lines = append(p.lines, Line{depth, strings.TrimSpace(p.describe(n)), n})
	shown := map[Node]bool{}
	for _, subquery := range Subqueries(n) {
		if !shown[subquery.Plan] {
			shown[subquery.Plan] = true
			p.lines = append(p.lines, Line{Depth: depth + 1, Text: fmt.Sprintf("Subquery %d", p.subqueries[subquery.Plan])})
			p.print(subquery.Plan, depth+2)
		}
	}
	for _, input := range inputs {
		p.print(input, depth+1)
	}
}

func (p *printer) subquery(e expr.Expr) string {
	s := e.(*Subquery)
	if p.subqueries[s.Plan] == 0 {
		p.subqueries[s.Plan] = len(p.subqueries) + 1
	}
	name := fmt.Sprintf("subquery %d", p.subqueries[s.Plan])
	switch s.Kind {
	case Exists:
		return "EXISTS(" + name + ")"
	case In:
		return "(" + p.Join(s.Operands, ", ") + " IN " + name + ")"
	}
	return "(" + name + ")"
}

func (p *printer) describe(n Node) string {
	columns := func() string { return "[" + p.Join(n.Output(), ", ") + "]" }
	switch n := n.(type) {
	case *Scan:
		return fmt.Sprintf("Scan %s %s", n.Table, columns())
	case *Local:
		return fmt.Sprintf("Local rows=%d %s", n.Rows.Len, columns())
	case *Range:
		return fmt.Sprintf("Range %d to %d by %d %s", n.Start, n.End, n.Step, columns())
	case *Shared:
		return fmt.Sprintf("Shared %d %s", p.sources[n.Source], columns())
	case *Filter:
		return "Filter " + p.Format(n.Condition)
	case *Project:
		return "Project " + p.named(n.Items)
	case *Chain:
		return "Chain " + p.named(n.Items)
	case *Expand:
		rows := mapSlice(n.Rows, func(row []expr.Expr) string { return "(" + p.Join(row, ", ") + ")" })
		return "Expand " + strings.Join(rows, ", ") + " AS " + columns()
	case *Aggregate:
		return fmt.Sprintf("Aggregate [%s] %s", p.named(n.Keys), p.named(n.Calls))
	case *Sort:
		return "Sort " + when(n.Within, "within partitions ") + p.SortKeys(n.Keys)
	case *Window:
		return "Window " + p.named(n.Calls)
	case *Generate:
		return fmt.Sprintf("Generate %s%s AS %s, %s", when(n.Outer, "outer "), p.Format(n.List), p.Format(n.Position), p.Format(n.Element))
	case *Repartition:
		return when(n.Coalesce, "Coalesce") + when(!n.Coalesce, "Repartition") + when(n.Count > 0, fmt.Sprint(" ", n.Count)) + " " + p.Join(n.Keys, ", ")
	case *Recursive:
		return "Recursive " + columns()
	case *Computed:
		return n.Source.String() + " " + columns()
	case *LastLevel:
		return "Last level " + columns()
	case *Limit:
		return "Limit" + when(n.Count != NoLimit, fmt.Sprint(" ", n.Count)) + when(n.Offset != 0, fmt.Sprint(" offset ", n.Offset))
	case *Union:
		return "Union " + columns()
	case *SetOperation:
		return when(n.Except, "Except") + when(!n.Except, "Intersect") + when(n.All, " all") + " " + columns()
	case *Join:
		text := "Join " + n.Kind.String() + when(n.Lateral, " lateral") + when(!expr.IsBool(n.Condition, true), " "+p.Format(n.Condition))
		if n.Mark != nil {
			text += " AS " + p.Format(n.Mark)
		}
		return text
	}
	return fmt.Sprintf("%T", n)
}

func (p *printer) named(items []Named) string {
	return strings.Join(mapSlice(items, func(item Named) string {
		if expr.Equal(item.Column, item.Expr) {
			return p.Format(item.Column)
		}
		return p.Format(item.Expr) + " AS " + p.Format(item.Column)
	}), ", ")
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
