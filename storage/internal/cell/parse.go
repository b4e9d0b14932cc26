// Package cell reads and writes single values as text files and folder names hold them.
package cell

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"unsafe"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Parse sets a row of a flat vector that is not nested, and reports whether the text is a value of its type.
func (c *Codec) Parse(v *vector.Vector, row int, text []byte) (ok bool) {
	switch v.Type.Kind {
	case types.KindString, types.KindBinary:
		v.SetBytes(row, text)
		return true
	case types.KindBoolean:
		v.Values[bool]()[row], ok = Bool(text)
	case types.KindByte:
		return setInteger(v.Values[int8](), row, text)
	case types.KindShort:
		return setInteger(v.Values[int16](), row, text)
	case types.KindInt:
		return setInteger(v.Values[int32](), row, text)
	case types.KindLong:
		return setInteger(v.Values[int64](), row, text)
	case types.KindFloat:
		f, ok := generalFloat(text, 32)
		v.Values[float32]()[row] = float32(f)
		return ok
	case types.KindDouble:
		v.Values[float64]()[row], ok = Double(text)
	case types.KindDecimal:
		return setDecimal(v, row, text)
	case types.KindDate:
		v.Values[int32]()[row], ok = c.Date(text)
	case types.KindTimestamp, types.KindTimestampNTZ:
		v.Values[int64]()[row], ok = c.Timestamp(text, v.Type.Kind)
	case types.KindYearMonth:
		months, err := datetime.ParseIntervalText(string(text), v.Type)
		v.Values[int32]()[row], ok = int32(months), err == nil
	case types.KindDayTime:
		micros, err := datetime.ParseIntervalText(string(text), v.Type)
		v.Values[int64]()[row], ok = micros, err == nil
	}
	return ok
}

// Bool reads true or false, in any case.
func Bool(text []byte) (value, ok bool) {
	value = bytes.EqualFold(text, []byte("true"))
	return value, value || bytes.EqualFold(text, []byte("false"))
}

func setInteger[T vector.Integer](values []T, row int, text []byte) bool {
	n, ok := Integer(text)
	values[row] = T(n)
	return ok && int64(T(n)) == n
}

// Integer reads digits, which may have a sign.
func Integer(text []byte) (int64, bool) {
	if len(text) == 0 || !isDigits(text[1:]) { // ParseInt would allocate an error.
		return 0, false
	}
	n, err := strconv.ParseInt(view(text), 10, 64)
	return n, err == nil
}

// Double reads a number in decimal notation, NaN or an infinity.
func Double(text []byte) (float64, bool) { return generalFloat(text, 64) }

func generalFloat(text []byte, bits int) (float64, bool) {
	text = Trim(text)
	switch string(text) {
	case "NaN":
		return math.NaN(), true
	case "Inf", "Infinity", "+Infinity":
		return math.Inf(1), true
	case "-Inf", "-Infinity":
		return math.Inf(-1), true
	}
	for _, c := range text {
		if c-'0' > 9 && c != '.' && c != '-' && c != '+' && c|0x20 != 'e' {
			return 0, false
		}
	}
	f, err := strconv.ParseFloat(view(text), bits)
	return f, err == nil || math.IsInf(f, 0)
}

func setDecimal(v *vector.Vector, row int, text []byte) bool {
	precision, scale := int(v.Type.Precision), int(v.Type.Scale)
	value, err := decimal.Parse(text, scale)
	if err != nil || !value.Fits(precision) {
		return false
	}
	v.SetDecimal(row, value)
	return true
}

// Date reads a date by the codec's pattern or, if it has none, as a cast does.
func (c *Codec) Date(text []byte) (int32, bool) {
	if c.date != nil {
		wall, _, ok := c.date.Parse(text, c.zone)
		days, _ := datetime.Split(wall)
		return days, ok
	}
	if days, ok := isoDate(text); ok {
		return days, true
	}
	days, ok := datetime.ParseDate(Trim(text))
	return days, ok && !isSerial(text)
}

// Timestamp reads a timestamp of either kind by the codec's pattern or, if it has none, as a cast does.
func (c *Codec) Timestamp(text []byte, kind types.Kind) (int64, bool) {
	if p := c.patternFor(kind); p != nil {
		wall, instant, ok := p.Parse(text, c.zone)
		if kind == types.KindTimestampNTZ {
			return wall, ok
		}
		return instant, ok
	}
	wall, zone, ok := datetime.ParseTimestamp(Trim(text))
	switch {
	case !ok || isSerial(text):
		return 0, false
	case kind == types.KindTimestampNTZ:
		return wall, zone == nil
	case zone == nil:
		zone = &c.zone
	}
	return zone.Instant(wall), true
}

// isSerial reports whether text is a spreadsheet's count of days, which a cast would take for a year.
func isSerial(text []byte) bool {
	text = Trim(text)
	return len(text) > len("2026") && isDigits(text)
}

func isDigits(text []byte) bool {
	return !slices.ContainsFunc(text, func(c byte) bool { return c-'0' > 9 })
}

// isoDate reads exactly yyyy-MM-dd, at a fraction of a cast's cost.
func isoDate(text []byte) (int32, bool) {
	if len(text) != int(dateLength) {
		return 0, false
	}
	return plainDate(text, 0)
}

// Trim drops white space and control characters from both ends, as Java does.
func Trim(text []byte) []byte { return TrimRight(TrimLeft(text)) }

// TrimLeft is Trim for the start.
func TrimLeft(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

// TrimRight is Trim for the end.
func TrimRight(text []byte) []byte {
	for len(text) > 0 && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
