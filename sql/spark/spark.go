// Package spark parses Spark SQL into an unresolved plan.
//
// It follows Spark 4.1 with its default settings, under which nearly every
// keyword is also a valid name. Errors are *sqlerr.Error values with Spark's
// conditions. Valid syntax that a plan cannot express is refused by name, as
// UNSUPPORTED_FEATURE. Time is linear in the text: the parser never backtracks.
package spark

import (
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

// MaxDepth is how deeply expressions, queries and types may nest.
const MaxDepth = 1000

// Options are the settings that change how text is read.
type Options struct {
	// DoubleQuotedIdentifiers makes "x" a name instead of a string.
	DoubleQuotedIdentifiers bool
}

// Parse reads one statement, which semicolons may follow.
func Parse(text string, options Options) (spec.Statement, error) {
	return parse(text, options, func(p *parser) spec.Statement {
		statement := p.statement()
		for p.at(";") {
			p.next()
		}
		return statement
	})
}

// ParseExpr reads one item of a select list: an expression, with or without an alias.
func ParseExpr(text string, options Options) (spec.Expr, error) {
	return parse(text, options, (*parser).namedExpr)
}

// ParseType reads a data type, such as "array<int>".
func ParseType(text string, options Options) (types.Type, error) {
	return parse(text, options, (*parser).dataType)
}

// ParseSchema reads a list of columns, such as "id BIGINT, name STRING".
func ParseSchema(text string, options Options) (types.Schema, error) {
	return parse(text, options, func(p *parser) types.Schema { return p.list(p.structField) })
}

// ParseName reads a name of one or more parts, such as "db.`my table`".
func ParseName(text string, options Options) (spec.Name, error) {
	return parse(text, options, (*parser).name)
}

func parse[T any](text string, options Options, rule func(*parser) T) (T, error) {
	var none T
	p, err := newParser(text, options)
	if err != nil {
		return none, err
	}
	result := rule(p)
	if p.peek(0).kind != endToken {
		p.unexpected("")
	}
	if p.err != nil {
		return none, p.err
	}
	return result, nil
}
