package decimal

import (
	"bytes"
	"errors"
	"math"
	"math/bits"
	"strconv"
)

// The ways in which Parse fails.
var (
	ErrSyntax = errors.New("not a decimal number")
	ErrRange  = errors.New("too many digits for a decimal")
)

// Append writes a, which has the given scale, without an exponent.
func Append(dst []byte, a Int128, scale int) []byte {
	if a.Hi < 0 {
		dst = append(dst, '-')
	}
	var buffer [maxDigits + 2]byte
	var digits []byte
	if magnitude := a.Abs(); magnitude.Hi == 0 {
		digits = strconv.AppendUint(buffer[:0], magnitude.Lo, 10)
	} else {
		const lowDigits = 19
		high, low := bits.Div64(uint64(magnitude.Hi), magnitude.Lo, powers[lowDigits].Lo)
		digits = strconv.AppendUint(buffer[:0], high, 10)
		digits = digits[:len(digits)+lowDigits]
		for i := range lowDigits {
			digits[len(digits)-1-i], low = byte('0'+low%10), low/10
		}
	}
	whole := len(digits) - scale
	if whole > 0 {
		dst, digits = append(dst, digits[:whole]...), digits[whole:]
	} else {
		dst = append(dst, '0')
	}
	if scale > 0 {
		dst = append(dst, '.')
	}
	for range -whole {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}

// AppendScientific is Append, but as Java's BigDecimal writes a number below a millionth with an exponent: 1.5E-7.
func AppendScientific(dst []byte, a Int128, scale int) []byte {
	if scale <= 6 {
		return Append(dst, a, scale)
	}
	digits := 1
	for digits < maxDigits && !a.Fits(digits) {
		digits++
	}
	if exponent := digits - 1 - scale; exponent < -6 {
		return strconv.AppendInt(append(Append(dst, a, digits-1), 'E'), int64(exponent), 10)
	}
	return Append(dst, a, scale)
}

// Parse reads a number such as -1.5e3, and rounds it half up to the given scale.
func Parse(text []byte, scale int) (Int128, error) {
	if n, ok := parsePlain(text, scale); ok {
		return FromInt64(n), nil
	}
	negative := len(text) > 0 && text[0] == '-'
	if negative || len(text) > 0 && text[0] == '+' {
		text = text[1:]
	}
	exponent := 0
	if at := bytes.IndexAny(text, "eE"); at >= 0 {
		n, err := strconv.ParseInt(string(text[at+1:]), 10, 32)
		if err != nil {
			return Int128{}, ErrSyntax
		}
		text, exponent = text[:at], int(n)
	}
	whole, fraction, _ := bytes.Cut(text, []byte{'.'})
	if len(whole)+len(fraction) == 0 {
		return Int128{}, ErrSyntax
	}
	var value Int128
	wanted, fits := len(whole)+exponent+scale, true // wanted counts down the digits that the result keeps
	for _, part := range [][]byte{whole, fraction} {
		for _, c := range part {
			switch {
			case c < '0' || c > '9':
				return Int128{}, ErrSyntax
			case wanted > 0:
				fits = fits && value.Fits(maxDigits-1)
				value, _ = value.MulChecked(powers[1])
				value = value.Add(FromInt64(int64(c - '0')))
			case wanted == 0 && c >= '5':
				value = value.Add(powers[0])
			}
			wanted--
		}
	}
	if fits && wanted > 0 && !value.IsZero() {
		if fits = wanted <= maxDigits; fits {
			value, fits = value.MulChecked(powers[wanted])
		}
	}
	if !fits || !value.Fits(maxDigits) {
		return Int128{}, ErrRange
	}
	return value.negatedIf(negative), nil
}

// parsePlain reads the usual number: a few digits, with no exponent and nothing to round.
func parsePlain(text []byte, scale int) (n int64, ok bool) {
	digits, point := 0, -1
	for i, c := range text {
		switch {
		case c-'0' <= 9:
			n, digits = 10*n+int64(c-'0'), digits+1
		case c == '.' && point < 0:
			point = digits
		case c != '-' || i > 0:
			return 0, false
		}
	}
	if point >= 0 {
		scale -= digits - point
	}
	if digits == 0 || scale < 0 || digits+scale > NarrowDigits {
		return 0, false
	}
	if text[0] == '-' {
		n = -n
	}
	return n * int64(powers[scale].Lo), true
}

// Float64 returns the double nearest to a, which has the given scale.
func Float64(a Int128, scale int) float64 {
	// One division of two exact doubles rounds once, and so correctly.
	if n, ok := a.Int64(); ok && -1<<53 <= n && n <= 1<<53 && scale <= 22 {
		return float64(n) / math.Pow10(scale)
	}
	if scale <= 27 && !a.IsZero() {
		return quotientAsFloat(a, scale)
	}
	var buffer [maxDigits + 4]byte
	f, _ := strconv.ParseFloat(string(Append(buffer[:0], a, scale)), 64)
	return f
}

// quotientAsFloat divides by a power of five that fits a word. It takes at least 63 bits of the
// quotient, and sets the last if any that follow are, so that one conversion rounds it correctly.
func quotientAsFloat(a Int128, scale int) float64 {
	x, power := a.Abs(), powers[scale]
	divisor := power.Lo>>scale | uint64(power.Hi)<<(64-scale)
	hi, lo, shift := uint64(x.Hi), x.Lo, 0
	if hi == 0 {
		hi, lo, shift = lo, 0, 64
	}
	spare, divisorSpare := bits.LeadingZeros64(hi), bits.LeadingZeros64(divisor)
	hi, lo = hi<<spare|lo>>(64-spare), lo<<spare
	quotient, rest := bits.Div64(hi>>1, hi<<63|lo>>1, divisor<<divisorSpare)
	exponent := 2 + divisorSpare - shift - spare - scale
	f := float64(int64(quotient>>1|min(rest|quotient&1|lo&1, 1))) * math.Float64frombits(uint64(1023+exponent)<<52)
	return math.Copysign(f, float64(a.Hi))
}
