// Package plan is the resolved logical plan: what the analyzer builds, the
// optimizer rewrites and the physical planner turns into RDDs.
//
// Nodes are immutable. Each column is defined by one node of a tree and has an
// ID of its own, so a table, view or CTE that is used twice has two sets of
// columns. A column that no input of a node produces belongs to an outer query.
package plan

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
)

// Node is a relation.
type Node interface {
	// Output lists the columns. The caller must not change the list.
	Output() []*expr.Column
	Inputs() []Node
	// Map returns a copy with each input and each expression replaced.
	Map(input func(Node) Node, expression func(expr.Expr) expr.Expr) Node
}

// Named defines a column as the value of an expression. If the expression is the column itself, it passes through.
type Named struct {
	Column *expr.Column
	Expr   expr.Expr
}

// Define names an expression with a new column.
func Define(name string, e expr.Expr) Named { return Named{expr.NewColumn(name, e.Type()), e} }

// Pass passes columns through.
func Pass(columns []*expr.Column) []Named {
	return mapSlice(columns, func(c *expr.Column) Named { return Named{c, c} })
}

// Columns returns the columns that are defined.
func Columns(items []Named) []*expr.Column {
	return mapSlice(items, func(item Named) *expr.Column { return item.Column })
}

// Values returns the expressions that define them.
func Values(items []Named) []expr.Expr {
	return mapSlice(items, func(item Named) expr.Expr { return item.Expr })
}

// Scan reads a table.
type Scan struct {
	Table   format.Table
	Columns []*expr.Column
	Fields  []int // for each column, its place in the table's schema
}

// NewScan returns a scan of all of a table, with new columns.
func NewScan(table format.Table) *Scan {
	scan := &Scan{Table: table}
	for i, field := range table.Schema() {
		scan.Columns, scan.Fields = append(scan.Columns, expr.NewColumn(field.Name, field.Type)), append(scan.Fields, i)
	}
	return scan
}

// Local is rows that the plan itself holds: VALUES, or the one row without columns of a SELECT without FROM.
type Local struct {
	Columns []*expr.Column
	Rows    *vector.Batch // flat, of any length
}

// OneRow returns one row without columns.
func OneRow() *Local { return &Local{Rows: &vector.Batch{Len: 1}} }

// Empty returns no rows.
func Empty(columns []*expr.Column) *Local {
	return &Local{Columns: columns, Rows: vector.NewBatch(expr.Types(columns))}
}

// Range counts from Start up or down to End, which it leaves out, in a BIGINT column. Step is not 0.
type Range struct {
	Column           *expr.Column
	Start, End, Step int64
	Partitions       int // or 0 to leave their number open
}

// Count returns the number of rows.
func (n *Range) Count() uint64 {
	switch {
	case n.Step > 0 && n.Start < n.End:
		return (uint64(n.End-n.Start)-1)/uint64(n.Step) + 1
	case n.Step < 0 && n.Start > n.End:
		return (uint64(n.Start-n.End)-1)/uint64(-n.Step) + 1
	}
	return 0
}

// Shared reads rows that are computed once, however many Shared nodes have the same Source.
// It is for a CTE, or any input, that might not give the same rows twice. See Repeatable.
type Shared struct {
	Source  *Source
	Columns []*expr.Column // one for each column of the source
}

// Source is the plan behind Shared nodes. It refers to no outer query.
type Source struct{ Plan Node }

// Filter keeps the rows for which Condition is true.
type Filter struct {
	Input     Node
	Condition expr.Expr
}

// Project computes columns. An item cannot read another item's column.
type Project struct {
	Input Node
	Items []Named
}

// Expand gives one row for each list of expressions, for each input row. Grouping sets use it.
type Expand struct {
	Input   Node
	Columns []*expr.Column // new ones
	Rows    [][]expr.Expr
}

// Aggregate gives a row for each group, or exactly one if there are no keys. Its columns are
// the keys and then the calls, each an *expr.Aggregation. DISTINCT is an Aggregate without calls.
type Aggregate struct {
	Input Node
	Keys  []Named
	Calls []Named
}

// Sort orders all rows. Filter, Project and Limit keep that order.
type Sort struct {
	Input  Node
	Within bool // it only orders each partition
	Keys   []expr.SortKey
}

// NoLimit is the Count of a Limit that only skips rows.
const NoLimit = -1

// Limit skips Offset rows and keeps the next Count.
type Limit struct {
	Input         Node
	Count, Offset int64
}

// Union is UNION ALL of inputs whose columns have the same types, by position.
type Union struct {
	Branches []Node
	Columns  []*expr.Column // new ones
}

// SetOperation is INTERSECT or EXCEPT of inputs whose columns have the same types. The optimizer rewrites it.
type SetOperation struct {
	Left, Right Node
	Except, All bool
	Columns     []*expr.Column // new ones
}

func (n *Scan) Output() []*expr.Column         { return n.Columns }
func (n *Local) Output() []*expr.Column        { return n.Columns }
func (n *Range) Output() []*expr.Column        { return []*expr.Column{n.Column} }
func (n *Shared) Output() []*expr.Column       { return n.Columns }
func (n *Filter) Output() []*expr.Column       { return n.Input.Output() }
func (n *Project) Output() []*expr.Column      { return Columns(n.Items) }
func (n *Expand) Output() []*expr.Column       { return n.Columns }
func (n *Aggregate) Output() []*expr.Column    { return Columns(slices.Concat(n.Keys, n.Calls)) }
func (n *Sort) Output() []*expr.Column         { return n.Input.Output() }
func (n *Limit) Output() []*expr.Column        { return n.Input.Output() }
func (n *Union) Output() []*expr.Column        { return n.Columns }
func (n *SetOperation) Output() []*expr.Column { return n.Columns }

func (n *Scan) Inputs() []Node         { return nil }
func (n *Local) Inputs() []Node        { return nil }
func (n *Range) Inputs() []Node        { return nil }
func (n *Shared) Inputs() []Node       { return nil }
func (n *Filter) Inputs() []Node       { return []Node{n.Input} }
func (n *Project) Inputs() []Node      { return []Node{n.Input} }
func (n *Expand) Inputs() []Node       { return []Node{n.Input} }
func (n *Aggregate) Inputs() []Node    { return []Node{n.Input} }
func (n *Sort) Inputs() []Node         { return []Node{n.Input} }
func (n *Limit) Inputs() []Node        { return []Node{n.Input} }
func (n *Union) Inputs() []Node        { return n.Branches }
func (n *SetOperation) Inputs() []Node { return []Node{n.Left, n.Right} }

type (
	nodeMapper = func(Node) Node
	exprMapper = func(expr.Expr) expr.Expr
)

func (n *Scan) Map(nodeMapper, exprMapper) Node   { return n }
func (n *Local) Map(nodeMapper, exprMapper) Node  { return n }
func (n *Range) Map(nodeMapper, exprMapper) Node  { return n }
func (n *Shared) Map(nodeMapper, exprMapper) Node { return n }

func (n *Filter) Map(input nodeMapper, e exprMapper) Node {
	return &Filter{Input: input(n.Input), Condition: e(n.Condition)}
}

func (n *Project) Map(input nodeMapper, e exprMapper) Node {
	return &Project{Input: input(n.Input), Items: mapNamed(n.Items, e)}
}

func (n *Expand) Map(input nodeMapper, e exprMapper) Node {
	rows := mapSlice(n.Rows, func(row []expr.Expr) []expr.Expr { return mapSlice(row, e) })
	return &Expand{Input: input(n.Input), Columns: n.Columns, Rows: rows}
}

func (n *Aggregate) Map(input nodeMapper, e exprMapper) Node {
	return &Aggregate{Input: input(n.Input), Keys: mapNamed(n.Keys, e), Calls: mapNamed(n.Calls, e)}
}

func (n *Sort) Map(input nodeMapper, e exprMapper) Node {
	return &Sort{Input: input(n.Input), Within: n.Within, Keys: mapSlice(n.Keys, func(key expr.SortKey) expr.SortKey {
		key.Expr = e(key.Expr)
		return key
	})}
}

func (n *Limit) Map(input nodeMapper, _ exprMapper) Node {
	return &Limit{Input: input(n.Input), Count: n.Count, Offset: n.Offset}
}

func (n *Union) Map(input nodeMapper, _ exprMapper) Node {
	return &Union{Branches: mapSlice(n.Branches, input), Columns: n.Columns}
}

func (n *SetOperation) Map(input nodeMapper, _ exprMapper) Node {
	return &SetOperation{Left: input(n.Left), Right: input(n.Right), Except: n.Except, All: n.All, Columns: n.Columns}
}

func mapNamed(items []Named, e exprMapper) []Named {
	return mapSlice(items, func(item Named) Named { return Named{item.Column, e(item.Expr)} })
}

func mapSlice[T, U any](items []T, f func(T) U) []U {
	mapped := make([]U, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}
