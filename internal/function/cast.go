package function

import (
	"math"
	"strconv"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// A cast's Result is set before it is resolved.
func casts() []Scalar {
	resolve := func(s Site) error {
		_, err := castKernel(s.Call)
		return err
	}
	kernel := func(s Site) (Kernel, error) { return castKernel(s.Call) }
	return []Scalar{
		{Name: "cast", Resolve: resolve, Kernel: kernel},
		{Name: "try_cast", Resolve: resolve, Kernel: kernel, Total: true},
	}
}

// IsSafeCast reports whether c is a cast that succeeds for every value.
func IsSafeCast(c *Call) bool {
	return c.Name == "cast" && (KeepsOrder(c) || c.Result.Kind == types.KindString || c.Args[0].Kind == types.KindNull)
}

// KeepsOrder reports whether c is a cast to a wider number, under which no value passes another.
func KeepsOrder(c *Call) bool {
	if c.Name != "cast" || !c.Args[0].IsNumeric() || !c.Result.IsNumeric() || c.Args[0].Kind > c.Result.Kind {
		return false
	}
	from, to := c.Args[0].AsDecimal(), c.Result
	return to.Kind != types.KindDecimal || from.WholeDigits() <= to.WholeDigits() && from.Scale <= to.Scale
}

func isExact(t types.Type) bool { return t.IsIntegral() || t.Kind == types.KindDecimal }

func castKernel(c *Call) (Kernel, error) {
	from, to := c.Args[0], c.Result
	switch {
	case from.Kind == types.KindNull:
		return allNull, nil
	case from.Equal(to) || vector.LayoutOf(from) == vector.Views && vector.LayoutOf(to) == vector.Views:
		return copyFirst, nil
	case to.Kind == types.KindString:
		printer := Printer{Style: CastStyle, Zone: c.zone()}
		return mapText(func(dst []byte, args []*vector.Vector, row int) []byte { return printer.Append(dst, args[0], row) })(Site{})
	case from.IsNested() && from.Kind == to.Kind && len(from.Fields) == len(to.Fields):
		return castNested(c)
	case from.Kind == types.KindString && to.IsInterval(), from.IsInterval() && isExact(to), isExact(from) && to.IsInterval():
		return nil, sqlerr.Unsupported("casting %s to %s", from.SQL(), to.SQL())
	case from.Kind == types.KindString && to.Kind != types.KindNull && !to.IsNested():
		return castText(c), nil
	case isExact(from) && isExact(to):
		return withWidening(c, eachRow(c.castNumber)), nil
	case (from.IsNumeric() || from.Kind == types.KindBoolean) && (to.IsNumeric() || to.Kind == types.KindBoolean),
		from.Kind == types.KindTimestamp && to.IsNumeric():
		return eachRow(c.castNumber), nil
	case from.IsNumeric() && to.Kind == types.KindTimestamp:
		return eachRow(c.castSeconds), nil
	case from.IsDatetime() && to.IsDatetime():
		source, target := c.clock(from), c.clock(to)
		return eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
			days, micros := source.split(args[0].Int(row))
			value, ok := target.join(int64(days), micros)
			return c.setCast(out, args[0], row, value, ok)
		}), nil
	case from.IsInterval() && from.Kind == to.Kind:
		return eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
			value := args[0].Int(row)
			if to.To != types.Second {
				value -= value % datetime.UnitLength(to.To)
			}
			return c.setCast(out, args[0], row, value, true)
		}), nil
	}
	return nil, sqlerr.New("DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION", "Cannot cast %q to %q.", from.SQL(), to.SQL())
}

// withWidening casts whole vectors at once where that only multiplies each value by a power of ten.
func withWidening(c *Call, exact Kernel) Kernel {
	digits := int(c.Result.Scale - c.Args[0].Scale)
	if !KeepsOrder(c) || vector.LayoutOf(c.Result) != vector.Int64s || digits > decimal.NarrowDigits {
		return exact
	}
	factor := int64(decimal.Pow10(digits).Lo)
	var scratch []int64
	return func(out *vector.Vector, args []*vector.Vector) error {
		if args[0].Layout != vector.Int128s {
			var magnitudes int64
			results := out.Values[int64]()
			for i, value := range args[0].Int64s(&scratch) {
				results[i], magnitudes = value*factor, magnitudes|(value^value>>63)
			}
			if factor == 1 || magnitudes < math.MaxInt64/factor {
				return nil
			}
		}
		return exact(out, args)
	}
}

// setCast stores a value in an integer layout. With ANSI off, an integer wraps around.
func (c *Call) setCast(out, source *vector.Vector, row int, value int64, ok bool) error {
	if setInt(out, row, value) && ok || !c.Env.ANSI && c.Result.IsIntegral() {
		return nil
	}
	return c.fail(out, row, func() error {
		return sqlerr.New("CAST_OVERFLOW", "The %s value %s does not fit in %s. try_cast gives NULL for such values.",
			source.Type.SQL(), Printer{Zone: c.zone()}.Append(nil, source, row), out.Type.SQL())
	})
}

// castNumber casts a number, a boolean or a timestamp, which counts seconds, to a number or a boolean.
func (c *Call) castNumber(out *vector.Vector, args []*vector.Vector, row int) error {
	source, to := args[0], c.Result
	if source.Type.IsFloating() {
		return c.castFloat(out, source, row)
	}
	var value decimal.Int128
	scale, rounding := int(source.Type.Scale), decimal.Down
	switch source.Type.Kind {
	case types.KindBoolean:
		value.Lo = uint64(source.Data[row])
	case types.KindTimestamp:
		value, scale, rounding = exactValue(source, row), 6, decimal.Floor
	default:
		value = exactValue(source, row)
	}
	switch to.Kind {
	case types.KindBoolean:
		out.Values[bool]()[row] = !value.IsZero()
	case types.KindFloat:
		f, _ := strconv.ParseFloat(string(decimal.Append(nil, value, scale)), 32) // Through a double it would round twice.
		setFloat(out, row, f)
	case types.KindDouble:
		setFloat(out, row, decimal.Float64(value, scale))
	case types.KindDecimal:
		value, ok := decimal.Shift(value, int(to.Scale)-scale, decimal.HalfUp)
		return c.setDecimal(out, row, value, ok)
	default:
		value, _ = decimal.Shift(value, -scale, rounding)
		n, fits := value.Int64()
		return c.setCast(out, source, row, n, fits)
	}
	return nil
}

func (c *Call) castFloat(out, source *vector.Vector, row int) error {
	switch f, to := source.Float(row), c.Result; {
	case to.Kind == types.KindBoolean:
		out.Values[bool]()[row] = f != 0
	case to.IsFloating():
		setFloat(out, row, f)
	case to.Kind != types.KindDecimal:
		n, fits := saturate(f, max(32, 8*out.Layout.Width()))
		return c.setCast(out, source, row, n, fits)
	case math.IsNaN(f) || math.IsInf(f, 0):
		out.SetNull(row)
	default:
		value, ok := floatToDecimal(f, int(to.Scale))
		return c.setDecimal(out, row, value, ok)
	}
	return nil
}

// floatToDecimal rounds the shortest text of f, as Spark does, rather than its exact value.
func floatToDecimal(f float64, scale int) (decimal.Int128, bool) {
	var buffer [32]byte
	value, err := decimal.Parse(strconv.AppendFloat(buffer[:0], f, 'e', -1, 64), scale)
	return value, err == nil
}

// saturate truncates f to a signed integer of the given size as Java does, and reports whether it fits.
func saturate(f float64, bits int) (int64, bool) {
	largest := int64(math.MaxInt64) >> (64 - bits)
	switch f = math.Trunc(f); {
	case math.IsNaN(f):
		return 0, false
	case f >= float64(largest):
		return largest, f == float64(largest)
	case f < float64(^largest):
		return ^largest, false
	}
	return int64(f), true
}

func (c *Call) castSeconds(out *vector.Vector, args []*vector.Vector, row int) error {
	source := args[0]
	if source.Type.IsFloating() {
		micros, fits := saturate(source.Float(row)*datetime.Second, 64)
		return c.setCast(out, source, row, micros, fits)
	}
	exact, ok := decimal.Shift(exactValue(source, row), 6-int(source.Type.Scale), decimal.Down)
	micros, fits := exact.Int64()
	return c.setCast(out, source, row, micros, ok && fits)
}

// castNested casts the fields of a struct, or the elements of an array or a map.
func castNested(c *Call) (Kernel, error) {
	from, to := types.Schema(c.Args[0].Fields).Types(), types.Schema(c.Result.Fields).Types()
	if c.Result.Kind == types.KindMap {
		from, to = []types.Type{c.Args[0].Element()}, []types.Type{c.Result.Element()}
	}
	kernels := make([]Kernel, len(from))
	for i := range kernels {
		var err error
		if kernels[i], err = castKernel(&Call{Name: c.Name, Args: from[i : i+1], Result: to[i], Env: c.Env}); err != nil {
			return nil, err
		}
	}
	var source vector.Vector
	return func(out *vector.Vector, args []*vector.Vector) error {
		// A copy holds just the elements of these rows, so that no other row's can fail the cast.
		source.Reset(args[0].Type, 0).Append(args[0], nil)
		copy(out.Data, source.Data)
		for i, child := range source.Children {
			if source.Layout == vector.Structs {
				child.AddNulls(source.Valid)
			}
			out.Children[i].Reset(to[i], child.Len).AddNulls(child.Valid)
			if err := kernels[i](out.Children[i], source.Children[i:i+1]); err != nil {
				return err
			}
		}
		return nil
	}, nil
}
