package cell

import (
	"bytes"

	"github.com/gosql/gosql/internal/types"
)

// Infer makes t, the type of the texts so far, the narrowest that also holds one more.
func (c *Codec) Infer(t *types.Type, text []byte) {
	if t.Kind != types.KindString {
		*t = Merge(*t, c.typeOf(text))
	}
}

func (c *Codec) typeOf(text []byte) types.Type {
	if _, ok := isoDate(text); ok && c.date == nil {
		return types.Date
	}
	if t, ok := WholeType(text); ok {
		return t
	}
	if _, ok := Double(text); ok {
		return types.Double
	}
	if c.date != nil {
		if _, ok := c.Date(text); ok {
			return types.Date
		}
	}
	// Casts also read "2020-01" and "10:30", which people do not mean as instants.
	if c.timestamp != nil || len(text) >= len("2020-1-1") && bytes.Count(text, []byte("-")) >= 2 {
		if _, ok := c.Timestamp(text, types.KindTimestamp); ok {
			return types.Timestamp
		}
	}
	if _, ok := Bool(text); ok {
		return types.Boolean
	}
	return types.String
}

// WholeType returns the narrowest of INT, BIGINT and DECIMAL that holds a whole number.
func WholeType(text []byte) (types.Type, bool) {
	if n, ok := Integer(text); ok && n == int64(int32(n)) {
		return types.Int, true
	} else if ok {
		return types.Long, true
	}
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		text = text[1:]
	}
	if !isDigits(text) {
		return types.Null, false
	}
	digits := len(bytes.TrimLeft(text, "0"))
	return types.Decimal(min(digits, types.MaxPrecision), 0), digits > 0 && digits <= types.MaxPrecision
}

// Merge returns the type that holds the values of two inferred types that are not nested.
func Merge(a, b types.Type) types.Type {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a.IsNumeric() && b.Kind == types.KindDecimal:
		a = a.AsDecimal()
		whole, scale := int(max(a.Precision-a.Scale, b.Precision-b.Scale)), int(max(a.Scale, b.Scale))
		if whole+scale > types.MaxPrecision {
			return types.Double
		}
		return types.Decimal(whole+scale, scale)
	case a.Kind == types.KindNull, a.Kind == b.Kind, a.IsNumeric() && b.IsNumeric(), a.IsDatetime() && b.IsDatetime():
		return b
	}
	return types.String
}
