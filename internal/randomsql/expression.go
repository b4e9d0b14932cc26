package randomsql

import (
	"fmt"
	"strings"
)

func (*generator) columns(of []column, k kind) (names []string) {
	for _, c := range of {
		if c.kind == k {
			names = append(names, c.name)
		}
	}
	return names
}

func (g *generator) literal(k kind) string {
	switch k {
	case integer:
		return fmt.Sprint(g.IntN(12))
	case decimal:
		return fmt.Sprintf("CAST(%.1f AS DECIMAL(18,2))", float64(g.IntN(8)-2)/2)
	}
	return g.pick("''", "'ant'", "'b'", "'a long shared prefix, one'")
}

func (g *generator) column(of []column, k kind) string {
	if names := g.columns(of, k); len(names) > 0 {
		return g.pick(names...)
	}
	return g.literal(k)
}

func (g *generator) comparison() string { return g.pick("=", "=", "<>", "<", "<=", ">", ">=") }

// link returns a condition between two relations.
func (g *generator) link(left, right []column) string {
	k := g.kind()
	if len(g.columns(left, k)) == 0 || len(g.columns(right, k)) == 0 {
		k = integer
	}
	link := g.column(left, k) + g.pick(" = ", " = ", " = ", " = ", " = ", " IS NOT DISTINCT FROM ", " < ") + g.column(right, k)
	if g.oneIn(4) {
		link += " AND " + g.link(left, right)
	}
	return link
}

func (g *generator) value(s scope, k kind) string {
	if g.spend(6) {
		from, inner := g.from(s.all())
		return "(SELECT " + g.aggregate(inner.own, k) + from + ")"
	}
	switch g.IntN(14) {
	case 0:
		return g.literal(k)
	case 1:
		return fmt.Sprintf("coalesce(%s, %s)", g.value(s, k), g.value(s, k))
	case 2:
		return fmt.Sprintf("CASE WHEN %s THEN %s%s END", g.condition(s, 0), g.value(s, k), g.pick("", " ELSE "+g.column(s.own, k)))
	case 3:
		switch k {
		case integer:
			return fmt.Sprintf("(%s %s)", g.value(s, k), g.pick("+ 1", "% 3", "- "+g.column(s.all(), k)))
		case decimal:
			return fmt.Sprintf("CAST(%s * 2 - %s AS DECIMAL(18,2))", g.value(s, k), g.column(s.all(), integer))
		}
		return fmt.Sprintf("(%s || %s)", g.value(s, k), g.column(s.all(), k))
	case 4:
		return g.column(s.all(), k)
	case 5:
		if k == integer {
			return "CAST(" + g.plainCondition(s) + " AS INT)"
		}
	}
	return g.column(s.own, k)
}

func (g *generator) aggregate(own []column, k kind) string {
	function, argument := g.pick("min", "max"), g.column(own, k)
	if k == integer && g.oneIn(2) {
		function, argument = "count", g.column(own, g.kind())
	} else if k != text && g.oneIn(2) {
		function = "sum"
	}
	call := function + "(" + g.pick("", "", "DISTINCT ") + argument + ")"
	if function == "count" && g.oneIn(3) {
		call = "count(*)"
	}
	if g.oneIn(6) {
		call += fmt.Sprintf(" FILTER (WHERE %s > %d)", g.column(own, integer), g.IntN(8))
	}
	return call
}

func (g *generator) condition(s scope, depth int) string {
	k, not := g.kind(), g.pick("", "NOT ")
	if g.spend(2) {
		if g.oneIn(2) {
			query, _ := g.query(s.all(), []kind{k})
			return fmt.Sprintf("(%sEXISTS (%s))", not, query)
		}
		query, _ := g.query(g.pick(nil, s.all()), []kind{k})
		return fmt.Sprintf("(%s %sIN (%s))", g.column(s.own, k), not, query)
	}
	switch choice := g.IntN(10); {
	case choice < 3 && depth > 0:
		return fmt.Sprintf("(%s(%s %s %s))", g.pick("", "", "NOT "), g.condition(s, depth-1), g.pick("AND", "OR", "OR"), g.condition(s, depth-1))
	case choice == 3:
		return fmt.Sprintf("(%s IS %sNULL)", g.value(s, k), not)
	case choice == 4:
		return fmt.Sprintf("(%s %sIN (%s, %s))", g.value(s, k), not, g.literal(k), g.pick(g.literal(k), g.literal(k), "NULL"))
	case choice == 5:
		return fmt.Sprintf("(%s %sLIKE %s)", g.value(s, text), not, g.pick("'a%'", "'%e'", "'%lo%re%'", "'_nt'"))
	}
	return fmt.Sprintf("(%s %s %s)", g.value(s, k), g.comparison(), g.pick(g.literal(k), g.column(s.all(), k)))
}

func (g *generator) direction() string {
	return g.pick(" ASC", " DESC") + g.pick(" NULLS FIRST", " NULLS LAST")
}

// window returns a window function. One that tells ties apart is only used on a table, and orders by its id too.
func (g *generator) window(own []column, k kind) string {
	var partition, frame string
	if !g.oneIn(3) {
		partition = "PARTITION BY " + g.column(own, g.kind())
	}
	order := []string{g.column(own, integer) + g.direction()}
	call, _, _ := strings.Cut(strings.Replace(g.aggregate(own, k), "DISTINCT ", "", 1), " FILTER")
	bounds := g.pick("UNBOUNDED PRECEDING AND 1 PRECEDING", "2 PRECEDING AND 1 FOLLOWING", "CURRENT ROW AND UNBOUNDED FOLLOWING", "1 FOLLOWING AND 3 FOLLOWING")
	switch choice := g.IntN(7); {
	case choice == 0:
		return fmt.Sprintf("%s OVER (%s)", call, partition)
	case choice == 1 && k == integer:
		call = g.pick("rank()", "dense_rank()")
	case choice == 2:
		frame = "RANGE BETWEEN " + g.pick("2 PRECEDING AND 1 FOLLOWING", "CURRENT ROW AND UNBOUNDED FOLLOWING", "3 PRECEDING AND CURRENT ROW")
	case choice >= 3 && choice <= 5 && len(own) == len(tableColumns) && strings.HasSuffix(own[0].name, ".id"):
		order, frame = append(order, own[0].name), "ROWS BETWEEN "+bounds
		if value := g.column(own, k); choice == 4 {
			call, frame = fmt.Sprintf("%s(%s, %d, %s)", g.pick("lag", "lead"), value, g.IntN(3), g.pick("NULL", g.literal(k))), ""
		} else if choice == 5 && k == integer {
			call, frame = g.pick("row_number()", "ntile(4)"), ""
		} else if choice == 5 {
			call = "nth_value(" + value + ", 2)"
		}
	}
	return fmt.Sprintf("%s OVER (%s ORDER BY %s %s)", call, partition, strings.Join(order, ", "), frame)
}

// plainCondition has no subquery, since Spark makes IN false where DuckDB makes it NULL.
func (g *generator) plainCondition(s scope) string {
	defer func(budget int) { g.budget = budget }(g.budget)
	g.budget = 0
	return g.condition(s, 1)
}
