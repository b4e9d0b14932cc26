package datetime

import (
	"strconv"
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
	if t.To != types.Second { // A cast from a decimal may have left a fraction of the last unit.
		value -= value % UnitLength(t.To)
	}
	if t.Kind == types.KindYearMonth {
		dst, _ = appendFields(dst, value, types.Year, types.Month)
		return dst
	}
	dst, fraction := appendFields(dst, value, types.Day, types.Second)
	return appendPadded(append(dst, '.'), fraction*1000, 9)
}

// CalendarInterval is a value of the type INTERVAL, whose parts do not convert into each other.
type CalendarInterval struct {
	Months, Days int32
	Micros       int64
}

// Append writes the interval as "1 years 2 days 0.5 seconds".
func (c CalendarInterval) Append(dst []byte) []byte {
	start := len(dst)
	for i, amount := range [...]int64{int64(c.Months / 12), int64(c.Months % 12), int64(c.Days), c.Micros / Hour, c.Micros / Minute % 60} {
		if amount != 0 {
			dst = append(append(append(strconv.AppendInt(dst, amount, 10), ' '), types.Unit(i).String()...), "s "...)
		}
	}
	micros := c.Micros % Minute
	if micros == 0 && len(dst) > start {
		return dst[:len(dst)-1]
	}
	if micros < 0 {
		dst, micros = append(dst, '-'), -micros
	}
	return append(appendFraction(strconv.AppendInt(dst, micros/Second, 10), micros%Second), " seconds"...)
}
