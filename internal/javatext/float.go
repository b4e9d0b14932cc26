// Package javatext prints values as the JVM does, which is how Spark's users know them.
package javatext

import (
	"bytes"
	"math"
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
	text := strconv.AppendFloat(room[:0], f, 'E', -1, bitSize)
	if bytes.IndexByte(text, '.') < 0 { // Java prints the closest two digits: 4.9E-324.
		text = strconv.AppendFloat(room[:0], f, 'E', 1, bitSize)
	}
	sign := bytes.IndexByte(text, 'E') + 1
	if b = append(b, text[:sign]...); text[sign] == '-' {
		b = append(b, '-')
	}
	return append(b, bytes.TrimLeft(text[sign+1:], "0")...)
}
