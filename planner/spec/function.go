package spec

import (
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
)

// Function is a function written in SQL. Either Expr or, for one that gives a table, Query is set.
type Function struct {
	Parameters []Parameter
	Returns    types.Schema // one field for a scalar function; nil for what the body gives
	Expr       Expr
	Query      Relation
	Native     Native // set if Expr does no more than pass the parameters to it
	// ReadsData and ReadsNoData say that it is declared READS SQL DATA or CONTAINS SQL.
	ReadsData, ReadsNoData bool
}

// Native is a function that a user wrote in Go. The analyzer takes it as a function.Native.
type Native interface{ IsNative() }

// Parameter is a parameter of a function.
type Parameter struct {
	Name    string
	Type    types.Type
	Default Expr // nil if it needs an argument
}

// CreateFunction names a function.
type CreateFunction struct {
	Node
	Name                            Name
	Function                        *Function
	Text                            string // all that follows the name, as it was written
	Temporary, Replace, IfNotExists bool
}

// DropFunction removes a function.
type DropFunction struct {
	Node
	Name                Name
	Temporary, IfExists bool
}

// ShowFunctions lists the names of functions.
type ShowFunctions struct {
	Node
	Database     Name   // nil for the current one
	Pattern      string // as in ShowTables
	System, User bool
}

// DescribeFunction tells of a function.
type DescribeFunction struct {
	Node
	Name Name
}

// NamedArgument is name => value among the arguments of a call.
type NamedArgument struct {
	Node
	Name string
	Expr Expr
}

// HasNamedArgument reports whether any argument is given by name.
func HasNamedArgument(args []Expr) bool {
	return slices.ContainsFunc(args, func(arg Expr) bool {
		_, named := arg.(*NamedArgument)
		return named
	})
}

// Arrange returns the argument for each parameter, or else its default.
func Arrange(function string, parameters []Parameter, args []Expr) ([]Expr, error) {
	errCount := sqlerr.New("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "%s has %d parameters, but %d arguments.", Name{function}, len(parameters), len(args))
	arranged, byName := make([]Expr, len(parameters)), false
	for i, arg := range args {
		if named, ok := arg.(*NamedArgument); ok {
			i, arg, byName = slices.IndexFunc(parameters, func(p Parameter) bool { return strings.EqualFold(p.Name, named.Name) }), named.Expr, true
			if i < 0 {
				return nil, sqlerr.New("UNRECOGNIZED_PARAMETER_NAME", "%s has no parameter %s.", Name{function}, Name{named.Name})
			} else if arranged[i] != nil {
				return nil, sqlerr.New("DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT", "The parameter %s of %s has two arguments.", Name{named.Name}, Name{function})
			}
		} else if byName {
			return nil, sqlerr.New("UNEXPECTED_POSITIONAL_ARGUMENT", "In a call of %s, the arguments without names must come first.", Name{function})
		} else if i >= len(parameters) {
			return nil, errCount
		}
		arranged[i] = arg
	}
	for i, parameter := range parameters {
		switch {
		case arranged[i] != nil:
		case parameter.Default != nil:
			arranged[i] = parameter.Default
		case byName:
			return nil, sqlerr.New("REQUIRED_PARAMETER_NOT_FOUND", "The parameter %s of %s has no argument.", Name{parameter.Name}, Name{function})
		default:
			return nil, errCount
		}
	}
	return arranged, nil
}

func (*CreateFunction) isStatement()   {}
func (*DropFunction) isStatement()     {}
func (*ShowFunctions) isStatement()    {}
func (*DescribeFunction) isStatement() {}
func (*NamedArgument) isExpr()         {}
