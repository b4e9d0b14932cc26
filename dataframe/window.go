package dataframe

import (
	"cmp"
	"math"

	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// Window says which rows a window function sees. The zero Window is all of them. It never changes.
type Window struct {
	spec spec.Window
	err  error
}

// The ends of a frame that are no offsets.
const (
	UnboundedPreceding = math.MinInt64
	CurrentRow         = 0
	UnboundedFollowing = math.MaxInt64
)

// PartitionBy starts a Window of the rows with equal keys.
func PartitionBy(keys ...Refs) Window {
	exprs, err := term.Exprs(term.List(keys))
	return Window{spec: spec.Window{PartitionBy: exprs}, err: err}
}

// OrderBy orders the rows of a window. Without a frame, a function then sees those up to the current one and its ties.
func (w Window) OrderBy(keys ...Refs) Window {
	sorted, err := term.SortKeys(term.List(keys))
	w.spec.OrderBy, w.err = sorted, cmp.Or(w.err, err)
	return w
}

// RowsBetween sets a frame by offsets from the current row, negative for the rows before it.
func (w Window) RowsBetween(start, end int64) Window { return w.between(false, start, end) }

// RangeBetween sets a frame by offsets from the current row's sort key.
func (w Window) RangeBetween(start, end int64) Window { return w.between(true, start, end) }

func (w Window) between(byValue bool, offsets ...int64) Window {
	w.spec.Frame = &spec.Frame{Range: byValue}
	for i, offset := range offsets {
		bound := &w.spec.Frame.Bounds[i]
		switch {
		case offset == UnboundedPreceding:
			bound.Kind = spec.UnboundedPreceding
		case offset == UnboundedFollowing:
			bound.Kind = spec.UnboundedFollowing
		case offset == CurrentRow:
			bound.Kind = spec.CurrentRow
		case offset < 0:
			bound.Kind = spec.Preceding
			bound.Offset, _ = term.Operand(int(-offset)).Expr()
		default:
			bound.Kind = spec.Following
			bound.Offset, _ = term.Operand(int(offset)).Expr()
		}
	}
	return w
}

// Over applies a window function or an aggregate function to a window.
func (c Column) Over(w Window) Column {
	return c.withCall("Over", func(call *spec.Call) (spec.Expr, error) {
		return &spec.Over{At: call.At, Call: call, Window: &w.spec}, w.err
	})
}

// Distinct makes an aggregate function pass over repeated values.
func (c Column) Distinct() Column {
	return c.withCall("Distinct", func(call *spec.Call) (spec.Expr, error) {
		call.Distinct = true
		return call, nil
	})
}

// IgnoreNulls makes first, last, lag, lead or nth_value pass over NULLs.
func (c Column) IgnoreNulls() Column {
	return c.withCall("IgnoreNulls", func(call *spec.Call) (spec.Expr, error) {
		call.IgnoreNulls = true
		return call, nil
	})
}

// Where makes an aggregate function see only the rows for which a condition is true.
func (c Column) Where(condition Column) Column {
	return c.withCall("Where", func(call *spec.Call) (_ spec.Expr, err error) {
		call.Filter, err = condition.term().Expr()
		return call, err
	})
}

// WithinGroup orders the values of listagg, mode, percentile_cont or percentile_disc.
func (c Column) WithinGroup(keys ...Refs) Column {
	return c.withCall("WithinGroup", func(call *spec.Call) (_ spec.Expr, err error) {
		call.Within, err = term.SortKeys(term.List(keys))
		return call, err
	})
}

// withCall gives change a copy of the call that c is.
func (c Column) withCall(method string, change func(*spec.Call) (spec.Expr, error)) Column {
	return Column(term.Build(func(_ sqlerr.Span, operands []spec.Expr) (spec.Expr, error) {
		call, ok := operands[0].(*spec.Call)
		if !ok {
			return nil, term.Misuse("%s can only follow the call of a function.", method)
		}
		return change(new(*call))
	}, c.term()))
}
