package spec

import "github.com/gosql/gosql/internal/types"

// DeclareVariable makes session variables.
type DeclareVariable struct {
	Node
	Names   []Name
	Type    *types.Type // nil for that of Default
	Default Expr        // nil for NULL
	Replace bool
}

// SetVariables gives session variables the values of Exprs, or else those of Query's one row.
type SetVariables struct {
	Node
	Names []Name
	Exprs []Expr // each nil for the variable's default
	Query Relation
}

// DropVariable removes a session variable.
type DropVariable struct {
	Node
	Name     Name
	IfExists bool
}

// ExecuteImmediate runs the statement that a constant string holds.
type ExecuteImmediate struct {
	Node
	Text  Expr
	Into  []Name // the variables that take a query's row, or nil
	Using []Expr // the values of its parameter markers
}

func (*ExecuteImmediate) isStatement() {}
func (*DeclareVariable) isStatement()  {}
func (*SetVariables) isStatement()     {}
func (*DropVariable) isStatement()     {}
