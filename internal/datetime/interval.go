package datetime

import (
	"strings"

	"github.com/gosql/gosql/internal/types"
)

// UnitLength returns a unit in months, for YEAR and MONTH, or else in microseconds.
func UnitLength(unit types.Unit) int64 { return [...]int64{12, 1, Day, Hour, Minute, Second}[unit] }

var separators = [...]byte{types.Month: '-', types.Hour: ' ', types.Minute: ':', types.Second: ':'}

// appendFields writes the fields of an interval from one unit to another, and returns what is left of a second.
func appendFields(dst []byte, value int64, from, to types.Unit) (_ []byte, fraction int64) {
	rest := uint64(value)
	if value < 0 {
		dst, rest = append(dst, '-'), -rest
	}
	for unit := from; unit <= to; unit++ {
		if unit > from {
			dst = append(dst, separators[unit])
		}
		length, width := uint64(UnitLength(unit)), 1
		if unit >= types.Hour {
			width = 2
		}
		dst, rest = appendPadded(dst, int64(rest/length), width), rest%length
	}
	return dst, int64(rest)
}

// AppendInterval writes an interval as a literal: INTERVAL '1 02:03' DAY TO MINUTE.
func AppendInterval(dst []byte, value int64, t types.Type) []byte {
	dst, fraction := appendFields(append(dst, "INTERVAL '"...), value, t.From, t.To)
	if t.To == types.Second {
		dst = appendFraction(dst, fraction)
	}
	return append(append(dst, '\''), strings.TrimPrefix(t.SQL(), "INTERVAL")...)
}

// AppendHiveInterval writes an interval as spark-sql does: 1-2, or 1 02:03:00.000000000.
func AppendHiveInterval(dst []byte, value int64, t types.Type) []byte {
	if t.Kind == types.KindYearMonth {
		dst, _ = appendFields(dst, value, types.Year, types.Month)
		return dst
	}
	dst, fraction := appendFields(dst, value, types.Day, types.Second)
	return appendPadded(append(dst, '.'), fraction*1000, 9)
}
