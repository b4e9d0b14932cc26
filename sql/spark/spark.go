// Package spark parses Spark SQL into an unresolved plan.
//
// It follows Spark 4.1 with its default settings, under which nearly every
// keyword is also a valid name. Errors are *sqlerr.Error values with Spark's
// conditions. Valid syntax that a plan cannot express is refused by name, as
// UNSUPPORTED_FEATURE. Time is linear in the text: the parser never backtracks.
package spark

import (
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
)

// MaxDepth is how deeply expressions, queries and types may nest.
const MaxDepth = 1000

// MaxBytes is how long a statement may be, in any dialect.
const MaxBytes = 64 << 20

// CheckLength refuses a statement of more than MaxBytes.
func CheckLength(bytes int) error {
	if bytes > MaxBytes {
		return sqlerr.New("FAILED_TO_PARSE_TOO_COMPLEX", "The statement is longer than %d MiB. Divide it into several.", MaxBytes>>20)
	}
	return nil
}

// Settings change how text is read. The zero value has Spark's defaults. A lasting view stores them.
type Settings struct {
	// DoubleQuotedIdentifiers makes "x" a name instead of a string.
	DoubleQuotedIdentifiers bool `json:"doubleQuotedIdentifiers,omitzero"`
	// NoSortOrdinals and NoGroupOrdinals make a number in ORDER BY or GROUP BY a constant.
	NoSortOrdinals  bool `json:"noSortOrdinals,omitzero"`
	NoGroupOrdinals bool `json:"noGroupOrdinals,omitzero"`
	// HavingAsWhere makes HAVING without GROUP BY a filter of the input.
	HavingAsWhere bool `json:"havingAsWhere,omitzero"`
	// EqualSetOperators keeps INTERSECT from binding more tightly than UNION and EXCEPT.
	EqualSetOperators bool `json:"equalSetOperators,omitzero"`
	// QuotesEndStrings makes 'a''b' two strings that are joined, instead of one with a quote in it.
	QuotesEndStrings bool `json:"quotesEndStrings,omitzero"`
	// NoEmptyGroups makes a correlated aggregate within EXISTS or IN give no row for no input, as before Spark 4.
	NoEmptyGroups bool `json:"noEmptyGroups,omitzero"`
	// RecursionLevels is the limit of a recursive CTE that states none; 0 for the default.
	RecursionLevels int `json:"recursionLevels,omitzero"`
}

// Options are all that a statement's meaning takes from outside its text.
type Options struct {
	Settings
	Arguments []Argument
	// Constant evaluates the argument of IDENTIFIER, and gives nil if it is no constant. Without it, only a literal will do.
	Constant func(spec.Expr) (*vector.Vector, error)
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
	if err := CheckLength(len(text)); err != nil {
		return none, err
	}
	p, err := newParser(text, options)
	if err != nil {
		return none, err
	}
	p.spellIdentifiers()
	result := rule(p)
	if p.peek(0).kind != endToken {
		p.unexpected("")
	}
	if p.err != nil {
		return none, p.err
	}
	return result, nil
}
