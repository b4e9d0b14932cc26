// Package javatext prints values as the JVM does, which is how Spark's users know them.
package javatext

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// AppendFloat appends Java's Double.toString of f, or its Float.toString if bitSize is 32.
func AppendFloat(b []byte, f float64, bitSize int) []byte {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return append(b, "NaN"...)
	case math.IsInf(f, 1):
		return append(b, "Infinity"...)
	case math.IsInf(f, -1):
		return append(b, "-Infinity"...)
	case size == 0 || size >= 1e-3 && size < 1e7:
		if b = strconv.AppendFloat(b, f, 'f', -1, bitSize); f == math.Trunc(f) {
			b = append(b, ".0"...)
		}
		return b
	}
	var room [32]byte
	text := AppendScientific(room[:0], f, bitSize)
	if bytes.IndexByte(text, '.') < 0 { // Java prints the closest two digits: 4.9E-324.
		text = strconv.AppendFloat(room[:0], f, 'E', 1, bitSize)
	}
	sign := bytes.IndexByte(text, 'E') + 1
	if b = append(b, text[:sign]...); text[sign] == '-' {
		b = append(b, '-')
	}
	return append(b, bytes.TrimLeft(text[sign+1:], "0")...)
}

// AppendScientific appends the digits that Java 17 gives a number, in the form 1.5E+20. They are the
// fewest that tell it from its neighbors, except that a whole number below 2^63 may have one or two more.
func AppendScientific(b []byte, f float64, bitSize int) []byte {
	significantBits := 53
	if bitSize == 32 {
		significantBits = 24
	}
	size := math.Abs(f)
	if !(float64(uint64(1)<<significantBits) <= size && size < 1<<63) {
		return strconv.AppendFloat(b, f, 'E', -1, bitSize)
	}
	whole, unit, exponent := uint64(size), uint64(1), -1
	for doubt := uint64(1) << max(bits.Len64(whole)-significantBits-2, 0); 10*unit <= doubt; exponent++ {
		unit *= 10
	}
	if f < 0 {
		b = append(b, '-')
	}
	start := len(b)
	b = strconv.AppendUint(b, (whole+unit/2)/unit, 10)
	exponent += len(b) - start
	if b = slices.Insert(bytes.TrimRight(b, "0"), start+1, '.'); len(b) == start+2 {
		b = append(b, '0')
	}
	return strconv.AppendInt(append(b, "E+"...), int64(exponent), 10)
}
