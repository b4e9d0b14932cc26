package datetime

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
)

// fieldLimits holds the limit of each field where it follows another.
var fieldLimits = [...]int64{types.Month: 12, types.Hour: 24, types.Minute: 60, types.Second: 60}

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
		return types.Day, 7 * Day, true
	case "millisecond":
		return types.Second, 1000, true
	case "microsecond":
		return types.Second, 1, true
	}
	field, ok = Field(name)
	return field, UnitLength(field), ok
}

// intervalSum adds up amounts of units.
type intervalSum struct {
	months, days, micros big.Int
	from, to             types.Unit
}

// ParseInterval reads amounts and units, such as "1 day -2.5 seconds", as an interval of one kind.
func ParseInterval(text string) (int64, types.Type, error) {
	var sum intervalSum
	if err := sum.read(text); err != nil {
		return 0, types.Null, err
	}
	if sum.from <= types.Month && sum.to > types.Month {
		return 0, types.Null, errInterval("MIXED_FIELDS", text, "it mixes years or months with days or time")
	}
	t := types.Interval(sum.from, sum.to)
	value, err := intervalOf(sum.micros.Add(&sum.micros, &sum.days).Add(&sum.micros, &sum.months), t, text)
	if err != nil && t.Kind == types.KindDayTime && t.From != t.To {
		err = sqlerr.New("INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION", "The parts of the interval '%s' add up to more than one can hold.", text)
	}
	return value, t, err
}

// ParseCalendarInterval is ParseInterval for any mix of units.
func ParseCalendarInterval(text string) (CalendarInterval, bool) {
	var sum intervalSum
	ok := sum.read(text) == nil && sum.months.BitLen() < 32 && sum.days.Quo(&sum.days, big.NewInt(Day)).BitLen() < 32 && sum.micros.IsInt64()
	return CalendarInterval{int32(sum.months.Int64()), int32(sum.days.Int64()), sum.micros.Int64()}, ok
}

func (s *intervalSum) read(text string) error {
	words := strings.Fields(strings.ToLower(text))
	if len(words) > 0 && words[0] == "interval" {
		words = words[1:]
	}
	if len(words) == 0 {
		return errInterval("INPUT_IS_EMPTY", text, "it is empty")
	}
	s.from, s.to = types.Second, types.Year
	for ; len(words) > 0; words = words[2:] {
		if len(words) > 1 && (words[0] == "-" || words[0] == "+") {
			words[1] = words[0] + words[1]
			words = words[1:]
		}
		if len(words) < 2 {
			return errInterval("MISSING_UNIT", text, "expected a number and a unit")
		}
		field, size, ok := Unit(words[1])
		if !ok {
			return errInterval("INVALID_UNIT", text, "there is no unit "+words[1])
		}
		digits, negative := cutSign(words[0])
		amount, ok := scaled(digits, size)
		if !ok {
			return errInterval("INVALID_VALUE", text, words[0]+" is not a valid number of "+words[1])
		}
		if negative {
			amount.Neg(amount)
		}
		total := &s.micros
		if field <= types.Month {
			total = &s.months
		} else if field == types.Day {
			total = &s.days
		}
		total.Add(total, amount)
		s.from, s.to = min(s.from, field), max(s.to, field)
	}
	return nil
}

var intervalLiteral = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^interval\s+([+-]?)'([^']*)'\s+(.*)$`)
})

// ParseIntervalText reads trimmed text as a cast to t does: its fields, bare or as a literal.
func ParseIntervalText(text string, t types.Type) (int64, error) {
	parts := intervalLiteral().FindStringSubmatch(text)
	if parts == nil || !strings.EqualFold("interval "+strings.Join(strings.Fields(parts[3]), " "), t.String()) {
		return ParseIntervalFields(text, t)
	}
	value, err := ParseIntervalFields(parts[2], t)
	if parts[1] == "-" {
		value = -value
	}
	return value, err
}

// ParseIntervalFields reads the fields of type t in the standard's form, such as "-1 02:03" for DAY TO MINUTE.
func ParseIntervalFields(text string, t types.Type) (int64, error) {
	rest, negative := cutSign(strings.TrimSpace(text))
	total := new(big.Int)
	for unit := t.From; unit <= t.To; unit++ {
		digits, found := rest, true
		if unit < t.To {
			digits, rest, found = strings.Cut(rest, string(separators[unit+1]))
		}
		amount, ok := scaled(digits, UnitLength(unit))
		if !found || !ok {
			return 0, errInterval("UNMATCHED_FORMAT_STRING", text, "it does not have the form of "+t.SQL())
		}
		if unit > t.From && amount.Cmp(big.NewInt(fieldLimits[unit]*UnitLength(unit))) >= 0 {
			return 0, errInterval("INTERVAL_PARSING", text, "the "+unit.String()+" is out of range")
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
	if whole+fraction == "" || hasPoint && size != Second || len(fraction) > 9 {
		return nil, false
	}
	count, wholeErr := strconv.ParseUint("0"+whole, 10, 64)
	nanos, fractionErr := strconv.ParseUint((fraction + "000000000")[:9], 10, 64)
	amount := new(big.Int).SetUint64(count)
	amount.Mul(amount, big.NewInt(size)).Add(amount, new(big.Int).SetUint64(nanos/1000))
	return amount, wholeErr == nil && fractionErr == nil
}

func intervalOf(total *big.Int, t types.Type, text string) (int64, error) {
	value := total.Int64()
	if !total.IsInt64() || t.Kind == types.KindYearMonth && (value < math.MinInt32 || value > math.MaxInt32) {
		return 0, errInterval("ARITHMETIC_EXCEPTION", text, "it is out of range")
	}
	return value, nil
}

func errInterval(kind, text, reason string) error {
	return sqlerr.New("INVALID_INTERVAL_FORMAT."+kind, "Error parsing '%s' to interval: %s.", text, reason)
}
