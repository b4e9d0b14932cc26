package function

import (
	"crypto/subtle"
	"math/bits"

	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// BitmapBits is how many positions one bucket of the bitmap functions has.
const BitmapBits = 1 << 15

func bitwise() []Scalar {
	operator := func(name, doc, result string, apply func(dst, a, b []byte)) Scalar {
		return safe(name, doc, Example{"6 " + name + " 3", result}, checked(2, 2, resolveBitwise), always(func(out *vector.Vector, args []*vector.Vector) error {
			apply(out.Data, args[0].Data, args[1].Data)
			return nil
		}))
	}
	shift := func(name, symbol, doc, result string) Scalar {
		return safe(name, doc, Example{name + "(-8, 1)", result}, checked(2, 2, argument(1, types.Int), resolveShift), func(s Site) (Kernel, error) {
			if s.Result.Kind == types.KindInt {
				return shiftKernel[int32, uint32](symbol, 31), nil
			}
			return shiftKernel[int64, uint64](symbol, 63), nil
		}, symbol)
	}
	return []Scalar{
		operator("&", "The bits that both integers have.", "2", func(dst, a, b []byte) { simd.Connect(dst, a, b, false) }),
		operator("|", "The bits that either integer has.", "7", func(dst, a, b []byte) { simd.Connect(dst, a, b, true) }),
		operator("^", "The bits that just one of two integers has.", "5", func(dst, a, b []byte) { subtle.XORBytes(dst, a, b) }),
		safe("~", "Flips every bit of an integer.", Example{"~5", "-6"}, checked(1, 1, integer(0, types.Int), givesFirst), always(func(out *vector.Vector, args []*vector.Vector) error {
			for i, b := range args[0].Data {
				out.Data[i] = ^b
			}
			return nil
		})),
		shift("shiftleft", "<<", "Moves an integer's bits left.", "-16"),
		shift("shiftright", ">>", "Moves an integer's bits right, keeping its sign.", "-4"),
		shift("shiftrightunsigned", ">>>", "Moves an integer's bits right, filling with zeros.", "2147483644"),
		safe("bit_count", "Counts the bits that are set in an integer, taken as a BIGINT, or a boolean.", Example{"bit_count(11)", "3"}, checked(1, 1, func(s Site) error {
			if t := s.Args[0]; !t.IsIntegral() && t.Kind > types.KindBoolean {
				return s.errArgument(0, "an integer or a boolean")
			}
			s.Args[0], s.Result = types.Long, types.Int
			return nil
		}), always(mapValues(func(n int64) int32 { return int32(bits.OnesCount64(uint64(n))) }))),
		fallible("bit_get", "An integer's bit at a position, from 0 for the lowest.", Example{"bit_get(6, 1)", "1"},
			checked(2, 2, integer(0, types.Int), argument(1, types.Int), gives(types.Byte)), giving(func(c *cell) int8 {
				if size := 8 * c.args[0].Layout.Width(); uint64(c.int(1)) >= uint64(size) {
					c.reject("INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE", "A value of %d bits has no bit %d.", size, c.int(1))
				}
				return int8(c.int(0) >> (c.int(1) & 63) & 1)
			}), "getbit"),
		safe("bitmap_bucket_number", "Which bitmap holds an integer's bit.", Example{"bitmap_bucket_number(40000)", "2"}, takes(types.Long, types.Long),
			always(mapValues(func(n int64) int64 {
				positive := int64(vector.Bit(n > 0))
				return (n-positive)/BitmapBits + positive
			}))),
		safe("bitmap_bit_position", "Where an integer's bit lies in its bitmap.", Example{"bitmap_bit_position(40000)", "7231"}, takes(types.Long, types.Long),
			always(mapValues(func(n int64) int64 {
				if n > 0 {
					return (n - 1) % BitmapBits
				}
				return -n % BitmapBits
			}))),
		safe("bitmap_count", "Counts the bits that are set in a bitmap.", Example{"bitmap_count(X'0F01')", "5"}, checked(1, 1, exactly(0, types.Binary), gives(types.Long)),
			giving(func(c *cell) (count int64) {
				for _, b := range c.text(0) {
					count += int64(bits.OnesCount8(b))
				}
				return count
			})),
	}
}

func resolveBitwise(s Site) error {
	common, ok := types.Wider(s.Args[0], s.Args[1], s.Env.ANSI)
	if common.Kind == types.KindNull && ok {
		common = types.Int
	}
	if !ok || !common.IsIntegral() {
		return s.errOperands()
	}
	s.Args[0], s.Args[1], s.Result = common, common, common
	return nil
}

func resolveShift(s Site) error {
	if s.Result = types.Int; s.Args[0].Kind == types.KindLong {
		s.Result = types.Long
	}
	return s.expect(0, s.Result)
}

func shiftKernel[T int32 | int64, U uint32 | uint64](symbol string, mask int32) Kernel {
	left, signed := symbol == "<<", symbol == ">>"
	return func(out *vector.Vector, args []*vector.Vector) error {
		results, counts := out.Values[T](), args[1].Values[int32]()
		for i, value := range args[0].Values[T]() {
			switch count := counts[i] & mask; {
			case left:
				results[i] = value << count
			case signed:
				results[i] = value >> count
			default:
				results[i] = T(U(value) >> count)
			}
		}
		return nil
	}
}
