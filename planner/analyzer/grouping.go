package analyzer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
)

// grouping builds the Aggregate of one select list.
//
// An expression over groups is resolved in two steps. First it reads the input's
// columns, with a column in place of each aggregate function. Then, once the keys
// are known, lift rewrites it to read the Aggregate.
type grouping struct {
	input  *relation
	inputs expr.ColumnSet

	keys       exprIndex
	keyNames   []string
	keyColumns []*expr.Column

	aggregations exprIndex
	calls        []plan.Named   // one for each of aggregations; lift moves new ones into node
	indicators   []indicator    // waiting for lift
	results      expr.ColumnSet // the columns of all calls and indicators

	node    *plan.Aggregate
	outputs expr.ColumnSet // node's columns

	// With grouping sets, expand gives each input row once for each set.
	expand  *plan.Expand
	sets    []uint64 // bit i says that a set has key i
	carried map[expr.ID]*expr.Column
}

// indicator is a call of grouping or grouping_id, which say what keys a row's set leaves out.
type indicator struct {
	column *expr.Column
	args   []expr.Expr
	all    bool // grouping_id
}

func newGrouping(input *relation) *grouping {
	return &grouping{input: input, inputs: expr.SetOf(input.node.Output()), results: expr.ColumnSet{}, outputs: expr.ColumnSet{}}
}

// call returns the column that holds an aggregate function's result.
func (g *grouping) call(name string, aggregation *expr.Aggregation) *expr.Column {
	position, added := g.aggregations.add(aggregation)
	if added {
		g.calls = append(g.calls, plan.Define(name, aggregation))
		g.results.Add(g.calls[position].Column)
	}
	return g.calls[position].Column
}

func (g *grouping) indicate(name string, args []expr.Expr, all bool) *expr.Column {
	column := expr.NewColumn(name, types.Byte)
	if all {
		column.DataType = types.Long
	}
	g.indicators = append(g.indicators, indicator{column, args, all})
	g.results.Add(column)
	return column
}

// start makes the Aggregate of a plain GROUP BY.
func (g *grouping) start() {
	g.node = &plan.Aggregate{Input: g.input.node}
	for i, key := range g.keys.list {
		key = groupable(key)
		column, ok := key.(*expr.Column)
		if !ok || !g.inputs.Has(column) {
			column = expr.NewColumn(g.keyNames[i], key.Type())
		}
		g.node.Keys, g.keyColumns = append(g.node.Keys, plan.Named{Column: column, Expr: key}), append(g.keyColumns, column)
		g.outputs.Add(column)
	}
}

// groupable makes maps that differ only in the order of their entries equal.
func groupable(key expr.Expr) expr.Expr {
	if key.Type().Contains(types.KindMap) {
		return expr.Apply("(sort maps)", key)
	}
	return key
}

// startSets makes an Aggregate of copies of the input, in which the keys that a set lacks are NULL.
func (g *grouping) startSets(sets []uint64) {
	keys := &plan.Project{Input: g.input.node, Items: plan.Pass(g.inputs.Sorted())}
	g.expand = &plan.Expand{Input: keys, Rows: make([][]expr.Expr, len(sets))}
	g.node, g.sets, g.carried = &plan.Aggregate{Input: g.expand}, sets, map[expr.ID]*expr.Column{}
	for i, key := range g.keys.list {
		computed, column := plan.Define(g.keyNames[i], groupable(key)), expr.NewColumn(g.keyNames[i], key.Type())
		keys.Items, g.keyColumns = append(keys.Items, computed), append(g.keyColumns, column)
		g.addSetKey(column, func(set int) expr.Expr {
			if sets[set]>>i&1 == 0 {
				return expr.Null(key.Type())
			}
			return computed.Column
		})
	}
	g.addSetKey(expr.NewColumn("grouping_set", types.Int), func(set int) expr.Expr { return expr.Constant(types.Int, int32(set)) })
}

func (g *grouping) addSetColumn(column *expr.Column, value func(set int) expr.Expr) {
	g.expand.Columns = append(g.expand.Columns, column)
	for set := range g.sets {
		g.expand.Rows[set] = append(g.expand.Rows[set], value(set))
	}
}

func (g *grouping) addSetKey(column *expr.Column, value func(set int) expr.Expr) {
	g.addSetColumn(column, value)
	g.node.Keys = append(g.node.Keys, plan.Named{Column: column, Expr: column})
	g.outputs.Add(column)
}

// carry returns the copy of an input column that aggregate functions read from expand.
func (g *grouping) carry(column *expr.Column) expr.Expr {
	if !g.inputs.Has(column) {
		return column
	}
	if g.carried[column.ID] == nil {
		g.carried[column.ID] = expr.NewColumn(column.Name, column.Type())
		g.addSetColumn(g.carried[column.ID], func(int) expr.Expr { return column })
	}
	return g.carried[column.ID]
}

// flush adds to the nodes the calls and indicators that were resolved since it last ran.
func (g *grouping) flush() error {
	for _, call := range g.calls[len(g.node.Calls):] {
		if g.expand != nil {
			call.Expr = mapColumns(call.Expr, g.carry)
		}
		g.node.Calls = append(g.node.Calls, call)
		g.outputs.Add(call.Column)
	}
	for _, ind := range g.indicators {
		keys, err := g.indicatedKeys(ind)
		if err != nil {
			return err
		}
		g.addSetKey(ind.column, func(set int) expr.Expr {
			var bits int64
			for _, key := range keys {
				bits = bits<<1 | int64(^g.sets[set]>>key&1)
			}
			if ind.all {
				return expr.Constant(types.Long, bits)
			}
			return expr.Constant(types.Byte, int8(bits))
		})
	}
	g.indicators = nil
	return nil
}

func (g *grouping) indicatedKeys(ind indicator) ([]int, error) {
	if g.expand == nil {
		return nil, errNoGroupingSets()
	}
	var named, all []int
	for _, arg := range ind.args {
		named = append(named, g.keys.find(arg))
	}
	for i := range g.keys.list {
		all = append(all, i)
	}
	switch {
	case !ind.all && named[0] < 0:
		return nil, sqlerr.New("GROUPING_COLUMN_MISMATCH", "The argument of %s is not among the grouping columns.", ind.column.Name)
	case !ind.all:
		return named, nil
	case named != nil && !slices.Equal(named, all):
		return nil, sqlerr.New("GROUPING_ID_COLUMN_MISMATCH", "The arguments of %s must be all the grouping columns, in order.", ind.column.Name)
	}
	return all, nil
}

func errNoGroupingSets() error {
	return sqlerr.New("UNSUPPORTED_GROUPING_EXPRESSION", "grouping() and grouping_id() can only be used with GROUPING SETS, CUBE or ROLLUP.")
}

// lift replaces the keys within e by their columns. Any input column that remains is an error.
func (g *grouping) lift(e expr.Expr, ungrouped func(column *expr.Column, inSubquery bool) error) (expr.Expr, error) {
	err := g.flush()
	liftColumn := func(column *expr.Column, inSubquery bool) expr.Expr {
		if !g.inputs.Has(column) {
			return column
		}
		if key := g.keys.find(column); key >= 0 {
			return g.keyColumns[key]
		}
		if err == nil {
			err = ungrouped(column, inSubquery)
		}
		return column
	}
	var lift func(expr.Expr) expr.Expr
	lift = func(part expr.Expr) expr.Expr {
		switch part := part.(type) {
		case *expr.Column:
			return liftColumn(part, false)
		case *expr.Literal:
			if part != e || g.expand == nil { // Functions may need their constants to stay constant.
				return part
			}
		}
		if key := g.keys.find(part); key >= 0 {
			return g.keyColumns[key]
		}
		return mapSubquery(expr.MapChildren(part, lift), func(n plan.Node) plan.Node {
			return mapPlanColumns(n, func(column *expr.Column) expr.Expr { return liftColumn(column, true) })
		})
	}
	lifted := lift(e)
	return lifted, err
}
