package function

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/function/variant"
	"github.com/gosql/gosql/internal/javatext"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Style is one of Spark's ways to write a value.
type Style uint8

// The styles differ in NULL, binary, intervals and nested values.
const (
	CastStyle Style = iota // CAST(value AS STRING)
	ShowStyle              // a DataFrame's Show
	HiveStyle              // the spark-sql command
)

const upperDigits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"

// Printer writes values as text.
type Printer struct {
	Style  Style
	Zone   datetime.Zone
	nested bool
	// blankNulls writes [1,] for [1, null], as to_csv does.
	blankNulls bool
	// scientific writes tiny decimals with an exponent, as a cast does without ANSI mode.
	scientific bool
}

// Append writes one row of any vector.
func (p Printer) Append(dst []byte, v *vector.Vector, row int) []byte {
	v, row = v.At(row)
	if v.IsNull(row) {
		if p.blankNulls {
			return bytes.TrimSuffix(dst, []byte(" "))
		} else if p.nested && p.Style != ShowStyle {
			return append(dst, "null"...)
		}
		return append(dst, "NULL"...)
	}
	switch t := v.Type; t.Kind {
	case types.KindBoolean:
		return strconv.AppendBool(dst, v.Values[bool]()[row])
	case types.KindDecimal:
		if p.scientific {
			return decimal.AppendScientific(dst, v.Decimal(row), int(t.Scale))
		}
		return decimal.Append(dst, v.Decimal(row), int(t.Scale))
	case types.KindFloat, types.KindDouble:
		return javatext.AppendFloat(dst, v.Float(row), 8*v.Layout.Width())
	case types.KindString:
		if p.nested && p.Style == HiveStyle {
			return append(append(append(dst, '"'), v.Bytes(row)...), '"')
		}
		return append(dst, v.Bytes(row)...)
	case types.KindBinary:
		if p.Style == ShowStyle {
			dst = append(dst, '[')
			for _, b := range v.Bytes(row) {
				dst = append(dst, upperDigits[b>>4], upperDigits[b&15], ' ')
			}
			return append(bytes.TrimSuffix(dst, []byte{' '}), ']')
		}
		return append(dst, v.Bytes(row)...)
	case types.KindDate:
		return p.trimYearSign(datetime.AppendDate(dst, int32(v.Int(row))), len(dst))
	case types.KindTimestamp:
		return p.trimYearSign(datetime.AppendTimestamp(dst, p.Zone.Wall(v.Int(row))), len(dst))
	case types.KindTimestampNTZ:
		return datetime.AppendTimestamp(dst, v.Int(row))
	case types.KindYearMonth, types.KindDayTime:
		if p.Style == HiveStyle {
			return datetime.AppendHiveInterval(dst, v.Int(row), t)
		}
		return datetime.AppendInterval(dst, v.Int(row), t)
	case types.KindArray, types.KindMap, types.KindStruct:
		return p.appendNested(dst, v, row)
	}
	return strconv.AppendInt(dst, v.Int(row), 10)
}

// trimYearSign drops the plus before a year of five digits or more, which spark-sql prints only for TIMESTAMP_NTZ.
func (p Printer) trimYearSign(text []byte, start int) []byte {
	if p.Style == HiveStyle && text[start] == '+' {
		return append(text[:start], text[start+1:]...)
	}
	return text
}

func (p Printer) appendNested(dst []byte, v *vector.Vector, row int) []byte {
	switch v.Type.Opaque {
	case types.OpaqueInterval:
		return calendarInterval(v, row).Append(dst)
	case types.OpaqueTime:
		return datetime.AppendTime(dst, v.Children[0].Int(row))
	case types.OpaqueVariant:
		return variant.Append(dst, v.Children[0].Bytes(row))
	}
	if p.nested = true; p.Style == HiveStyle && v.Type.Kind == types.KindMap {
		return p.appendSortedMap(dst, v.Children[0].Children, v.Values[vector.Span]()[row])
	}
	brackets, comma := "{}", ", "
	if p.Style == HiveStyle {
		comma = ","
	}
	if v.Type.Kind == types.KindArray {
		brackets = "[]"
	}
	members := vector.Span{Len: int32(len(v.Children))}
	if v.Layout == vector.Spans {
		members = v.Values[vector.Span]()[row]
	}
	dst = append(dst, brackets[0])
	for i := range int(members.Len) {
		if i > 0 {
			dst = append(dst, comma...)
		}
		switch at := int(members.Start) + i; v.Type.Kind {
		case types.KindArray:
			dst = p.Append(dst, v.Children[0], at)
		case types.KindMap:
			entries := v.Children[0].Children
			dst = p.Append(append(p.Append(dst, entries[0], at), " -> "...), entries[1], at)
		default:
			if p.Style == HiveStyle {
				dst = append(dst, `"`+v.Type.Fields[i].Name+`":`...)
			}
			dst = p.Append(dst, v.Children[i], row)
		}
	}
	return append(dst, brackets[1])
}

// appendSortedMap writes entries in the order of their texts, as spark-sql does.
func (p Printer) appendSortedMap(dst []byte, entries []*vector.Vector, span vector.Span) []byte {
	var room [32][2]int
	start, texts := len(dst), room[:0]
	for at := int(span.Start); at < int(span.Start+span.Len); at++ {
		from := len(dst)
		dst = p.Append(append(p.Append(dst, entries[0], at), ':'), entries[1], at)
		texts = append(texts, [2]int{from, len(dst)})
	}
	slices.SortFunc(texts, func(a, b [2]int) int { return bytes.Compare(dst[a[0]:a[1]], dst[b[0]:b[1]]) })
	unsorted := len(dst)
	dst = append(dst, '{')
	for i, text := range texts {
		dst = append(append(dst, ","[:min(i, 1)]...), dst[text[0]:text[1]]...)
	}
	return append(slices.Delete(dst, start, unsorted), '}')
}
