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
		text := bytes.TrimFunc(args[0].Bytes(row), func(r rune) bool { return r <= ' ' || r == 0x7f })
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
			f, ok = parseFloat(text, 8*out.Layout.Width())
			setFloat(out, row, f)
		case to.Kind == types.KindDecimal:
			if value, err := decimal.Parse(text, int(to.Scale)); !errors.Is(err, decimal.ErrSyntax) {
				return c.setDecimal(out, row, value, err == nil)
			}
		case to.Kind == types.KindDate:
			out.Values[int32]()[row], ok = datetime.ParseDate(text)
		default:
			var named *datetime.Zone
			if n, named, ok = datetime.ParseTimestamp(text); named == nil {
				named = &zone
			}
			if to.Kind == types.KindTimestamp {
				n = named.Instant(n)
			}
			out.Values[int64]()[row] = n
		}
		if ok {
			return nil
		}
		return c.fail(out, row, func() error {
			return sqlerr.New("CAST_INVALID_INPUT", "The string %q is not a valid %s. try_cast gives NULL for such values.", args[0].Bytes(row), c.Result.SQL())
		})
	})
}

func parseBoolean(text []byte) (value, ok bool) {
	switch strings.ToLower(string(text)) {
	case "t", "true", "y", "yes", "1":
		return true, true
	case "f", "false", "n", "no", "0":
		return false, true
	}
	return false, false
}

func parseInteger(text []byte, dropFraction bool) (int64, bool) {
	if whole, fraction, found := bytes.Cut(text, []byte(".")); dropFraction && found && len(bytes.Trim(fraction, "0123456789")) == 0 {
		if text = whole; len(whole) == 0 || string(whole) == "-" || string(whole) == "+" {
			return 0, true
		}
	}
	n, err := strconv.ParseInt(string(text), 10, 64)
	return n, err == nil
}

func parseFloat(text []byte, bits int) (float64, bool) {
	// Java takes a type suffix, and Go takes underscores.
	if last := len(text) - 1; last > 0 && strings.IndexByte("dDfF", text[last]) >= 0 && text[last-1] <= '9' {
		text = text[:last]
	}
	f, err := strconv.ParseFloat(string(text), bits)
	return f, (err == nil || math.IsInf(f, 0)) && bytes.IndexByte(text, '_') < 0
}
