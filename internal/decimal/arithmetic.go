package decimal

import (
	"cmp"
	"math/big"
	"math/bits"
)

// Rounding says where the digits go that a result has no room for.
type Rounding uint8

// The ways to round.
const (
	HalfUp Rounding = iota // ties away from zero
	Down                   // toward zero
	Floor
	Ceiling
	HalfEven // ties to the even neighbor
)

// awayFromZero decides for an inexact quotient.
func (r Rounding) awayFromZero(negative, odd bool, againstHalf int) bool {
	return r == HalfUp && againstHalf >= 0 || r == HalfEven && (againstHalf > 0 || againstHalf == 0 && odd) || r == Floor && negative || r == Ceiling && !negative
}

// Each function below tries 128 or 256 bits, and falls back on big integers. It reports
// false if the result takes more than 127 bits; the caller checks the precision.

// Shift returns a * 10^digits. A negative count rounds.
func Shift(a Int128, digits int, r Rounding) (Int128, bool) {
	if 0 <= digits && digits <= maxDigits {
		return a.MulChecked(powers[digits])
	}
	return Div(a, FromInt64(1), digits, r)
}

// DropDigits is Shift by minus some digits, at most NarrowDigits, for many narrow values.
func DropDigits(results, values []int64, digits int, r Rounding) {
	unit := powers[digits].Lo
	// What is added to a positive and to a negative value's magnitude before it is cut down.
	bias := [...][2]uint64{HalfUp: {unit / 2, unit / 2}, Floor: {0, unit - 1}, Ceiling: {unit - 1, 0}, HalfEven: {unit / 2, unit / 2}}[r]
	toEven := r == HalfEven && digits > 0
	for i, value := range values {
		sign := value >> 63
		biased := uint64(value^sign-sign) + bias[sign&1]
		quotient := biased / unit
		if toEven && quotient*unit == biased {
			quotient &^= 1
		}
		results[i] = int64(quotient) ^ sign - sign
	}
}

// Div returns a * 10^digits / b, for b other than 0.
func Div(a, b Int128, digits int, r Rounding) (Int128, bool) {
	negative := a.Hi^b.Hi < 0
	x, y := a.Abs(), b.Abs()
	if -maxDigits <= digits && digits < 0 {
		if scaled, fits := y.MulChecked(powers[-digits]); fits {
			y, digits = scaled, 0
		}
	}
	if 0 <= digits && digits <= maxDigits {
		if x.Hi|y.Hi|powers[digits].Hi == 0 {
			return scaleShort(x.Lo, powers[digits].Lo, y.Lo, negative, r)
		}
		return product(x, powers[digits]).divide(y, negative, r)
	}
	return divBig(a.Big(), b.Big(), digits, r)
}

// Mul returns a * b * 10^digits, for digits of at most 0.
func Mul(a, b Int128, digits int) (Int128, bool) {
	if digits == 0 {
		return a.MulChecked(b)
	} else if digits >= -maxDigits {
		x, y, negative := a.Abs(), b.Abs(), a.Hi^b.Hi < 0
		if x.Hi|y.Hi|powers[-digits].Hi == 0 {
			return scaleShort(x.Lo, y.Lo, powers[-digits].Lo, negative, HalfUp)
		}
		return product(x, y).divide(powers[-digits], negative, HalfUp)
	}
	return divBig(new(big.Int).Mul(a.Big(), b.Big()), big.NewInt(1), digits, HalfUp)
}

// Add returns the sum of a and b, which have scales of their own, at the given scale.
func Add(a Int128, aScale int, b Int128, bScale, scale int) (Int128, bool) {
	exact := max(aScale, bScale)
	x, xFits := a.MulChecked(powers[exact-aScale])
	y, yFits := b.MulChecked(powers[exact-bScale])
	if sum, ok := x.AddChecked(y); ok && xFits && yFits {
		return Shift(sum, scale-exact, HalfUp)
	}
	sum := shiftBig(a.Big(), exact-aScale)
	return divBig(sum.Add(sum, shiftBig(b.Big(), exact-bScale)), big.NewInt(1), scale-exact, HalfUp)
}

// Rem returns the remainder of a / b, with the sign of a, at the greater of their scales.
func Rem(a Int128, aScale int, b Int128, bScale int) (Int128, bool) {
	x, xFits := a.MulChecked(powers[max(bScale-aScale, 0)])
	y, yFits := b.MulChecked(powers[max(aScale-bScale, 0)])
	if xFits && yFits {
		quotient, _ := Div(x, y, 0, Down)
		taken, _ := quotient.MulChecked(y)
		return x.Add(taken.Neg()), true
	}
	dividend := shiftBig(a.Big(), max(bScale-aScale, 0))
	return FromBig(dividend.Rem(dividend, shiftBig(b.Big(), max(aScale-bScale, 0))))
}

func shiftBig(n *big.Int, digits int) *big.Int {
	return n.Mul(n, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits)), nil))
}

func divBig(a, b *big.Int, digits int, r Rounding) (Int128, bool) {
	sign := a.Sign() * b.Sign()
	a, b = shiftBig(a, max(digits, 0)), shiftBig(b, max(-digits, 0))
	quotient, rest := a.QuoRem(a, b, new(big.Int))
	if rest.Sign() != 0 && r.awayFromZero(sign < 0, quotient.Bit(0) != 0, rest.Lsh(rest, 1).CmpAbs(b)) {
		quotient.Add(quotient, big.NewInt(int64(sign)))
	}
	return FromBig(quotient)
}

// scaleShort returns a times b over a divisor, for numbers that each take one word.
func scaleShort(a, b, divisor uint64, negative bool, r Rounding) (Int128, bool) {
	hi, lo := bits.Mul64(a, b)
	var upper, carry uint64
	if hi >= divisor {
		upper, hi = hi/divisor, hi%divisor
	}
	lower, rest := bits.Div64(hi, lo, divisor)
	if r == HalfUp { // Without a branch, as the rest is random.
		_, below := bits.Sub64(rest, divisor-rest, 0)
		carry = 1 - below
	} else if rest != 0 && r.awayFromZero(negative, lower&1 != 0, cmp.Compare(rest, divisor-rest)) {
		carry = 1
	}
	lower, carry = bits.Add64(lower, 0, carry)
	quotient := Int128{Hi: int64(upper + carry), Lo: lower}
	return quotient.negatedIf(negative), quotient.Hi >= 0
}

// ScaleAll sets dst to a times b times 10 to a negative power, or to a over b times 10 to a positive one, rounded half up.
// The power is at most NarrowDigits either way. It reports false if a divisor is 0, or a result may not fit in the precision.
func ScaleAll(dst []Int128, a, b []int64, digits, precision int) bool {
	a, b = a[:len(dst)], b[:len(dst)]
	power, limit := powers[max(digits, -digits)].Lo, powers[precision]
	for i, x := range a {
		y := b[i]
		factor, divisor := uint64(max(y, -y)), power
		if digits > 0 {
			factor, divisor = divisor, factor
		}
		if divisor == 0 {
			return false
		}
		size, ok := scaleShort(uint64(max(x, -x)), factor, divisor, false, HalfUp)
		if !ok || size.Hi >= limit.Hi && size.Cmp(limit) >= 0 {
			return false
		}
		dst[i] = size.negatedIf(x^y < 0)
	}
	return true
}
