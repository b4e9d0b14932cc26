package function

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func castText(c *Call) Kernel {
	zone := c.zone()
	return eachRow(func(out *vector.Vector, args []*vector.Vector, row int) error {
		text := trimControls(args[0].Bytes(row))
		var n int64
		var ok bool
		switch to := c.Result; {
		case to.Kind == types.KindBoolean:
			out.Values[bool]()[row], ok = parseBoolean(text)
		case to.IsIntegral():
			n, ok = parseInteger(text, !c.Env.ANSI)
			ok = ok && setInt(out, row, n)
		case to.IsFloating():
			var f float64
			f, ok = parseFloat(trimAsJava(args[0].Bytes(row)), 8*out.Layout.Width())
			setFloat(out, row, f)
		case to.Kind == types.KindDecimal:
			text = trimAsJava(args[0].Bytes(row))
			if value, err := decimal.Parse(text, int(to.Scale)); !errors.Is(err, decimal.ErrSyntax) {
				if err != nil && exceedsEveryDecimal(text) {
					return c.fail(out, row, func() error {
						return sqlerr.New("NUMERIC_OUT_OF_SUPPORTED_RANGE", "The number %.100s has more than %d digits.", text, types.MaxPrecision)
					})
				}
				return c.setDecimal(out, row, value, err == nil)
			}
		case to.Kind == types.KindDate:
			out.Values[int32]()[row], ok = datetime.ParseDate(text)
		case to.Kind == types.KindTimestamp:
			out.Values[int64]()[row], ok = c.parseInstant(text, zone)
		case to.Kind == types.KindTimestampNTZ:
			out.Values[int64]()[row], _, ok = datetime.ParseTimestamp(text)
		default:
			var named *datetime.Zone
			out.Children[0].Values[int64]()[row], named, ok = datetime.ParseTime(text)
			ok = ok && named == nil
		}
		if ok {
			return nil
		}
		return c.fail(out, row, func() error {
			return sqlerr.New("CAST_INVALID_INPUT", "The string %q is not a valid %s. try_cast gives NULL for such values.", args[0].Bytes(row), c.Result.SQL())
		})
	})
}

func exceedsEveryDecimal(number []byte) bool {
	_, err := decimal.Parse(number, 0)
	return err != nil
}

// trimControls removes spaces and control characters from both ends.
func trimControls(text []byte) []byte { return trimBlanks(text, 0x7f) }

// trimAsJava leaves DEL, as String.trim does.
func trimAsJava(text []byte) []byte { return trimBlanks(text, ' ') }

func trimBlanks(text []byte, other byte) []byte {
	for len(text) > 0 && (text[0] <= ' ' || text[0] == other) {
		text = text[1:]
	}
	for last := len(text) - 1; last >= 0 && (text[last] <= ' ' || text[last] == other); last-- {
		text = text[:last]
	}
	return text
}

// parseInstant reads a timestamp, or a time of the day on which the statement began.
func (c *Call) parseInstant(text []byte, zone datetime.Zone) (int64, bool) {
	wall, named, dated := datetime.ParseTimestamp(text)
	ok := dated
	if !dated {
		wall, named, ok = datetime.ParseTime(text)
	}
	if named != nil {
		zone = *named
	}
	if !dated {
		wall += datetime.FloorDiv(zone.Wall(c.Env.Now), datetime.Day) * datetime.Day
	}
	return zone.Instant(wall), ok
}

func parseBoolean(text []byte) (value, ok bool) {
	var room [len("false")]byte
	if len(text) > len(room) {
		return false, false
	}
	switch string(appendLowerASCII(room[:0], text)) {
	case "t", "true", "y", "yes", "1":
		return true, true
	case "f", "false", "n", "no", "0":
		return false, true
	}
	return false, false
}

func appendLowerASCII(dst, text []byte) []byte {
	for _, c := range text {
		dst = append(dst, c|byte(vector.Bit(c-'A' < 26))<<5)
	}
	return dst
}

func toUpperASCII(text []byte) []byte {
	for i, c := range text {
		text[i] = c &^ (byte(vector.Bit(c-'a' < 26)) << 5)
	}
	return text
}

func trimSpaces(text []byte) []byte { return bytes.Trim(text, " ") }

func parseInteger(text []byte, dropFraction bool) (int64, bool) {
	if n, ok := parseDigits(text); ok {
		return n, true
	}
	if whole, fraction, found := bytes.Cut(text, []byte(".")); dropFraction && found && len(bytes.Trim(fraction, "0123456789")) == 0 {
		if text = whole; len(whole) == 0 || string(whole) == "-" || string(whole) == "+" {
			return 0, true
		}
	}
	n, err := strconv.ParseInt(string(text), 10, 64)
	return n, err == nil
}

// parseDigits reads a number that has no sign, and too few digits to overflow.
func parseDigits(text []byte) (n int64, ok bool) {
	for _, c := range text {
		if c-'0' > 9 {
			return 0, false
		}
		n = 10*n + int64(c-'0')
	}
	return n, len(text) > 0 && len(text) <= decimal.NarrowDigits
}

func parseFloat(text []byte, bits int) (float64, bool) {
	// Java takes a type suffix, and Go takes underscores.
	if last := len(text) - 1; last > 0 && strings.IndexByte("dDfF", text[last]) >= 0 && text[last-1] <= '9' {
		text = text[:last]
	}
	f, err := strconv.ParseFloat(string(text), bits)
	return f, (err == nil || math.IsInf(f, 0)) && bytes.IndexByte(text, '_') < 0
}
