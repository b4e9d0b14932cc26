package dataframe

import (
	"cmp"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/frame"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner"
	"github.com/gosql/gosql/planner/spec"
)

// DataFrame is a query that has not run. It never changes, and is safe for concurrent use.
type DataFrame struct {
	engine   *engine.Engine
	relation spec.Relation
	err      error          // the first in the chain
	cache    *planner.Cache // set in what Cache returns
}

// derive returns the next DataFrame of a chain.
func (df *DataFrame) derive(relation spec.Relation, errs ...error) *DataFrame {
	return &DataFrame{engine: df.engine, relation: relation, err: cmp.Or(df.err, cmp.Or(errs...))}
}

// here returns the DataFrame as the input of an operation at the present call.
func (df *DataFrame) here() frame.Of { return frame.Of{Input: df.relation, At: callsite.Here()} }

// placed is derive for an operation whose error has no place yet.
func (df *DataFrame) placed(relation spec.Relation, err error) *DataFrame {
	return df.derive(relation, sqlerr.Place(err, callsite.Here()))
}

// Err returns what has gone wrong so far, such as a syntax error or the failure of
// a command. Only an action, Schema among them, finds wrong names and types.
func (df *DataFrame) Err() error { return public(df.err) }

// Select computes columns. If one holds an aggregate function, all the rows are one group.
func (df *DataFrame) Select(columns ...Refs) *DataFrame { return df.project(term.List(columns)) }

// SelectExpr is Select for expressions in Spark SQL, such as "fare + tip AS total".
func (df *DataFrame) SelectExpr(expressions ...string) *DataFrame {
	terms := make([]term.Term, len(expressions))
	for i, text := range expressions {
		terms[i] = term.Parse(text)
	}
	return df.project(terms)
}

func (df *DataFrame) project(terms []term.Term) *DataFrame {
	exprs, err := term.Exprs(terms)
	return df.derive(&spec.Project{At: callsite.Here(), Input: df.relation, Exprs: exprs}, err)
}

// Filter keeps the rows for which a Column, or an expression in Spark SQL, is true.
func (df *DataFrame) Filter[C string | Column](condition C) *DataFrame {
	var t term.Term
	switch c := any(condition).(type) {
	case string:
		t = term.Parse(c)
	case Column:
		t = c.term()
	}
	e, err := t.Expr()
	return df.derive(&spec.Filter{At: callsite.Here(), Input: df.relation, Condition: e}, err)
}

// As gives a name that qualifies the columns, as in "name.column".
func (df *DataFrame) As(name string) *DataFrame {
	return df.derive(&spec.Alias{At: callsite.Here(), Input: df.relation, Name: name})
}

// OrderBy sorts the rows. A column ascends, with NULLs first, unless it has another order.
func (df *DataFrame) OrderBy(columns ...Refs) *DataFrame { return df.sort(columns, false) }

// SortWithinPartitions is OrderBy for each partition by itself.
func (df *DataFrame) SortWithinPartitions(columns ...Refs) *DataFrame { return df.sort(columns, true) }

func (df *DataFrame) sort(columns []Refs, within bool) *DataFrame {
	keys, err := term.SortKeys(term.List(columns))
	return df.derive(&spec.Sort{At: callsite.Here(), Input: df.relation, Keys: keys, Within: within}, err)
}

// Limit keeps the first n rows.
func (df *DataFrame) Limit(n int) *DataFrame {
	count, err := term.Operand(n).Expr()
	return df.derive(&spec.Limit{At: callsite.Here(), Input: df.relation, Count: count}, err)
}

// Offset skips the first n rows.
func (df *DataFrame) Offset(n int) *DataFrame {
	offset, err := term.Operand(n).Expr()
	return df.derive(&spec.Limit{At: callsite.Here(), Input: df.relation, Offset: offset}, err)
}

// Distinct removes duplicate rows.
func (df *DataFrame) Distinct() *DataFrame {
	return df.derive(&spec.Distinct{At: callsite.Here(), Input: df.relation})
}

// combine is derive for an operation on two DataFrames.
func (df *DataFrame) combine(other *DataFrame, operation func(at sqlerr.Span) (spec.Relation, error)) *DataFrame {
	if other == nil || other.engine != df.engine {
		return df.derive(nil, term.Misuse("The other DataFrame is nil, or belongs to another session."))
	}
	relation, err := operation(callsite.Here())
	return df.derive(relation, other.err, err)
}
