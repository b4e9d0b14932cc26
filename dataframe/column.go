package dataframe

import (
	"time"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql/spark"
)

// Column is an expression of a row or of a group. It never changes, and belongs to no DataFrame.
type Column term.Term

// Ref is a Column or a column's name, such as "fare", "trips.fare", "`a.b`" or "*".
type Ref interface{ string | Column }

// Refs is an argument in a list of columns: a [Ref], or a slice of them.
// Go's constraints cannot describe a mixed list, so a wrong type is an error of the action.
type Refs = any

// Operand is a Column or a constant. An int is an INT if it fits and otherwise a
// BIGINT, a time.Time is a TIMESTAMP, and a time.Duration is a day-time interval.
type Operand interface {
	Column | ~bool | ~string | []byte | time.Time | ~float32 | ~float64 |
		~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

func (c Column) term() term.Term { return term.Term(c) }

func (c Column) call(name string, operands ...any) Column {
	args := []term.Term{c.term()}
	for _, operand := range operands {
		args = append(args, term.Operand(operand))
	}
	return Column(term.Call(name, args...))
}

// Eq is c = other.
func (c Column) Eq[V Operand](other V) Column { return c.call("=", other) }

// EqNullSafe is c <=> other, for which NULL equals NULL.
func (c Column) EqNullSafe[V Operand](other V) Column { return c.call("<=>", other) }

// Ne is c != other.
func (c Column) Ne[V Operand](other V) Column { return c.call("!=", other) }

// Lt is c < other.
func (c Column) Lt[V Operand](other V) Column { return c.call("<", other) }

// Le is c <= other.
func (c Column) Le[V Operand](other V) Column { return c.call("<=", other) }

// Gt is c > other.
func (c Column) Gt[V Operand](other V) Column { return c.call(">", other) }

// Ge is c >= other.
func (c Column) Ge[V Operand](other V) Column { return c.call(">=", other) }

// Between is low <= c AND c <= high.
func (c Column) Between[L, H Operand](low L, high H) Column { return c.Ge(low).And(c.Le(high)) }

// IsIn is c IN (values). It is false if there are none.
func (c Column) IsIn[V Operand](values ...V) Column {
	operands := []term.Term{c.term()}
	for _, value := range values {
		operands = append(operands, term.Operand(value))
	}
	return Column(term.Build(func(at sqlerr.Span, operands []spec.Expr) (spec.Expr, error) {
		if len(values) == 0 {
			return spec.NewBool(at, false), nil
		}
		return &spec.In{At: at, Expr: operands[0], List: operands[1:]}, nil
	}, operands...))
}

// IsNull is c IS NULL.
func (c Column) IsNull() Column { return c.call("isnull") }

// IsNotNull is c IS NOT NULL.
func (c Column) IsNotNull() Column { return c.call("isnotnull") }

// And is c AND other.
func (c Column) And(other Column) Column { return c.call("and", other) }

// Or is c OR other.
func (c Column) Or(other Column) Column { return c.call("or", other) }

// Plus is c + other.
func (c Column) Plus[V Operand](other V) Column { return c.call("+", other) }

// Minus is c - other.
func (c Column) Minus[V Operand](other V) Column { return c.call("-", other) }

// Multiply is c * other.
func (c Column) Multiply[V Operand](other V) Column { return c.call("*", other) }

// Divide is c / other, which does not round to a whole number.
func (c Column) Divide[V Operand](other V) Column { return c.call("/", other) }

// Mod is c % other.
func (c Column) Mod[V Operand](other V) Column { return c.call("%", other) }

// Like is c LIKE pattern.
func (c Column) Like(pattern string) Column { return c.call("like", pattern) }

// Contains tells whether text occurs in c.
func (c Column) Contains[V Operand](text V) Column { return c.call("contains", text) }

// StartsWith tells whether c begins with text.
func (c Column) StartsWith[V Operand](text V) Column { return c.call("startswith", text) }

// EndsWith tells whether c ends with text.
func (c Column) EndsWith[V Operand](text V) Column { return c.call("endswith", text) }

// Get is c[key]: a struct's field, a map's value, or an array's element, from 0.
func (c Column) Get[V Operand](key V) Column {
	return Column(term.Build(func(at sqlerr.Span, operands []spec.Expr) (spec.Expr, error) {
		return &spec.Extract{At: at, Expr: operands[0], Key: operands[1]}, nil
	}, c.term(), term.Operand(key)))
}

// Cast converts c to a type as SQL writes it, such as "decimal(10,2)".
func (c Column) Cast(to string) Column { return c.cast(to, false) }

// TryCast is Cast, but gives NULL for a value that does not convert.
func (c Column) TryCast(to string) Column { return c.cast(to, true) }

func (c Column) cast(to string, try bool) Column {
	return Column(term.Build(func(at sqlerr.Span, operands []spec.Expr) (spec.Expr, error) {
		t, err := spark.ParseType(to, spark.Options{})
		t, err = callsite.Adopt(to, t, err)
		return &spec.Cast{At: at, Expr: operands[0], Type: t, Try: try}, err
	}, c.term()))
}

// As names the column.
func (c Column) As(name string) Column {
	return Column(term.Build(func(at sqlerr.Span, operands []spec.Expr) (spec.Expr, error) {
		return &spec.As{At: at, Expr: operands[0], Name: name}, nil
	}, c.term()))
}

// When adds a branch to a column that fn.When made.
func (c Column) When[V Operand](condition Column, value V) Column {
	return Column(c.term().When(condition.term(), term.Operand(value)))
}

// Otherwise gives the value for rows to which no When applies. Without it that is NULL.
func (c Column) Otherwise[V Operand](value V) Column {
	return Column(c.term().Otherwise(term.Operand(value)))
}

// Asc sorts upwards, with NULLs first.
func (c Column) Asc() Column { return Column(c.term().Sorted(term.Order{NullsFirst: true})) }

// AscNullsLast sorts upwards, with NULLs last.
func (c Column) AscNullsLast() Column { return Column(c.term().Sorted(term.Order{})) }

// Desc sorts downwards, with NULLs last.
func (c Column) Desc() Column { return Column(c.term().Sorted(term.Order{Descending: true})) }

// DescNullsFirst sorts downwards, with NULLs first.
func (c Column) DescNullsFirst() Column {
	return Column(c.term().Sorted(term.Order{Descending: true, NullsFirst: true}))
}
