package cell

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/javatext"
)

// digitsOf is the reverse of valueOf, for a number below 100,000,000.
func digitsOf(n uint64) uint64 {
	fours := n/10_000 | n%10_000<<32
	hundreds := fours * 10486 >> 20 & 0x0000007f0000007f
	pairs := hundreds | (fours-100*hundreds)<<16
	tens := pairs * 103 >> 10 & 0x000f000f000f000f
	return tens | (pairs-10*tens)<<8
}

// appendWord appends the first n bytes of a word.
func appendWord(dst []byte, word uint64, n int) []byte {
	return binary.LittleEndian.AppendUint64(dst, word)[:len(dst)+n]
}

func appendUnsigned(dst []byte, n uint64) []byte {
	switch {
	case n < 1e8:
		digits := digitsOf(n)
		skipped := bits.TrailingZeros64(digits|1<<56) &^ 7
		return appendWord(dst, (digits|zeros)>>(skipped&63), 8-skipped>>3)
	case n < 1e16:
		return appendWord(appendUnsigned(dst, n/1e8), digitsOf(n%1e8)|zeros, 8)
	}
	return strconv.AppendUint(dst, n, 10)
}

func appendSign(dst []byte, n int64) (_ []byte, size uint64) {
	if n < 0 {
		return append(dst, '-'), -uint64(n)
	}
	return dst, uint64(n)
}

func appendInteger(dst []byte, n int64) []byte { return appendUnsigned(appendSign(dst, n)) }

func appendDecimal(dst []byte, n int64, scale int) []byte {
	if scale == 0 || scale > 8 {
		return decimal.Append(dst, decimal.FromInt64(n), scale)
	}
	dst, size := appendSign(dst, n)
	dst = append(appendUnsigned(dst, size/powersOfTen[scale]), '.')
	return appendWord(dst, (digitsOf(size%powersOfTen[scale])|zeros)>>(64-8*scale), scale)
}

// appendDouble spares the search for the shortest digits if there are at most six after the point.
func appendDouble(dst []byte, f float64) []byte {
	millionths := math.RoundToEven(f * 1e6)
	if size := math.Abs(f); size < 1e-3 || size >= 1e7 || millionths/1e6 != f {
		return javatext.AppendFloat(dst, f, 64)
	}
	dst, size := appendSign(dst, int64(millionths))
	fraction := digitsOf(size%1e6) >> 16
	return appendWord(append(appendUnsigned(dst, size/1e6), '.'), fraction|zeros, (bits.Len64(fraction|1)+7)/8)
}

func appendDate(dst []byte, days int32) []byte {
	const first, last = -719_162, 2_932_896 // of the years from 1 to 9999
	if days < first || days > last {
		return datetime.AppendDate(dst, days)
	}
	year, month, day := datetime.Midnight(days).Date()
	digits := digitsOf(uint64(year*10_000+int(month)*100+day)) | zeros
	dst = appendWord(dst, digits&0xffffffff|digits>>32&0xffff<<40|'-'<<32|'-'<<56, 8)
	return append(dst, byte(digits>>48), byte(digits>>56))
}

func appendClock(dst []byte, seconds int64) []byte {
	n := uint64(seconds)
	digits := digitsOf(n/3600*10_000+n/60%60*100+n%60) | zeros
	return appendWord(dst, digits>>16&0xffff|digits>>32&0xffff<<24|digits>>48<<48|':'<<16|':'<<40, 8)
}

// appendISO writes milliseconds, as Spark does, and microseconds where Spark would lose them.
func appendISO(dst []byte, wall int64) []byte {
	days, micros := datetime.Split(wall)
	dst = appendClock(append(appendDate(dst, days), 'T'), micros/datetime.Second)
	fraction, length := uint64(micros%datetime.Second), len(".000000")
	if fraction%1000 == 0 {
		length = len(".000")
	}
	return appendWord(dst, (digitsOf(fraction)|zeros)>>16<<8|'.', length)
}

func appendOffset(dst []byte, seconds int64) []byte {
	switch {
	case seconds == 0:
		return append(dst, 'Z')
	case seconds < 0:
		dst = appendClock(append(dst, '-'), -seconds)
	default:
		dst = appendClock(append(dst, '+'), seconds)
	}
	if seconds%60 == 0 {
		return dst[:len(dst)-len(":00")]
	}
	return dst
}
