// Package randomsql makes up queries for tests that compare two ways of running them.
//
// The queries raise no error, have one right set of rows, and mean the same in
// Spark SQL and DuckDB. They nest joins, subqueries, windows and aggregations at random,
// over small tables with many NULLs and duplicates.
package randomsql

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Table is a table that the queries read, and a query that gives its rows.
type Table struct{ Name, Query string }

// Tables returns the tables, the largest of which has 60 rows.
func Tables() (tables []Table) {
	for i, rows := range []int{60, 23, 6} {
		tables = append(tables, Table{fmt.Sprint("t", i), fmt.Sprintf(`SELECT id,
			CAST(CASE WHEN id %% 7 <> %[2]d THEN (id * id + %[2]d) %% 11 END AS INT) AS dense,
			CASE WHEN id %% 5 <> 1 THEN (id * 7 %% 6 - 2) * 10000000019 + id %% 2 END AS sparse,
			CAST(CASE WHEN id %% 9 <> 4 THEN (id * 13 %% 8 - 2) * 0.5 END AS DECIMAL(18,2)) AS price,
			CASE id * 5 %% 6 WHEN 0 THEN '' WHEN 1 THEN 'ant' WHEN 2 THEN 'a long shared prefix, one' WHEN 3 THEN 'a long shared prefix, two' WHEN 4 THEN 'bee' END AS word
			FROM range(%[1]d) AS r(id)`, rows, i)})
	}
	return tables
}

type kind uint8

const (
	integer kind = iota
	decimal
	text
)

type column struct {
	name string
	kind kind
}

var tableColumns = []column{{"id", integer}, {"dense", integer}, {"sparse", integer}, {"price", decimal}, {"word", text}}

// scope is the columns that an expression can read.
type scope struct{ own, outer []column }

func (s scope) all() []column { return slices.Concat(s.own, s.outer) }

type generator struct {
	*rand.Rand
	names int
	// budget bounds the tables and subqueries of a query, and so its running time.
	budget int
}

// Query returns the query for a seed.
func Query(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.budget = 1 + g.IntN(5)
	query, _ := g.query(nil, g.kinds())
	return query
}

func (g *generator) oneIn(n int) bool      { return g.IntN(n) == 0 }
func (g *generator) pick[T any](of ...T) T { return of[g.IntN(len(of))] }
func (g *generator) kind() kind            { return g.pick(integer, integer, integer, decimal, text) }

func (g *generator) kinds() []kind {
	kinds := make([]kind, 1+g.IntN(3))
	for i := range kinds {
		kinds[i] = g.kind()
	}
	return kinds
}

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// spend reports, one time in n, that the query may grow.
func (g *generator) spend(n int) bool {
	if g.budget == 0 || !g.oneIn(n) {
		return false
	}
	g.budget--
	return true
}

func (g *generator) query(outer []column, kinds []kind) (string, []column) {
	query, columns := g.selection(outer, kinds)
	if g.spend(8) {
		other, _ := g.selection(outer, kinds)
		query = fmt.Sprintf("%s %s %s", query, g.pick("UNION ALL", "UNION ALL", "UNION", "INTERSECT", "EXCEPT", "INTERSECT ALL", "EXCEPT ALL"), other)
	}
	if g.oneIn(6) {
		var keys []string
		for _, i := range g.Perm(len(kinds)) {
			keys = append(keys, fmt.Sprint(i+1, g.direction()))
		}
		query += fmt.Sprintf(" ORDER BY %s LIMIT %d OFFSET %d", strings.Join(keys, ", "), g.IntN(20), g.pick(0, 0, 3))
	}
	return query, columns
}

func (g *generator) selection(outer []column, kinds []kind) (string, []column) {
	from, s := g.from(outer)
	grouped := g.oneIn(3)
	var items, keys []string
	var columns []column
	for i, k := range kinds {
		var item string
		switch {
		case !grouped && g.oneIn(6):
			item = g.window(s.own, k)
		case !grouped:
			item = g.value(s, k)
		case g.oneIn(2) && len(g.columns(s.own, k)) > 0:
			item, keys = g.pick(g.columns(s.own, k)...), append(keys, fmt.Sprint(i+1))
		default:
			item = g.aggregate(s.own, k)
		}
		columns = append(columns, column{g.name("c"), k})
		items = append(items, item+" AS "+columns[i].name)
	}
	query := "SELECT " + g.pick("", "", "", "", "DISTINCT ") + strings.Join(items, ", ") + from
	if len(keys) > 0 {
		query += " GROUP BY " + strings.Join(keys, ", ")
	}
	if grouped && g.oneIn(4) {
		query += fmt.Sprintf(" HAVING %s %s %d", g.aggregate(s.own, integer), g.comparison(), g.IntN(4))
	}
	return query, columns
}

// from returns the clauses FROM and WHERE.
func (g *generator) from(outer []column) (string, scope) {
	from, own := g.relation(outer)
	for joins := 0; joins < 3 && g.spend(2); joins++ {
		kind := g.pick("JOIN", "JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN")
		var visible []column
		if kind != "RIGHT JOIN" && kind != "FULL JOIN" && g.oneIn(4) {
			visible = own
		}
		right, columns := g.relation(visible)
		if visible != nil && strings.HasPrefix(right, "(") {
			kind += " LATERAL"
		}
		condition := g.link(own, columns)
		if g.oneIn(3) {
			condition += " AND " + g.plainCondition(scope{own: slices.Concat(own, columns)})
		}
		from, own = fmt.Sprintf("%s %s %s ON %s", from, kind, right, condition), slices.Concat(own, columns)
	}
	s := scope{own, outer}
	var conditions []string
	if len(outer) > 0 && !g.oneIn(4) {
		conditions = append(conditions, g.link(own, outer))
	}
	for g.oneIn(2) {
		conditions = append(conditions, g.condition(s, 2))
	}
	if len(conditions) > 0 {
		from += " WHERE " + strings.Join(conditions, " AND ")
	}
	return " FROM " + from, s
}

func (g *generator) relation(outer []column) (string, []column) {
	source, columns, alias := fmt.Sprint("t", g.IntN(3)), slices.Clone(tableColumns), g.name("r")
	if g.spend(4) {
		source, columns = g.query(outer, append(g.kinds(), integer))
		source = "(" + source + ")"
	}
	for i := range columns {
		columns[i].name = alias + "." + columns[i].name
	}
	return source + " AS " + alias, columns
}
