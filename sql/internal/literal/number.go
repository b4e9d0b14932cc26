// Package literal gives numbers and intervals the types and values that Spark
// gives them, for every dialect.
package literal

import (
	"math"
	"strconv"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

// Number reads a well-formed number in upper case, with an optional minus sign,
// fraction, exponent, and type suffix: Y, S, L, F, D or BD.
func Number(text string) (*spec.Literal, error) {
	digits := strings.TrimRight(text, "YSLFDB")
	switch suffix := text[len(digits):]; {
	case suffix == "Y":
		return integer(digits, types.Byte, 8)
	case suffix == "S":
		return integer(digits, types.Short, 16)
	case suffix == "L":
		return integer(digits, types.Long, 64)
	case suffix == "F":
		return floating(digits, types.Float, 32)
	case suffix == "BD":
		return decimal(digits)
	case suffix == "D" || strings.Contains(digits, "E"):
		return floating(digits, types.Double, 64)
	}
	value, err := strconv.ParseInt(digits, 10, 64)
	switch {
	case err != nil:
		return decimal(digits)
	case value < math.MinInt32 || value > math.MaxInt32:
		return &spec.Literal{Type: types.Long, Int: value}, nil
	}
	return &spec.Literal{Type: types.Int, Int: value}, nil
}

func integer(digits string, t types.Type, bits int) (*spec.Literal, error) {
	value, err := strconv.ParseInt(digits, 10, bits)
	if err != nil {
		return nil, errOutOfRange(digits, t)
	}
	return &spec.Literal{Type: t, Int: value}, nil
}

func floating(digits string, t types.Type, bits int) (*spec.Literal, error) {
	value, err := strconv.ParseFloat(digits, bits)
	if err != nil {
		return nil, errOutOfRange(digits, t)
	}
	return &spec.Literal{Type: t, Float: value}, nil
}

func errOutOfRange(digits string, t types.Type) error {
	return sqlerr.New("INVALID_NUMERIC_LITERAL_RANGE", "Numeric literal %s is outside the valid range for %s.", digits, t)
}

// decimal gives the narrowest type that keeps every digit written, and text with no exponent.
func decimal(text string) (*spec.Literal, error) {
	unsigned := strings.TrimPrefix(text, "-")
	mantissa, exponentText, _ := strings.Cut(unsigned, "E")
	// An absent exponent reads as 0, and a huge one as the limit, which is refused below.
	exponent, _ := strconv.ParseInt(exponentText, 10, 16)
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits, scale := strings.TrimLeft(whole+fraction, "0"), len(fraction)-int(exponent)
	if scale < 0 {
		if digits != "" {
			digits += strings.Repeat("0", -scale)
		}
		scale = 0
	}
	precision := max(len(digits), scale, 1)
	if precision > types.MaxPrecision {
		return nil, ErrPrecision(precision)
	}
	digits = strings.Repeat("0", max(scale+1-len(digits), 0)) + digits
	if point := len(digits) - scale; scale > 0 {
		digits = digits[:point] + "." + digits[point:]
	}
	return &spec.Literal{Type: types.Decimal(precision, scale), Text: text[:len(text)-len(unsigned)] + digits}, nil
}

// ErrPrecision refuses a decimal with too many digits.
func ErrPrecision(precision int) error {
	return sqlerr.New("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
		"Decimal precision %d exceeds max precision %d.", precision, types.MaxPrecision)
}

// DecimalType returns DECIMAL(precision, scale), if there is such a type.
func DecimalType(precision, scale int) (types.Type, error) {
	switch {
	case precision > types.MaxPrecision:
		return types.Type{}, ErrPrecision(precision)
	case precision == 0 || scale > precision:
		return types.Type{}, sqlerr.New("UNSUPPORTED_DATATYPE",
			"DECIMAL(%d,%d) needs a precision of at least 1, and no less than its scale.", precision, scale)
	}
	return types.Decimal(precision, scale), nil
}
