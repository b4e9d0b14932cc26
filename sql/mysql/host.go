package mysql

import (
	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/gosql/gosql/planner/spec"
)

// Host is a server, which gives a meaning to what only it knows. Each method returns nil to leave its subject to the dialect.
type Host interface {
	// Statement takes a whole statement, such as SHOW VARIABLES, and may lower the expressions in it.
	Statement(tree sqlparser.Statement, lower func(sqlparser.Expr) spec.Expr) (spec.Statement, error)
	// Value takes an expression, such as @@version.
	Value(e sqlparser.Expr) (spec.Expr, error)
	// Table takes a name in FROM, such as information_schema.tables.
	Table(name spec.Name) (spec.Relation, error)
}

func (l *lowerer) hostedStatement(tree sqlparser.Statement) spec.Statement {
	if l.host == nil {
		return nil
	}
	statement, err := l.host.Statement(tree, l.expr)
	l.fail(err)
	return statement
}

func (l *lowerer) hostedValue(e sqlparser.Expr) spec.Expr {
	if l.host == nil {
		return nil
	}
	value, err := l.host.Value(e)
	l.fail(err)
	return value
}

func (l *lowerer) hostedTable(table *spec.Table) spec.Relation {
	if l.host == nil {
		return table
	}
	relation, err := l.host.Table(table.Name)
	if l.fail(err); relation == nil {
		return table
	}
	return relation
}
