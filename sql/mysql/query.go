package mysql

import (
	"slices"
	"strconv"
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

func (l *lowerer) query(query sqlparser.TableStatement) spec.Relation {
	defer l.ascend()
	if !l.descend() {
		return &spec.OneRow{}
	}
	defer func(around bool) { l.aggregates = around }(l.aggregates)
	switch q := query.(type) {
	case *sqlparser.Select:
		l.refuseEffects(q.Lock, q.Into)
		return l.with(q.With, l.limit(q.Limit, l.sort(q.OrderBy, q, l.selectQuery(q))))
	case *sqlparser.Union:
		l.refuseEffects(q.Lock, q.Into)
		union := &spec.SetOperation{Kind: spec.Union, Left: l.query(q.Left), Right: l.query(q.Right), All: !q.Distinct}
		return l.with(q.With, l.limit(q.Limit, l.sort(q.OrderBy, nil, union)))
	case *sqlparser.ValuesStatement:
		l.refuseIf(q.ListArg != "", "parameter markers other than ? and :name")
		return l.with(q.With, l.limit(q.Limit, l.sort(q.Order, nil, l.valuesStatement(q.Rows))))
	}
	l.refuse(outline(query))
	return &spec.OneRow{}
}

func (l *lowerer) refuseEffects(lock sqlparser.Lock, into *sqlparser.SelectInto) {
	l.refuseIf(lock != sqlparser.NoLock, strings.ToUpper(strings.TrimSpace(lock.ToString())))
	l.refuseIf(into != nil, "SELECT ... INTO")
}

func (l *lowerer) values(rows sqlparser.Values) *spec.Values {
	values := &spec.Values{}
	for _, row := range rows {
		l.refuseIf(len(row) == 0, "a row without values")
		values.Rows = append(values.Rows, l.exprs(row...))
	}
	return values
}

// valuesStatement names the columns as MySQL does: column_0, column_1 and so on.
func (l *lowerer) valuesStatement(rows sqlparser.Values) spec.Relation {
	alias := &spec.Alias{Input: l.values(rows)}
	if len(rows) > 0 {
		for i := range rows[0] {
			alias.Columns = append(alias.Columns, "column_"+strconv.Itoa(i))
		}
	}
	return alias
}

// selectQuery lowers from SELECT to HAVING. Options that only advise MySQL's
// optimizer, such as STRAIGHT_JOIN and SQL_NO_CACHE, cannot change the rows.
func (l *lowerer) selectQuery(q *sqlparser.Select) spec.Relation {
	l.refuseIf(q.SQLCalcFoundRows, "SQL_CALC_FOUND_ROWS")
	input := l.from(q.From)
	defer func(outer map[string]*sqlparser.WindowSpecification) { l.windows = outer }(l.windows)
	l.windows = namedWindows(q.Windows)
	if q.Where != nil {
		input = &spec.Filter{Input: input, Condition: l.expr(q.Where.Expr)}
	}
	var items []spec.Expr
	for _, item := range q.GetColumns() {
		items = append(items, l.selectItem(item))
	}
	var having spec.Expr
	if l.aggregates = false; q.Having != nil {
		having = l.expr(q.Having.Expr)
	}
	var query spec.Relation
	if keys := l.groupBy(q.GroupBy); keys != nil || l.aggregates {
		query = &spec.Aggregate{Input: input, GroupBy: keys, Exprs: items}
	} else { // Unlike Spark's, MySQL's HAVING does not by itself make one group of all rows.
		query = &spec.Project{Input: input, Exprs: items}
	}
	if having != nil {
		query = &spec.Having{Input: query, Condition: having}
	}
	if q.Distinct {
		query = &spec.Distinct{Input: query}
	}
	return query
}

func (l *lowerer) selectItem(item sqlparser.SelectExpr) spec.Expr {
	switch item := item.(type) {
	case *sqlparser.StarExpr:
		return &spec.Star{Qualifier: tableName(item.TableName)}
	case *sqlparser.AliasedExpr:
		if !item.As.IsEmpty() {
			return &spec.As{Expr: l.expr(item.Expr), Name: item.As.String()}
		} else if value := l.hostedValue(item.Expr); value != nil {
			return &spec.As{Expr: value, Name: sqlparser.String(item.Expr)}
		}
		return l.expr(item.Expr)
	}
	l.refuse(outline(item))
	return &spec.Literal{}
}

func (l *lowerer) groupBy(groupBy *sqlparser.GroupBy) (keys []spec.Expr) {
	if groupBy == nil {
		return nil
	}
	var terms [][]spec.Expr
	for _, e := range groupBy.Exprs {
		key := spec.OrdinalOr(l.expr(e))
		keys, terms = append(keys, key), append(terms, []spec.Expr{key})
	}
	if !groupBy.WithRollup {
		return keys
	}
	rollup, err := spec.Rollup(sqlerr.Span{}, terms)
	l.fail(err)
	return []spec.Expr{rollup}
}

// sort lowers ORDER BY. The query is given if it is a SELECT.
func (l *lowerer) sort(orderBy sqlparser.OrderBy, query *sqlparser.Select, input spec.Relation) spec.Relation {
	if len(orderBy) == 0 {
		return input
	}
	sort := &spec.Sort{Input: input}
	for _, order := range orderBy {
		key := spec.OrdinalOr(l.expr(order.Expr))
		// Above DISTINCT only the select list is in reach, so an expression or a qualified column must be found there.
		_, computed := key.(*spec.Call)
		if column, ok := key.(*spec.Column); (computed || ok && len(column.Name) > 1) && query != nil && query.Distinct && l.err == nil {
			if position := positionIn(query.GetColumns(), order.Expr); position > 0 {
				key = &spec.Ordinal{Position: position}
			}
		}
		descending := order.Direction == sqlparser.DescOrder
		sort.Keys = append(sort.Keys, spec.SortKey{Expr: key, Descending: descending, NullsFirst: !descending})
	}
	return sort
}

// positionIn returns the position of e in a select list, from 1, or else 0.
func positionIn(items []sqlparser.SelectExpr, e sqlparser.Expr) int {
	for i, item := range items {
		aliased, ok := item.(*sqlparser.AliasedExpr)
		if !ok { // a star, of unknown width
			break
		}
		if sqlparser.Equals.Expr(aliased.Expr, e) {
			return i + 1
		}
	}
	return 0
}

func (l *lowerer) limit(limit *sqlparser.Limit, input spec.Relation) spec.Relation {
	if limit == nil {
		return input
	}
	l.limits++
	lowered := &spec.Limit{Input: input, Offset: l.optional(limit.Offset)}
	// The greatest count is how MySQL's manual writes an offset alone.
	if count, ok := limit.Rowcount.(*sqlparser.Literal); !ok || count.Val != "18446744073709551615" {
		lowered.Count = l.optional(limit.Rowcount)
	}
	return lowered
}

func (l *lowerer) with(with *sqlparser.With, input spec.Relation) spec.Relation {
	if with == nil {
		return input
	}
	l.withs++
	lowered := &spec.With{Input: input, Recursive: with.Recursive}
	for _, cte := range with.CTEs {
		lowered.Tables = append(lowered.Tables, &spec.Alias{Input: l.query(cte.Subquery), Name: cte.ID.String(), Columns: columnNames(cte.Columns)})
	}
	return lowered
}

// from lowers a list of tables. A comma binds more loosely than JOIN.
func (l *lowerer) from(tables []sqlparser.TableExpr) spec.Relation {
	if len(tables) == 0 {
		return &spec.OneRow{}
	}
	input := l.table(tables[0])
	for _, table := range tables[1:] {
		input = &spec.Join{Left: input, Right: l.table(table), Lateral: l.hasLateral(table)}
	}
	return input
}

// hasLateral reports whether a table is LATERAL, or joins one. That table may read all that is to its left.
func (l *lowerer) hasLateral(table sqlparser.TableExpr) bool {
	if l.err != nil { // The tree may be too deep to walk.
		return false
	}
	switch t := table.(type) {
	case *sqlparser.AliasedTableExpr:
		derived, ok := t.Expr.(*sqlparser.DerivedTable)
		return ok && derived.Lateral
	case *sqlparser.JoinTableExpr:
		return l.hasLateral(t.LeftExpr) || l.hasLateral(t.RightExpr)
	case *sqlparser.ParenTableExpr:
		return slices.ContainsFunc(t.Exprs, l.hasLateral)
	}
	return false
}

func (l *lowerer) table(table sqlparser.TableExpr) spec.Relation {
	defer l.ascend()
	if !l.descend() {
		return &spec.OneRow{}
	}
	switch t := table.(type) {
	case *sqlparser.AliasedTableExpr:
		return l.aliasedTable(t)
	case *sqlparser.ParenTableExpr:
		return l.from(t.Exprs)
	case *sqlparser.JoinTableExpr:
		return l.join(t)
	}
	l.refuse(outline(table))
	return &spec.OneRow{}
}

func (l *lowerer) aliasedTable(t *sqlparser.AliasedTableExpr) spec.Relation {
	l.refuseIf(len(t.Partitions) > 0, "PARTITION")
	l.refuseIf(len(t.Hints) > 0, "index hints")
	var input spec.Relation = &spec.OneRow{}
	switch source := t.Expr.(type) {
	case sqlparser.TableName:
		if name := tableName(source); len(name) != 1 || !strings.EqualFold(name[0], "dual") {
			input = l.hostedTable(&spec.Table{At: l.places[source.Name.String()], Name: name})
		}
	case *sqlparser.DerivedTable:
		input = l.query(source.Select)
	default:
		l.refuse(outline(source))
	}
	if t.As.IsEmpty() {
		return input
	}
	return &spec.Alias{Input: input, Name: t.As.String(), Columns: columnNames(t.Columns)}
}

func (l *lowerer) join(t *sqlparser.JoinTableExpr) spec.Relation {
	join := &spec.Join{Left: l.table(t.LeftExpr), Right: l.table(t.RightExpr), Lateral: l.hasLateral(t.RightExpr)}
	switch t.Join {
	case sqlparser.NormalJoinType:
		l.refuseMisreadJoin(t.LeftExpr)
	case sqlparser.StraightJoinType:
	case sqlparser.LeftJoinType:
		join.Kind = spec.LeftJoin
	case sqlparser.RightJoinType:
		join.Kind = spec.RightJoin
	case sqlparser.NaturalJoinType:
		join.Natural = true
	case sqlparser.NaturalLeftJoinType:
		join.Kind, join.Natural = spec.LeftJoin, true
	case sqlparser.NaturalRightJoinType:
		join.Kind, join.Natural = spec.RightJoin, true
	default:
		l.refuse(strings.ToUpper(t.Join.ToString()))
	}
	if t.Condition != nil {
		join.On, join.Using = l.optional(t.Condition.On), columnNames(t.Condition.Using)
	}
	return join
}

// refuseMisreadJoin refuses "a FULL JOIN b", which MySQL reads as an inner join of a table aliased "full".
func (l *lowerer) refuseMisreadJoin(left sqlparser.TableExpr) {
	switch t := left.(type) {
	case *sqlparser.JoinTableExpr:
		if t.Condition == nil || t.Condition.On == nil && t.Condition.Using == nil {
			l.refuseMisreadJoin(t.RightExpr)
		}
	case *sqlparser.AliasedTableExpr:
		if alias := strings.ToUpper(t.As.String()); alias == "FULL" || alias == "ANTI" || alias == "SEMI" {
			l.fail(sqlerr.Place(errUnsupported(alias+" JOIN, or a table aliased "+alias+" just before JOIN,"), l.places[t.As.String()]))
		}
	}
}
