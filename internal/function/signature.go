package function

import (
	"fmt"
	"math"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
)

const unlimited = math.MaxInt

func (c *Call) arity(fewest, most int) error {
	if fewest <= len(c.Args) && len(c.Args) <= most {
		return nil
	}
	wanted := fmt.Sprint(fewest)
	if most == unlimited {
		wanted = "at least " + wanted
	} else if most > fewest {
		wanted += fmt.Sprint(" to ", most)
	}
	return sqlerr.New("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "`%s` takes %s arguments, but has %d.", c.Name, wanted, len(c.Args))
}

func (c *Call) mismatch(kind, format string, args ...any) error {
	return sqlerr.New("DATATYPE_MISMATCH."+kind, "Cannot resolve `%s`: %s.", c.Name, fmt.Sprintf(format, args...))
}

func (c *Call) errArgument(i int, wanted string) error {
	return c.mismatch("UNEXPECTED_INPUT_TYPE", "argument %d must be %s, but is %q", i+1, wanted, c.Args[i].SQL())
}

func (c *Call) errOperands() error {
	kind := "BINARY_OP_DIFF_TYPES"
	if c.Args[0].Equal(c.Args[1]) {
		kind = "BINARY_OP_WRONG_TYPE"
	}
	return c.mismatch(kind, "it does not apply to %q and %q", c.Args[0].SQL(), c.Args[1].SQL())
}

// castsImplicitly reports whether a function that wants one type takes the other.
func castsImplicitly(from, to types.Type) bool {
	return from.Kind == to.Kind && from.Opaque == to.Opaque || from.Kind == types.KindNull ||
		from.IsNumeric() && to.IsNumeric() || from.IsDatetime() && to.IsDatetime() ||
		from.Kind == types.KindString && !to.IsNested() && !to.IsInterval() ||
		to.Kind == types.KindString && (!from.IsNested() || from.Opaque != types.Plain)
}

// expect has argument i cast to t.
func (c *Call) expect(i int, t types.Type) error {
	if !castsImplicitly(c.Args[i], t) {
		return c.errArgument(i, fmt.Sprintf("%q", t.SQL()))
	}
	c.Args[i] = t
	return nil
}

// expectNumber takes any number as it is, and a string or a bare NULL as a DOUBLE.
func (c *Call) expectNumber(i int) error {
	if c.Args[i].IsNumeric() {
		return nil
	}
	if c.expect(i, types.Double) != nil {
		return c.errArgument(i, "a number")
	}
	return nil
}

// number is expectNumber as a rule.
func number(i int) resolver { return func(s Site) error { return s.expectNumber(i) } }

// integer is the rule that argument i is integral. A string or a bare NULL is cast to the given type.
func integer(i int, otherwise types.Type) resolver {
	return func(s Site) error {
		switch t := s.Args[i]; {
		case t.IsIntegral():
			return nil
		case t.Kind == types.KindNull || t.Kind == types.KindString && s.Env.ANSI:
			return s.expect(i, otherwise)
		}
		return s.errArgument(i, "an integer")
	}
}

// takes resolves a function with fixed types.
func takes(result types.Type, params ...types.Type) func(Site) error {
	return takesAtLeast(len(params), result, params...)
}

// takesAtLeast is takes for a function whose last parameters are optional.
func takesAtLeast(required int, result types.Type, params ...types.Type) func(Site) error {
	return func(s Site) error {
		s.Result = result
		err := s.arity(required, len(params))
		for i := 0; err == nil && i < len(s.Args); i++ {
			err = s.expect(i, params[i])
		}
		return err
	}
}

// unify has the arguments at the given positions cast to their widest type, and returns it.
func (c *Call) unify(positions []int) (types.Type, error) {
	widest := types.Null
	for _, i := range positions {
		wider, ok := types.Wider(widest, c.Args[i], c.Env.ANSI)
		if !ok {
			return wider, c.mismatch("DATA_DIFF_TYPES", "%q and %q have no common type", widest.SQL(), c.Args[i].SQL())
		}
		widest = wider
	}
	for _, i := range positions {
		c.Args[i] = widest
	}
	return widest, nil
}

// every lists the positions of the arguments from first on, step apart.
func (c *Call) every(first, step int) (positions []int) {
	for i := first; i < len(c.Args); i += step {
		positions = append(positions, i)
	}
	return positions
}

// constantText returns the value of a string argument that must not vary.
func (s Site) constantText(i int) (string, error) {
	value := s.Constant(i)
	if value == nil || value.Type.Kind != types.KindString || value.IsNull(0) {
		return "", s.mismatch("NON_FOLDABLE_INPUT", "argument %d must be a constant string", i+1)
	}
	return string(value.Bytes(0)), nil
}

func (c *Call) orderable(t types.Type) error {
	if t.Contains(types.KindMap) || t.Opaque == types.OpaqueVariant || isCalendar(t) && !isEquality(c.Name) {
		return c.mismatch("INVALID_ORDERING_TYPE", "values of %q cannot be compared", t.SQL())
	}
	return nil
}

// zone returns the session's time zone, which was checked when it was set.
func (c *Call) zone() datetime.Zone {
	zone, _ := datetime.LoadZone(c.Env.TimeZone)
	return zone
}

// anyDecimal is the rule that casts argument i to a decimal type that suits it.
func anyDecimal(i int) resolver {
	return func(s Site) error {
		switch t := s.Args[i]; t.Kind {
		case types.KindFloat:
			return s.expect(i, types.Decimal(14, 7))
		case types.KindDouble:
			return s.expect(i, types.Decimal(30, 15))
		default:
			if isExact(t) {
				return s.expect(i, t.AsDecimal())
			}
		}
		return s.expect(i, types.Decimal(38, 18))
	}
}

func errConstantArgument(function, parameter string) error {
	return sqlerr.New("NON_FOLDABLE_ARGUMENT", "The argument `%s` of `%s` must be a constant of its type.", parameter, function)
}
