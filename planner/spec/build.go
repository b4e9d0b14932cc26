package spec

import (
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
)

// NewCall returns a call of a function or operator.
func NewCall(at sqlerr.Span, name string, args ...Expr) *Call {
	return &Call{At: at, Name: name, Args: args}
}

// NewString returns a string literal.
func NewString(at sqlerr.Span, text string) *Literal {
	return &Literal{At: at, Type: types.String, Text: text}
}

// NewBool returns TRUE or FALSE.
func NewBool(at sqlerr.Span, value bool) *Literal {
	if value {
		return &Literal{At: at, Type: types.Boolean, Int: 1}
	}
	return &Literal{At: at, Type: types.Boolean}
}

// Balanced joins one or more terms with "and" or "or" in a balanced tree, so
// that a long chain stays shallow. Spark does so too, which shows in column names.
func Balanced(operator string, terms []Expr) Expr {
	if len(terms) == 1 {
		return terms[0]
	}
	half := (len(terms) + 1) / 2
	left, right := Balanced(operator, terms[:half]), Balanced(operator, terms[half:])
	return NewCall(sqlerr.Span{Start: left.Span().Start, End: right.Span().End}, operator, left, right)
}

// OrdinalOr turns an INT literal into an Ordinal, as GROUP BY and ORDER BY do,
// and returns any other expression as it is.
func OrdinalOr(e Expr) Expr {
	if literal, ok := e.(*Literal); ok && literal.Type.Kind == types.KindInt {
		return &Ordinal{At: literal.At, Position: int(literal.Int)}
	}
	return e
}

// Limits on one GROUP BY with grouping sets.
const (
	MaxGroupingKeys = 64 // a key is a bit of grouping_id
	MaxGroupingSets = 1 << maxCubeTerms
	maxCubeTerms    = 12
)

// CheckGroupingSize refuses grouping sets past the limits.
func CheckGroupingSize(keys, sets int) error {
	if keys > MaxGroupingKeys || sets > MaxGroupingSets {
		return sqlerr.New("GROUPING_SIZE_LIMIT_EXCEEDED",
			"A GROUP BY can have at most %d grouping sets over at most %d keys.", MaxGroupingSets, MaxGroupingKeys)
	}
	return nil
}

// Rollup groups by each prefix of terms. A term is one key or several.
func Rollup(at sqlerr.Span, terms [][]Expr) (*GroupingSets, error) {
	return subsets(at, terms, len(terms)+1, func(set, term int) bool { return term < len(terms)-set })
}

// Cube groups by each subset of terms. A term is one key or several.
func Cube(at sqlerr.Span, terms [][]Expr) (*GroupingSets, error) {
	sets := 1 << min(len(terms), maxCubeTerms+1)
	return subsets(at, terms, sets, func(set, term int) bool { return set>>(len(terms)-1-term)&1 == 0 })
}

func subsets(at sqlerr.Span, terms [][]Expr, count int, holds func(set, term int) bool) (*GroupingSets, error) {
	g := &GroupingSets{At: at}
	var termOf []int
	for i, term := range terms {
		for _, key := range term {
			g.Keys, termOf = append(g.Keys, key), append(termOf, i)
		}
	}
	if err := CheckGroupingSize(len(g.Keys), count); err != nil {
		return nil, sqlerr.Place(err, at)
	}
	g.Sets = make([][]int, count)
	for set := range g.Sets {
		for key, term := range termOf {
			if holds(set, term) {
				g.Sets[set] = append(g.Sets[set], key)
			}
		}
	}
	return g, nil
}
