// Package cell reads and writes single values as text files and folder names hold them.
package cell

import (
	"bytes"
	"math"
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
	if len(text) > decimal.NarrowDigits {
		n, err := strconv.ParseInt(view(text), 10, 64)
		return n, err == nil
	}
	n, scale, ok := shortNumber(text)
	return n, ok && scale < 0
}

// shortNumber reads digits with perhaps a sign and a point. The scale is -1 without a point.
func shortNumber(text []byte) (n int64, scale int, ok bool) {
	if len(text) == 0 || len(text) > decimal.NarrowDigits {
		return 0, 0, false
	}
	sign := int64(1)
	switch text[0] {
	case '-':
		sign, text = -1, text[1:]
	case '+':
		text = text[1:]
	}
	scale = -1
	for i, c := range text {
		switch {
		case c-'0' <= 9:
			n = 10*n + int64(c-'0')
		case c == '.' && scale < 0 && len(text) > 1:
			scale = len(text) - 1 - i
		default:
			return 0, 0, false
		}
	}
	return sign * n, scale, len(text) > 0
}

// Double reads a number in decimal notation, NaN or an infinity.
func Double(text []byte) (float64, bool) {
	// Both operands are exact, so the quotient is rounded correctly.
	if n, scale, ok := shortNumber(text); ok && n != 0 && n < 1<<53 && n > -1<<53 {
		return float64(n) / math.Pow10(max(scale, 0)), true
	}
	return generalFloat(text, 64)
}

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
	if n, has, ok := shortNumber(text); ok && has <= scale && precision <= decimal.NarrowDigits {
		missing := scale - max(has, 0)
		v.Values[int64]()[row] = n * int64(decimal.Pow10(missing).Lo)
		return max(n, -n) < int64(decimal.Pow10(precision-missing).Lo)
	}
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
	return datetime.ParseDate(Trim(text))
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
	case !ok || kind == types.KindTimestampNTZ:
		return wall, ok && zone == nil
	case zone == nil:
		zone = &c.zone
	}
	return zone.Instant(wall), true
}

var daysBeforeMonth = [...]int32{0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365}

// isoDate reads exactly yyyy-MM-dd, from the year 1 on, at a fraction of a cast's cost.
func isoDate(text []byte) (int32, bool) {
	if len(text) != 10 || text[4] != '-' || text[7] != '-' {
		return 0, false
	}
	var largest byte
	pair := func(at int) int32 {
		tens, ones := text[at]-'0', text[at+1]-'0'
		largest = max(largest, tens, ones)
		return 10*int32(tens) + int32(ones)
	}
	year, month, day := 100*pair(0)+pair(2), pair(5), pair(8)
	if largest > 9 || year == 0 || month < 1 || month > 12 || day < 1 {
		return 0, false
	}
	leap := vector.Bit(year%4 == 0) & (vector.Bit(year%100 != 0) | vector.Bit(year%400 == 0))
	start, end := daysBeforeMonth[month-1]+int32(leap&vector.Bit(month > 2)), daysBeforeMonth[month]+int32(leap&vector.Bit(month > 1))
	const daysBeforeEpoch = 719_162
	past := year - 1
	return 365*past + past/4 - past/100 + past/400 + start + day - 1 - daysBeforeEpoch, start+day <= end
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
