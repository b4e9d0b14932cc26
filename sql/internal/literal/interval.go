package literal

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

const second = 1_000_000

// fields describes each field of an interval: its size in months or
// microseconds, and its separator and limit where it follows another field.
var fields = [...]struct {
	size, limit int64
	separator   string
}{
	types.Year:   {size: 12},
	types.Month:  {1, 12, "-"},
	types.Day:    {size: 24 * 3600 * second},
	types.Hour:   {3600 * second, 24, " "},
	types.Minute: {60 * second, 60, ":"},
	types.Second: {second, 60, ":"},
}

// Field returns the interval field of the given name, such as "DAY".
func Field(name string) (types.Unit, bool) {
	for unit := types.Year; unit <= types.Second; unit++ {
		if strings.EqualFold(name, unit.String()) {
			return unit, true
		}
	}
	return 0, false
}

// Unit returns the field that a unit such as "WEEKS" counts toward, and its
// size in months or microseconds.
func Unit(name string) (field types.Unit, size int64, ok bool) {
	switch name = strings.TrimSuffix(strings.ToLower(name), "s"); name {
	case "week":
		return types.Day, 7 * fields[types.Day].size, true
	case "millisecond":
		return types.Second, 1000, true
	case "microsecond":
		return types.Second, 1, true
	}
	field, ok = Field(name)
	return field, fields[field].size, ok
}

// Interval reads amounts and units, such as "1 day -2.5 seconds".
func Interval(text string) (*spec.Literal, error) {
	words := strings.Fields(strings.ToLower(text))
	if len(words) > 0 && words[0] == "interval" {
		words = words[1:]
	}
	if len(words) == 0 {
		return nil, errInterval("INPUT_IS_EMPTY", text, "it is empty")
	}
	from, to, total := types.Second, types.Year, new(big.Int)
	for ; len(words) > 0; words = words[2:] {
		if len(words) > 1 && (words[0] == "-" || words[0] == "+") {
			words[1] = words[0] + words[1]
			words = words[1:]
		}
		if len(words) < 2 {
			return nil, errInterval("MISSING_UNIT", text, "expected a number and a unit")
		}
		field, size, ok := Unit(words[1])
		if !ok {
			return nil, errInterval("INVALID_UNIT", text, "there is no unit "+words[1])
		}
		digits, negative := cutSign(words[0])
		amount, ok := scaled(digits, size)
		if !ok {
			return nil, errInterval("INVALID_VALUE", text, words[0]+" is not a valid number of "+words[1])
		}
		if negative {
			amount.Neg(amount)
		}
		total.Add(total, amount)
		from, to = min(from, field), max(to, field)
	}
	if from <= types.Month && to > types.Month {
		return nil, errInterval("MIXED_FIELDS", text, "it mixes years or months with days or time")
	}
	return intervalOf(total, types.Interval(from, to), text)
}

// IntervalType returns INTERVAL from TO to, if the two fields make a range.
func IntervalType(from, to types.Unit) (types.Type, error) {
	if from >= to || from <= types.Month && to > types.Month {
		return types.Type{}, sqlerr.New("INVALID_INTERVAL_FORMAT.UNSUPPORTED_FROM_TO_EXPRESSION",
			"There are no intervals from %s to %s.", from, to)
	}
	return types.Interval(from, to), nil
}

// IntervalRange reads the fields of type t in the standard's form, such as "-1 02:03" for DAY TO MINUTE.
func IntervalRange(text string, t types.Type) (*spec.Literal, error) {
	rest, negative := cutSign(strings.TrimSpace(text))
	total := new(big.Int)
	for unit := t.From; unit <= t.To; unit++ {
		digits, found := rest, true
		if unit < t.To {
			digits, rest, found = strings.Cut(rest, fields[unit+1].separator)
		}
		field := fields[unit]
		amount, ok := scaled(digits, field.size)
		if !found || !ok {
			return nil, errInterval("UNMATCHED_FORMAT_STRING", text, "it does not have the form of "+t.SQL())
		}
		if unit > t.From && amount.Cmp(big.NewInt(field.limit*field.size)) >= 0 {
			return nil, errInterval("INTERVAL_PARSING", text, "the "+unit.String()+" is out of range")
		}
		total.Add(total, amount)
	}
	if negative {
		total.Neg(total)
	}
	return intervalOf(total, t, text)
}

func cutSign(text string) (digits string, negative bool) {
	if digits, negative = strings.CutPrefix(text, "-"); negative {
		return digits, true
	}
	return strings.TrimPrefix(text, "+"), false
}

// scaled returns digits times size. Only seconds take a fraction: nine digits, of which six count.
func scaled(digits string, size int64) (*big.Int, bool) {
	whole, fraction, hasPoint := strings.Cut(digits, ".")
	if whole+fraction == "" || hasPoint && size != second || len(fraction) > 9 {
		return nil, false
	}
	count, wholeErr := strconv.ParseUint("0"+whole, 10, 64)
	nanos, fractionErr := strconv.ParseUint((fraction + "000000000")[:9], 10, 64)
	amount := new(big.Int).SetUint64(count)
	amount.Mul(amount, big.NewInt(size)).Add(amount, new(big.Int).SetUint64(nanos/1000))
	return amount, wholeErr == nil && fractionErr == nil
}

func intervalOf(total *big.Int, t types.Type, text string) (*spec.Literal, error) {
	value := total.Int64()
	if !total.IsInt64() || t.Kind == types.KindYearMonth && (value < math.MinInt32 || value > math.MaxInt32) {
		return nil, errInterval("ARITHMETIC_EXCEPTION", text, "it is out of range")
	}
	return &spec.Literal{Type: t, Int: value}, nil
}

func errInterval(kind, text, reason string) error {
	return sqlerr.New("INVALID_INTERVAL_FORMAT."+kind, "Error parsing '%s' to interval: %s.", text, reason)
}

// CheckLeadingPrecision holds an amount to the digits that INTERVAL '90' DAY (3) allows it.
func CheckLeadingPrecision(amount string, precision int) error {
	if whole, _, _ := strings.Cut(strings.TrimLeft(amount, "+-0 "), "."); len(whole) > precision {
		return errInterval("INVALID_PRECISION", amount, "it has more than "+strconv.Itoa(precision)+" digits")
	}
	return nil
}
