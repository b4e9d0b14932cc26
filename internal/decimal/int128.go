// Package decimal does exact arithmetic on the unscaled values of decimals.
//
// A value is an integer of at most 38 digits; its scale belongs to the type,
// and is passed where it matters.
package decimal

import (
	"cmp"
	"encoding/binary"
	"math/big"
	"math/bits"
)

// Int128 is a two's complement integer, laid out as Arrow's Decimal128.
type Int128 struct {
	Lo uint64
	Hi int64
}

// FromInt64 widens n.
func FromInt64(n int64) Int128 { return Int128{Lo: uint64(n), Hi: n >> 63} }

// Int64 narrows a, and reports whether it fits.
func (a Int128) Int64() (int64, bool) { return int64(a.Lo), a.Hi == int64(a.Lo)>>63 }

// IsZero reports whether a is 0.
func (a Int128) IsZero() bool { return a == Int128{} }

// Add returns a+b, wrapping around.
func (a Int128) Add(b Int128) Int128 {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	return Int128{Lo: lo, Hi: a.Hi + b.Hi + int64(carry)}
}

// AddChecked returns a+b, and false if that wraps around.
func (a Int128) AddChecked(b Int128) (Int128, bool) {
	sum := a.Add(b)
	return sum, (a.Hi^sum.Hi)&(b.Hi^sum.Hi) >= 0
}

// Neg returns -a.
func (a Int128) Neg() Int128 {
	lo, borrow := bits.Sub64(0, a.Lo, 0)
	return Int128{Lo: lo, Hi: -a.Hi - int64(borrow)}
}

// Abs returns the magnitude of a.
func (a Int128) Abs() Int128 { return a.negatedIf(a.Hi < 0) }

func (a Int128) negatedIf(negate bool) Int128 {
	if negate {
		return a.Neg()
	}
	return a
}

// MulChecked returns a*b, and false if that takes more than 127 bits.
func (a Int128) MulChecked(b Int128) (Int128, bool) {
	x, y := a.Abs(), b.Abs()
	if y.Hi != 0 {
		x, y = y, x
	}
	hi, lo := bits.Mul64(x.Lo, y.Lo)
	lost, upper := bits.Mul64(uint64(x.Hi), y.Lo)
	hi, carry := bits.Add64(hi, upper, 0)
	return Int128{Lo: lo, Hi: int64(hi)}.negatedIf(a.Hi^b.Hi < 0), y.Hi == 0 && lost|carry|hi>>63 == 0
}

// Cmp returns -1, 0 or 1 as a is below, equal to or above b.
func (a Int128) Cmp(b Int128) int {
	if a.Hi != b.Hi {
		return cmp.Compare(a.Hi, b.Hi)
	}
	return cmp.Compare(a.Lo, b.Lo)
}

// Fits reports whether a has at most precision digits.
func (a Int128) Fits(precision int) bool {
	magnitude := a.Abs()
	return magnitude.Hi >= 0 && magnitude.Cmp(powers[precision]) < 0
}

// Big returns a as a big integer.
func (a Int128) Big() *big.Int {
	n := big.NewInt(a.Hi)
	return n.Add(n.Lsh(n, 64), new(big.Int).SetUint64(a.Lo))
}

// FromBig narrows n, and reports whether it fits.
func FromBig(n *big.Int) (Int128, bool) {
	if n.BitLen() > 127 {
		return Int128{}, false
	}
	var magnitude [16]byte
	n.FillBytes(magnitude[:])
	a := Int128{Hi: int64(binary.BigEndian.Uint64(magnitude[:])), Lo: binary.BigEndian.Uint64(magnitude[8:])}
	return a.negatedIf(n.Sign() < 0), true
}

const (
	maxDigits = 38
	// NarrowDigits is the greatest precision whose values always fit an int64.
	NarrowDigits = 18
)

var powers = func() (all [maxDigits + 1]Int128) {
	all[0] = FromInt64(1)
	for i := 1; i < len(all); i++ {
		all[i], _ = all[i-1].MulChecked(FromInt64(10))
	}
	return all
}()

// Pow10 returns 10 to the power n, for n from 0 to 38.
func Pow10(n int) Int128 { return powers[n] }
