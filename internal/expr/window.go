package expr

import (
	"slices"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/window"
)

// Over applies a window function. It is an Expr so that the analyzer can hold it within one, but only a window operator evaluates it.
type Over struct {
	Function    *window.Call
	Inputs      []Expr
	PartitionBy []Expr
	OrderBy     []SortKey
}

func (o *Over) Type() types.Type { return o.Function.Result }

func (o *Over) Children() []Expr {
	children := slices.Concat(o.Inputs, o.PartitionBy)
	for _, key := range o.OrderBy {
		children = append(children, key.Expr)
	}
	return children
}

func (o *Over) WithChildren(children []Expr) Expr {
	inputs, keys := len(o.Inputs), len(o.Inputs)+len(o.PartitionBy)
	changed := &Over{Function: o.Function, Inputs: children[:inputs:inputs], PartitionBy: children[inputs:keys:keys], OrderBy: slices.Clone(o.OrderBy)}
	for i, key := range children[keys:] {
		changed.OrderBy[i].Expr = key
	}
	return changed
}

// SameWindow reports whether two calls partition and order their rows alike.
func (o *Over) SameWindow(other *Over) bool {
	return slices.EqualFunc(o.PartitionBy, other.PartitionBy, Equal) && slices.EqualFunc(o.OrderBy, other.OrderBy, func(a, b SortKey) bool {
		return a.Descending == b.Descending && a.NullsFirst == b.NullsFirst && Equal(a.Expr, b.Expr)
	})
}

// HasWindow reports whether e applies a window function.
func HasWindow(e Expr) bool {
	return Any(e, func(e Expr) bool {
		_, ok := e.(*Over)
		return ok
	})
}
