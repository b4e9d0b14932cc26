package arrowconv

import (
	"github.com/apache/arrow/go/v15/arrow"

	"github.com/gosql/gosql/internal/types"
)

// Schema returns the Arrow schema of some columns.
func Schema(schema types.Schema) *arrow.Schema { return arrow.NewSchema(fields(schema), nil) }

func fields(from []types.Field) []arrow.Field {
	to := make([]arrow.Field, len(from))
	for i, field := range from {
		to[i] = arrow.Field{Name: field.Name, Type: dataType(field.Type), Nullable: true}
	}
	return to
}

var plainTypes = [...]arrow.DataType{
	types.KindNull:         arrow.Null,
	types.KindBoolean:      arrow.FixedWidthTypes.Boolean,
	types.KindByte:         arrow.PrimitiveTypes.Int8,
	types.KindShort:        arrow.PrimitiveTypes.Int16,
	types.KindInt:          arrow.PrimitiveTypes.Int32,
	types.KindLong:         arrow.PrimitiveTypes.Int64,
	types.KindFloat:        arrow.PrimitiveTypes.Float32,
	types.KindDouble:       arrow.PrimitiveTypes.Float64,
	types.KindString:       arrow.BinaryTypes.String,
	types.KindBinary:       arrow.BinaryTypes.Binary,
	types.KindDate:         arrow.FixedWidthTypes.Date32,
	types.KindTimestamp:    &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: "UTC"},
	types.KindTimestampNTZ: &arrow.TimestampType{Unit: arrow.Microsecond},
	types.KindYearMonth:    arrow.FixedWidthTypes.MonthInterval,
	types.KindDayTime:      arrow.FixedWidthTypes.Duration_us,
}

func dataType(t types.Type) arrow.DataType {
	switch t.Kind {
	case types.KindDecimal:
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case types.KindArray:
		return arrow.ListOfField(fields(t.Fields)[0])
	case types.KindMap:
		return arrow.MapOf(dataType(t.Fields[0].Type), dataType(t.Fields[1].Type))
	case types.KindStruct:
		return arrow.StructOf(fields(t.Fields)...)
	}
	return plainTypes[t.Kind]
}
