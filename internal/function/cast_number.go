package function

import (
	"math"
	"strconv"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/javatext"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// exactToDouble casts integers or decimals.
func exactToDouble(scale int) Kernel {
	divisor := math.Pow10(scale)
	var scratch []int64
	return func(out *vector.Vector, args []*vector.Vector) error {
		results := out.Values[float64]()
		if args[0].Layout == vector.Int128s {
			for i, value := range args[0].Values[decimal.Int128]() {
				results[i] = decimal.Float64(value, scale)
			}
			return nil
		}
		// One division of two exact doubles rounds correctly.
		limit := int64(vector.Bit(scale <= 22)) << 53
		for i, value := range args[0].Int64s(&scratch) {
			if results[i] = float64(value) / divisor; value^value>>63 >= limit && scale > 0 {
				results[i] = decimal.Float64(decimal.FromInt64(value), scale)
			}
		}
		return nil
	}
}

// withIntegerCopy casts whole vectors of integers if every value fits.
func withIntegerCopy(exact Kernel) Kernel {
	var scratch []int64
	return func(out *vector.Vector, args []*vector.Vector) error {
		if storeIntegers(out, args[0].Int64s(&scratch)) {
			return nil
		}
		return exact(out, args)
	}
}

// storeIntegers fills a vector with an integer layout, wrapping around, and reports whether all values fit.
func storeIntegers(out *vector.Vector, values []int64) bool {
	switch out.Layout {
	case vector.Int8s:
		return narrow(out.Values[int8](), values)
	case vector.Int16s:
		return narrow(out.Values[int16](), values)
	case vector.Int32s:
		return narrow(out.Values[int32](), values)
	}
	copy(out.Values[int64](), values)
	return true
}

func narrow[T vector.Integer](results []T, values []int64) bool {
	var lost int64
	for i, value := range values[:len(results)] {
		results[i] = T(value)
		lost |= value ^ int64(T(value))
	}
	return lost == 0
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

// narrowing returns how a cast to an exact type drops digits.
func narrowing(to types.Type) decimal.Rounding {
	if to.IsIntegral() {
		return decimal.Down
	}
	return decimal.HalfUp
}

// withRescaling rounds whole vectors of narrow decimals to an exact type with no more digits after the point, if every value fits.
func withRescaling(from, to types.Type, rounding decimal.Rounding, exact Kernel) Kernel {
	dropped := int(from.Scale - to.Scale)
	if from.Kind != types.KindDecimal || dropped < 0 || dropped > decimal.NarrowDigits {
		return exact
	}
	var results []int64
	return func(out *vector.Vector, args []*vector.Vector) error {
		if args[0].Layout == vector.Int64s {
			results = memory.Resize(results, out.Len)
			if decimal.DropDigits(results, args[0].Values[int64](), dropped, rounding); storeExact(out, results) {
				return nil
			}
		}
		return exact(out, args)
	}
}

// storeExact is storeIntegers for decimals too.
func storeExact(out *vector.Vector, values []int64) bool {
	if precision := int(out.Type.Precision); 0 < precision && precision <= decimal.NarrowDigits {
		limit := decimal.Pow10(precision).Lo - 1
		for _, value := range values {
			if uint64(value)+limit > 2*limit {
				return false
			}
		}
	}
	return storeIntegers(out, values)
}

// withTruncation casts whole vectors of doubles to an exact type, if every value fits.
func withTruncation(c *Call, exact Kernel) Kernel {
	var results []int64
	scale, rounds := int(c.Result.Scale), c.Result.Kind == types.KindDecimal
	return func(out *vector.Vector, args []*vector.Vector) error {
		results = memory.Resize(results, out.Len)
		for i, f := range args[0].Values[float64]() {
			fits := math.Abs(f) < 1<<63
			if results[i] = int64(f); rounds && fits {
				value, ok := floatToDecimal(f, scale)
				results[i], fits = value.Int64()
				fits = fits && ok
			}
			if !fits {
				return exact(out, args)
			}
		}
		if storeExact(out, results) {
			return nil
		}
		return exact(out, args)
	}
}

// setCast stores a value in an integer layout. With ANSI off, an integer wraps around.
func (c *Call) setCast(out, source *vector.Vector, row int, value int64, ok bool) error {
	if setInt(out, row, value) && ok || !c.Env.ANSI && c.Result.IsIntegral() && source.Type.IsNumeric() {
		return nil
	}
	return c.fail(out, row, c.errCastOverflow(source, row))
}

func (c *Call) errCastOverflow(source *vector.Vector, row int) func() error {
	return func() error {
		return sqlerr.New("CAST_OVERFLOW", "The %s value %s does not fit in %s. try_cast gives NULL for such values.",
			source.Type.SQL(), Printer{Zone: c.zone()}.Append(nil, source, row), c.Result.SQL())
	}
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
		if n, fits := value.Int64(); fits && scale == 0 {
			out.Values[float32]()[row] = float32(n)
			break
		}
		var buffer [48]byte
		f, _ := strconv.ParseFloat(string(decimal.Append(buffer[:0], value, scale)), 32) // Through a double it would round twice.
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
	if n, ok := roundClearly(f, scale); ok {
		return decimal.FromInt64(n), true
	}
	if n, ok := withOneMoreDigit(f, scale); ok {
		return decimal.Shift(n, -1, decimal.HalfUp)
	}
	var buffer [32]byte
	value, err := decimal.Parse(javatext.AppendScientific(buffer[:0], f, 64), scale)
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
		f := source.Float(row)
		if math.IsNaN(f) || math.IsInf(f, 0) {
			return c.fail(out, row, func() error { return sqlerr.New("CAST_INVALID_INPUT", "%v is not a valid TIMESTAMP.", f) })
		}
		micros, fits := saturate(f*datetime.Second, 64)
		return c.setCast(out, source, row, micros, fits || !c.Env.ANSI)
	}
	exact, ok := decimal.Shift(exactValue(source, row), 6-int(source.Type.Scale), decimal.Down)
	micros, fits := exact.Int64()
	if !fits && source.Type.IsIntegral() { // Spark takes the nearest timestamp.
		micros, fits = math.MaxInt64^exact.Hi>>63, true
	}
	return c.setCast(out, source, row, micros, ok && fits)
}
