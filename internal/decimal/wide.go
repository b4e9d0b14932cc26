package decimal

import (
	"cmp"
	"math"
	"math/bits"
)

// wide is a magnitude of 256 bits, lowest word first: room for the product of any two values.
type wide [4]uint64

// product multiplies two magnitudes.
func product(a, b Int128) (w wide) {
	for i, x := range [...]uint64{a.Lo, uint64(a.Hi)} {
		var carry uint64
		for j, y := range [...]uint64{b.Lo, uint64(b.Hi)} {
			hi, lo := bits.Mul64(x, y)
			lo, first := bits.Add64(lo, carry, 0)
			sum, second := bits.Add64(w[i+j], lo, 0)
			w[i+j], carry = sum, hi+first+second
		}
		w[i+2] = carry
	}
	return w
}

// divide returns the rounded quotient by a magnitude other than 0, and false if that takes more than 127 bits.
func (w wide) divide(by Int128, negative bool, r Rounding) (Int128, bool) {
	var rest Int128
	for i := len(w) - 1; i >= 0; i-- {
		switch {
		case rest.IsZero() && w[i] == 0:
		case by.Hi == 0:
			w[i], rest.Lo = bits.Div64(rest.Lo, w[i], by.Lo)
		default:
			w[i], rest = divideWord(rest, w[i], by)
		}
	}
	quotient := Int128{Lo: w[0], Hi: int64(w[1])}
	fits := w[3]|w[2]|w[1]>>63 == 0
	if !rest.IsZero() && r.awayFromZero(negative, w[0]&1 != 0, rest.Cmp(by.Add(rest.Neg()))) {
		quotient = quotient.Add(FromInt64(1))
	}
	return quotient.negatedIf(negative), fits && quotient.Hi >= 0
}

// divideWord is a step of long division: of a remainder with one more word, by a divisor of two words.
func divideWord(rest Int128, next uint64, by Int128) (digit uint64, _ Int128) {
	// The top 64 bits of the divisor give a digit that is at most 2 too large.
	shift := uint(bits.LeadingZeros64(uint64(by.Hi)))
	top, restTop := uint64(by.Hi)<<shift|by.Lo>>(64-shift), uint64(rest.Hi)<<shift|rest.Lo>>(64-shift)
	if digit = math.MaxUint64; restTop < top {
		digit, _ = bits.Div64(restTop, rest.Lo<<shift|next>>(64-shift), top)
	}
	for ; ; digit-- {
		taken := product(Int128{Lo: digit}, by)
		if cmp.Or(cmp.Compare(taken[2], uint64(rest.Hi)), cmp.Compare(taken[1], rest.Lo), cmp.Compare(taken[0], next)) <= 0 {
			return digit, Int128{Lo: next, Hi: int64(rest.Lo)}.Add(Int128{Lo: taken[0], Hi: int64(taken[1])}.Neg())
		}
	}
}
