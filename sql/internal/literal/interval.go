package literal

import (
	"strings"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

// Interval reads amounts and units, such as "1 day -2.5 seconds".
func Interval(text string) (*spec.Literal, error) {
	value, t, err := datetime.ParseInterval(text)
	return &spec.Literal{Type: t, Int: value}, err
}

// IntervalRange reads the fields of type t in the standard's form, such as "-1 02:03" for DAY TO MINUTE.
func IntervalRange(text string, t types.Type) (*spec.Literal, error) {
	value, err := datetime.ParseIntervalFields(text, t)
	return &spec.Literal{Type: t, Int: value}, err
}

// Field returns the interval field of the given name, such as "DAY".
func Field(name string) (types.Unit, bool) { return datetime.Field(name) }

// Unit returns the field that a unit such as "WEEKS" counts toward, and its size.
func Unit(name string) (field types.Unit, size int64, ok bool) { return datetime.Unit(name) }

// CheckLeadingPrecision holds an amount to the digits that INTERVAL '90' DAY (3) allows it.
func CheckLeadingPrecision(amount string, precision int) error {
	if whole, _, _ := strings.Cut(strings.TrimLeft(amount, "+-0 "), "."); len(whole) > precision {
		return sqlerr.New("INVALID_INTERVAL_FORMAT.INVALID_PRECISION", "The interval's amount '%s' has more than %d digits.", amount, precision)
	}
	return nil
}

// IntervalType returns INTERVAL from TO to, if the two fields make a range.
func IntervalType(from, to types.Unit) (types.Type, error) {
	if from >= to || from <= types.Month && to > types.Month {
		return types.Type{}, sqlerr.New("INVALID_INTERVAL_FORMAT.UNSUPPORTED_FROM_TO_EXPRESSION",
			"There are no intervals from %s to %s.", from, to)
	}
	return types.Interval(from, to), nil
}
