package spec

import (
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Expr is an expression.
type Expr interface {
	Span() sqlerr.Span
	isExpr()
}

// Literal is a constant. Its type says which field holds the value; the zero
// Literal is NULL.
type Literal struct {
	Node
	Type  types.Type
	Int   int64   // a boolean as 0 or 1, an integer, or an interval in months or microseconds
	Float float64 // a FLOAT or DOUBLE
	// Text is a string or a binary value. For a decimal, date or timestamp it is
	// what the analyzer casts to Type, in the session's time zone.
	Text string
}

// Value is a constant that has no text, such as what a parameter marker is bound to.
type Value struct {
	Node
	Value *vector.Vector // flat, of one row
}

// Column names a column, or a field within one.
type Column struct {
	Node
	Name Name
	Of   Tag // if set, the name is that of the column in this relation, somewhere beneath
}

// Star stands for all the columns of the input, of one table, or of one struct.
type Star struct {
	Node
	Qualifier Name
	Of        Tag // if set, it stands for the columns of this relation
	Except    []Name
	Replace   *As      // gives the column of its name another value
	Only      *Ordinal // picks one column by its position
}

// Ordinal is a position in the select list, from 1, in GROUP BY or ORDER BY.
type Ordinal struct {
	Node
	Position int
}

// As names an expression.
type As struct {
	Node
	Expr      Expr
	Name      string
	MoreNames []string // for the further columns of a generator
	Metadata  string   // a JSON object that goes with the column, or empty
}

// Lambda is a function that a higher-order function takes.
type Lambda struct {
	Node
	Parameters []string
	Body       Expr
}

// Call applies a scalar or aggregate function. Operators are calls too, by
// Spark's names for them: "+", "<=>", "and", "not", "negative", "like", "between".
type Call struct {
	Node
	Name        string // in lower case
	Args        []Expr
	Spelled     bool // it is written by its name, which shows in a column's, though an operator means the same
	Distinct    bool
	Filter      Expr // FILTER (WHERE ...), or nil
	IgnoreNulls bool
	Within      []SortKey // WITHIN GROUP (ORDER BY ...)
	Native      Native    // if set, the function; Name then only names the column
}

// RowFunction names the call that (a, b) stands for. It is struct(a, b) under another column name.
const RowFunction = "(row)"

// Cast converts a value. With Try, a value that does not convert gives NULL.
type Cast struct {
	Node
	Expr Expr
	Type types.Type
	Try  bool
}

// Case gives the result of the first branch that applies.
type Case struct {
	Node
	Operand  Expr // if not nil, a branch applies when its When equals Operand
	Branches []Branch
	Else     Expr // nil for NULL
}

// Branch is WHEN ... THEN ....
type Branch struct{ When, Then Expr }

// In tests whether Expr equals a member of List.
type In struct {
	Node
	Expr Expr
	List []Expr
}

// QuantifiedLike is Expr [NOT] LIKE ANY or ALL (Patterns).
type QuantifiedLike struct {
	Node
	Expr     Expr
	Patterns []Expr
	Not, All bool
}

// SubqueryKind says what an expression makes of a query's rows.
type SubqueryKind uint8

// The kinds of subquery.
const (
	ScalarSubquery SubqueryKind = iota
	ExistsSubquery
	InSubquery
	AnySubquery // such as x < ANY (query), which only MySQL has
)

// Subquery is a query within an expression. It may use the columns around it.
type Subquery struct {
	Node
	Kind          SubqueryKind
	Query         Relation
	Values        []Expr // the left side of IN or ANY, one for each column of Query
	NoEmptyGroups bool   // a correlated aggregate without keys gives no row for no input
	Operator      string // of ANY: "!=", "<", "<=", ">" or ">="
}

// Extract takes a struct's field, an array's element or a map's value: x.key or x[key].
type Extract struct {
	Node
	Expr, Key Expr
}

// UpdateField is a struct with one field added, replaced or dropped.
type UpdateField struct {
	Node
	Struct Expr
	Path   Name
	Value  Expr // nil drops the field
}

// GroupingSets is a term of GROUP BY that groups in several ways at once.
type GroupingSets struct {
	Node
	Keys []Expr
	Sets [][]int // indexes into Keys
}

func (*Literal) isExpr()        {}
func (*Value) isExpr()          {}
func (*Column) isExpr()         {}
func (*Star) isExpr()           {}
func (*Ordinal) isExpr()        {}
func (*As) isExpr()             {}
func (*Call) isExpr()           {}
func (*Cast) isExpr()           {}
func (*Case) isExpr()           {}
func (*In) isExpr()             {}
func (*QuantifiedLike) isExpr() {}
func (*Subquery) isExpr()       {}
func (*Extract) isExpr()        {}
func (*GroupingSets) isExpr()   {}
func (*UpdateField) isExpr()    {}
func (*Lambda) isExpr()         {}
