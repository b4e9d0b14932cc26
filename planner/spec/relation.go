package spec

import (
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Relation is an operation that yields rows.
type Relation interface {
	Span() sqlerr.Span
	isRelation()
}

// OneRow is one row of no columns: the input of a SELECT without FROM.
type OneRow struct{ Node }

// Table names a CTE, a view, a table, or files as in parquet.`path`.
type Table struct {
	Node
	Name Name
}

// Files reads files of one format.
type Files struct {
	Node
	Format  string // in lower case, or BySuffix
	Paths   []string
	Options map[string]string // by lower-case name
	Schema  types.Schema      // nil to take it from the files
}

// BySuffix is the Format of files whose names tell it, and which are read as people usually save them.
const BySuffix = "*"

// TableFunction calls a function that yields rows, such as range.
type TableFunction struct {
	Node
	Name        string // in lower case
	Args        []Expr
	View, Outer bool // it is written as LATERAL VIEW [OUTER]
}

// Values is an inline table. Its columns are col1, col2 and so on, unless the
// first row names them with As.
type Values struct {
	Node
	Rows [][]Expr
}

// Local is rows that are at hand, such as the result of a command.
type Local struct {
	Node
	Schema types.Schema
	Rows   *vector.Batch // flat, of any length
}

// Alias gives a relation a name that qualifies its columns, and hides the names
// within it.
type Alias struct {
	Node
	Input      Relation
	Name       string   // empty for a subquery with no name
	Columns    []string // new names for all the columns, or nil
	MostLevels int      // of a recursive CTE; 0 for the default
}

// Project computes a select list. If the list holds an aggregate function, the
// whole input is one group.
type Project struct {
	Node
	Input    Relation
	Exprs    []Expr
	RowByRow bool // aggregate functions are refused
}

// Extend gives the columns of its input, and then more.
type Extend struct {
	Node
	Input Relation
	Exprs []Expr
	// Replaces puts a named expression in the place of the columns of its name, if there are any.
	Replaces bool
}

// Sealed keeps what is above a relation from using the columns that its select list left out.
type Sealed struct {
	Node
	Input Relation
}

// Filter keeps the rows for which Condition is true.
type Filter struct {
	Node
	Input     Relation
	Condition Expr
}

// Aggregate computes a select list once for each group.
type Aggregate struct {
	Node
	Input Relation
	// GroupBy may hold Ordinals, GroupingSets, aliases from Exprs, or the lone Column "all".
	GroupBy []Expr
	Exprs   []Expr
}

// Having filters an Aggregate. Condition may use its keys and further aggregate functions.
type Having struct {
	Node
	Input     Relation
	Condition Expr
}

// Distinct removes duplicate rows.
type Distinct struct {
	Node
	Input Relation
}

// Sort orders rows. Keys may use columns that a Project or Aggregate beneath left out.
type Sort struct {
	Node
	Input  Relation
	Keys   []SortKey
	Within bool // order each partition by itself
}

// SortKey is one term of ORDER BY. Expr may be an Ordinal, or the lone Column "all".
type SortKey struct {
	Expr       Expr
	Descending bool
	NullsFirst bool
}

// Limit skips Offset rows and keeps the next Count. Either may be nil.
type Limit struct {
	Node
	Input         Relation
	Count, Offset Expr
}

// JoinKind says which rows a join keeps.
type JoinKind uint8

// A cross join is an inner join with no condition.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
	SemiJoin
	AntiJoin
)

// Join combines two relations. At most one of On, Using and Natural is set.
type Join struct {
	Node
	Kind        JoinKind
	Left, Right Relation
	On          Expr
	Using       []string
	Natural     bool
	Lateral     bool // Right may use the columns of Left
}

// SetKind is a set operator.
type SetKind uint8

// The set operators.
const (
	Union SetKind = iota
	Intersect
	Except
)

// SetOperation combines two relations whose columns match by position.
type SetOperation struct {
	Node
	Kind        SetKind
	Left, Right Relation
	All         bool // keep duplicates
}

// With defines common table expressions for Input. Each sees those before it.
type With struct {
	Node
	Tables    []*Alias
	Recursive bool // each also sees itself
	Input     Relation
}

func (*OneRow) isRelation()        {}
func (*Table) isRelation()         {}
func (*Files) isRelation()         {}
func (*TableFunction) isRelation() {}
func (*Values) isRelation()        {}
func (*Local) isRelation()         {}
func (*Alias) isRelation()         {}
func (*Project) isRelation()       {}
func (*Sealed) isRelation()        {}
func (*Extend) isRelation()        {}
func (*Filter) isRelation()        {}
func (*Aggregate) isRelation()     {}
func (*Having) isRelation()        {}
func (*Distinct) isRelation()      {}
func (*Sort) isRelation()          {}
func (*Limit) isRelation()         {}
func (*Join) isRelation()          {}
func (*SetOperation) isRelation()  {}
func (*With) isRelation()          {}
