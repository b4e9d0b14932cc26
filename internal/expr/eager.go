package expr

import (
	"math/bits"
	"slices"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

var cheapFunctions = []string{"=", "!=", "<", "<=", ">", ">=", "isnull", "isnotnull", "not", "and", "or"}

// isCostly reports whether an expression does more than compare numbers, which is faster than choosing the rows for it.
func isCostly(e Expr) bool {
	const mostNodes = 32
	nodes := 0
	return Any(e, func(e Expr) bool {
		if nodes++; nodes > mostNodes || vector.LayoutOf(e.Type()) >= vector.Views {
			return true
		}
		switch e := e.(type) {
		case *Column, *Literal:
			return false
		case *Call:
			return !slices.Contains(cheapFunctions, e.Function.Name) && !function.IsSafeCast(e.Function)
		}
		return true
	})
}

// eagerConnective is a connective that computes each term for all rows.
type eagerConnective struct {
	terms     []evaluator
	decisive  bool
	unknown   vector.Bitmap // where some term is NULL
	flags     []bool
	flat, out vector.Vector
}

func (c *eagerConnective) eval(in selection) (*vector.Vector, error) {
	results := c.out.Reset(types.Boolean, in.count()).Values[bool]()
	c.unknown = memory.Extend(c.unknown[:0], vector.Words(len(results)))
	for i, term := range c.terms {
		value, err := term.eval(in)
		if err != nil {
			return nil, err
		}
		value = value.Flat(&c.flat)
		flags := value.Values[bool]()
		if value.Valid != nil {
			flags = c.withoutNulls(flags, value.Valid)
		}
		if i == 0 {
			copy(results, flags)
		} else {
			simd.Connect(results, results, flags, c.decisive)
		}
	}
	for i, word := range c.unknown {
		for ; word != 0; word &= word - 1 {
			if row := 64*i + bits.TrailingZeros64(word); results[row] != c.decisive {
				c.out.Validity().Clear(row)
			}
		}
	}
	return &c.out, nil
}

// withoutNulls notes the NULLs among some flags, and returns a copy in which they decide nothing.
func (c *eagerConnective) withoutNulls(flags []bool, valid vector.Bitmap) []bool {
	c.flags = append(c.flags[:0], flags...)
	for i := range c.unknown {
		nulls := valid.Unset(i, len(flags))
		for c.unknown[i] |= nulls; nulls != 0; nulls &= nulls - 1 {
			c.flags[64*i+bits.TrailingZeros64(nulls)] = !c.decisive
		}
	}
	return c.flags
}
