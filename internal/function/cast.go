package function

import (
	"encoding/binary"
	"strconv"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// CastFunctions are the casts that can be written as calls, such as int(x).
var CastFunctions = map[string]types.Type{
	"boolean": types.Boolean, "tinyint": types.Byte, "smallint": types.Short, "int": types.Int, "bigint": types.Long,
	"float": types.Float, "double": types.Double, "decimal": types.Decimal(10, 0), "string": types.String,
	"binary": types.Binary, "date": types.Date, "timestamp": types.Timestamp,
}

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
	case from.Opaque == types.OpaqueVariant:
		return castFromVariant(c)
	case to.Opaque == types.OpaqueVariant:
		return castToVariant(c, false)
	case from.Equal(to) || vector.LayoutOf(from) == vector.Views && vector.LayoutOf(to) == vector.Views:
		return copyFirst, nil
	case to.Kind == types.KindString && from.IsIntegral():
		return givingText(func(c *cell, dst []byte) []byte { return strconv.AppendInt(dst, c.int(0), 10) })(Site{Call: c})
	case to.Kind == types.KindString:
		printer := Printer{Style: CastStyle, Zone: c.zone(), scientific: !c.Env.ANSI}
		return givingText(func(c *cell, dst []byte) []byte { return printer.Append(dst, c.args[0], c.row) })(Site{Call: c})
	case from.IsNested() && from.Kind == to.Kind && len(from.Fields) == len(to.Fields) && from.Opaque == to.Opaque:
		return castNested(c)
	case from.Kind == types.KindString && (to.IsInterval() || isCalendar(to)):
		return eachRow(c.castTextToInterval), nil
	case (from.IsInterval() || from.Opaque == types.OpaqueTime) && isExact(to):
		return eachRow(c.castIntervalToNumber), nil
	case isExact(from) && to.IsInterval():
		return eachRow(c.castNumberToInterval), nil
	case from.Kind == types.KindString && to.Kind != types.KindNull && (!to.IsNested() || to.Opaque == types.OpaqueTime):
		return castText(c), nil
	case (from.IsIntegral() || from.Kind == types.KindBoolean) && to.IsIntegral():
		return withIntegerCopy(eachRow(c.castNumber)), nil
	case isExact(from) && isExact(to):
		return withWidening(c, withRescaling(c.Args[0], to, narrowing(to), eachRow(c.castNumber))), nil
	case from.Kind == types.KindDouble && isExact(to):
		return withTruncation(c, eachRow(c.castNumber)), nil
	case from.Kind == types.KindFloat && to.Kind == types.KindDouble:
		return mapValues(func(f float32) float64 { return float64(f) }), nil
	case from.Kind == types.KindDouble && to.Kind == types.KindFloat:
		return mapValues(func(f float64) float32 { return float32(f) }), nil
	case isExact(from) && to.Kind == types.KindDouble:
		return exactToDouble(int(from.Scale)), nil
	case (from.IsNumeric() || from.Kind == types.KindBoolean) && (to.IsNumeric() || to.Kind == types.KindBoolean),
		from.Kind == types.KindTimestamp && (to.IsNumeric() || to.Kind == types.KindBoolean && !c.Env.ANSI):
		return eachRow(c.castNumber), nil
	case from.IsNumeric() && to.Kind == types.KindTimestamp:
		return eachRow(c.castSeconds), nil
	case from.IsDatetime() && to.Kind == types.KindDate:
		clock := wallClock{zone: c.clock(from).zone}
		return func(out *vector.Vector, args []*vector.Vector) error {
			clock.dates(out.Values[int32](), args[0].Values[int64]())
			return nil
		}, nil
	case from.IsDatetime() && to.IsDatetime() && from.Kind != types.KindDate:
		source, target := c.clock(from).zone, c.clock(to).zone
		if source == target {
			return copyFirst, nil
		}
		return mapValues(func(value int64) int64 { return target.Instant(source.Wall(value)) }), nil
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
	case c.Env.ANSI: // The casts below are for old programs.
	case from.Kind == types.KindDate && (to.IsNumeric() || to.Kind == types.KindBoolean):
		return allNull, nil
	case from.Kind == types.KindBoolean && to.Kind == types.KindTimestamp:
		return giving(func(c *cell) int64 { return int64(vector.Bit(c.bool(0))) })(Site{Call: c})
	case from.IsIntegral() && to.Kind == types.KindBinary:
		return givingText(func(c *cell, dst []byte) []byte {
			return binary.BigEndian.AppendUint64(dst, uint64(c.int(0)))[8-c.args[0].Layout.Width():]
		})(Site{Call: c})
	}
	return nil, errCast(from, to)
}

func errCast(from, to types.Type) error {
	return sqlerr.New("DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION", "Cannot cast %q to %q.", from.SQL(), to.SQL())
}

// converter casts the vectors that a kernel makes or needs in a second type.
type converter struct {
	kernel Kernel
	to     types.Type
	in     [1]*vector.Vector
	out    vector.Vector
}

func (c *Call) converter(from, to types.Type) (*converter, error) {
	kernel, err := castKernel(&Call{Name: "cast", Args: []types.Type{from}, Result: to, Env: c.Env, try: c.try})
	return &converter{kernel: kernel, to: to}, err
}

func (c *converter) convert(v *vector.Vector) (*vector.Vector, error) {
	c.in[0] = v
	c.out.Reset(c.to, v.Len).AddNulls(v.Valid)
	c.out.Blank()
	return &c.out, c.kernel(&c.out, c.in[:])
}

// thenCast casts what a kernel makes in one type to the call's result.
func (c *Call) thenCast(kernel Kernel, made types.Type) (Kernel, error) {
	cast, err := castKernel(&Call{Name: "cast", Args: []types.Type{made}, Result: c.Result, Env: c.Env})
	between := []*vector.Vector{{}}
	return func(out *vector.Vector, args []*vector.Vector) error {
		if err := kernel(between[0].Reset(made, out.Len), args); err != nil {
			return err
		}
		out.Blank()
		out.AddNulls(between[0].Valid)
		return cast(out, between)
	}, err
}

// converted casts one vector.
func (c *Call) converted(v *vector.Vector, to types.Type) (*vector.Vector, error) {
	once, err := c.converter(v.Type, to)
	if err != nil {
		return nil, err
	}
	return once.convert(v)
}

// castNested casts the fields of a struct, or the elements of an array or a map.
func castNested(c *Call) (Kernel, error) {
	from, to := types.Schema(c.Args[0].Fields).Types(), types.Schema(c.Result.Fields).Types()
	if c.Result.Kind == types.KindMap {
		from, to = []types.Type{c.Args[0].Element()}, []types.Type{c.Result.Element()}
	}
	if c.Result.Kind == types.KindMap && (!c.Env.ANSI || c.Name == "try_cast") && types.CastMayGiveNull(from[0].Fields[0].Type, to[0].Fields[0].Type) {
		return nil, sqlerr.New("DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION", "Cannot cast %q to %q: a key might become NULL.", c.Args[0].SQL(), c.Result.SQL())
	}
	kernels := make([]Kernel, len(from))
	for i := range kernels {
		var err error
		if kernels[i], err = castKernel(&Call{Name: c.Name, Args: from[i : i+1], Result: to[i], Env: c.Env, try: c.try}); err != nil {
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
			out.Children[i].Blank()
			if err := kernels[i](out.Children[i], source.Children[i:i+1]); err != nil {
				return err
			}
		}
		return nil
	}, nil
}
