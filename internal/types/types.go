// Package types describes Spark SQL's data types and the rules that relate them.
package types

import (
	"slices"
)

// Kind is a data type without its parameters.
type Kind uint8

// The numeric kinds stand in the order in which they widen.
const (
	KindNull Kind = iota
	KindBoolean
	KindByte
	KindShort
	KindInt
	KindLong
	KindDecimal
	KindFloat
	KindDouble
	KindString
	KindBinary
	KindDate         // days since 1970-01-01
	KindTimestamp    // microseconds since the epoch
	KindTimestampNTZ // microseconds since 1970-01-01 00:00 on a wall clock
	KindYearMonth    // an interval in months
	KindDayTime      // an interval in microseconds
	KindArray
	KindMap
	KindStruct
)

// Unit is a field of an interval type.
type Unit uint8

// The units, from the longest to the shortest.
const (
	Year Unit = iota
	Month
	Day
	Hour
	Minute
	Second
)

// MaxPrecision is the most digits that a decimal holds.
const MaxPrecision = 38

// Type is a data type. It is immutable, and the zero Type is that of a bare NULL.
type Type struct {
	Kind             Kind
	Precision, Scale int8   // of a decimal
	From, To         Unit   // of an interval
	Opaque           Opaque // of a struct
	// Fields are a struct's fields, an array's element, or a map's key and value.
	Fields []Field
}

// Opaque marks a struct as the storage of a type of its own. Only functions see the difference.
type Opaque uint8

// The types that are stored as structs.
const (
	Plain Opaque = iota
	OpaqueInterval
	OpaqueTime
	OpaqueVariant
)

// Field is a named member of a struct or a schema.
type Field struct {
	Name    string
	Type    Type
	NotNull bool
}

// Schema lists the columns of a table.
type Schema []Field

// The types that take no parameters.
var (
	Null         = Type{Kind: KindNull}
	Boolean      = Type{Kind: KindBoolean}
	Byte         = Type{Kind: KindByte}
	Short        = Type{Kind: KindShort}
	Int          = Type{Kind: KindInt}
	Long         = Type{Kind: KindLong}
	Float        = Type{Kind: KindFloat}
	Double       = Type{Kind: KindDouble}
	String       = Type{Kind: KindString}
	Binary       = Type{Kind: KindBinary}
	Date         = Type{Kind: KindDate}
	Timestamp    = Type{Kind: KindTimestamp}
	TimestampNTZ = Type{Kind: KindTimestampNTZ}

	// CalendarInterval is INTERVAL without fields.
	CalendarInterval = Type{Kind: KindStruct, Opaque: OpaqueInterval, Fields: []Field{{Name: "months", Type: Int}, {Name: "days", Type: Int}, {Name: "microseconds", Type: Long}}}
	// Time is a time of day.
	Time = Type{Kind: KindStruct, Opaque: OpaqueTime, Fields: []Field{{Name: "microseconds", Type: Long}}}
	// Variant is any JSON value, held as its compact text with each object's keys in order.
	Variant = Type{Kind: KindStruct, Opaque: OpaqueVariant, Fields: []Field{{Name: "json", Type: String}}}
)

// Decimal returns DECIMAL(precision, scale), for 0 <= scale <= precision <= MaxPrecision.
func Decimal(precision, scale int) Type {
	return Type{Kind: KindDecimal, Precision: int8(precision), Scale: int8(scale)}
}

// Interval returns INTERVAL from TO to. Both units are at least a month, or both at most a day.
func Interval(from, to Unit) Type {
	if from <= Month {
		return Type{Kind: KindYearMonth, From: from, To: to}
	}
	return Type{Kind: KindDayTime, From: from, To: to}
}

// Array returns ARRAY<element>.
func Array(element Type) Type {
	return Type{Kind: KindArray, Fields: []Field{{Name: "element", Type: element}}}
}

// Map returns MAP<key, value>.
func Map(key, value Type) Type {
	return Type{Kind: KindMap, Fields: []Field{{Name: "key", Type: key, NotNull: true}, {Name: "value", Type: value}}}
}

// Struct returns STRUCT<fields>.
func Struct(fields ...Field) Type { return Type{Kind: KindStruct, Fields: fields} }

// Element returns the type of an array's elements, or of a map's entries as a struct.
func (t Type) Element() Type {
	if t.Kind == KindMap {
		return Struct(t.Fields...)
	}
	return t.Fields[0].Type
}

// IsIntegral reports whether t is TINYINT, SMALLINT, INT or BIGINT.
func (t Type) IsIntegral() bool { return KindByte <= t.Kind && t.Kind <= KindLong }

// IsFloating reports whether t is FLOAT or DOUBLE.
func (t Type) IsFloating() bool { return t.Kind == KindFloat || t.Kind == KindDouble }

// IsNumeric reports whether t is integral, floating or a decimal.
func (t Type) IsNumeric() bool { return KindByte <= t.Kind && t.Kind <= KindDouble }

// IsDatetime reports whether t is a date or a timestamp.
func (t Type) IsDatetime() bool { return KindDate <= t.Kind && t.Kind <= KindTimestampNTZ }

// IsInterval reports whether t is an interval of either kind.
func (t Type) IsInterval() bool { return t.Kind == KindYearMonth || t.Kind == KindDayTime }

// IsNested reports whether t is an array, a map or a struct.
func (t Type) IsNested() bool { return t.Kind >= KindArray }

// IsStruct reports whether users see t as a struct.
func (t Type) IsStruct() bool { return t.Kind == KindStruct && t.Opaque == Plain }

// Contains reports whether t, or any type within it, is of the given kind.
func (t Type) Contains(kind Kind) bool {
	return t.Kind == kind || slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.Contains(kind) })
}

// Equal reports whether two types are the same, but for where they allow NULL.
func (t Type) Equal(u Type) bool {
	return t.Kind == u.Kind && t.Precision == u.Precision && t.Scale == u.Scale && t.From == u.From && t.To == u.To && t.Opaque == u.Opaque &&
		slices.EqualFunc(t.Fields, u.Fields, func(a, b Field) bool { return a.Name == b.Name && a.Type.Equal(b.Type) })
}

// Types returns the type of each column.
func (s Schema) Types() []Type {
	all := make([]Type, len(s))
	for i, field := range s {
		all[i] = field.Type
	}
	return all
}
