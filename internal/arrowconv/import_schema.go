package arrowconv

import (
	"github.com/apache/arrow/go/v15/arrow"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
)

// ImportSchema returns the SQL columns that hold the values of some Arrow fields.
func ImportSchema(from []arrow.Field) (types.Schema, error) {
	to := make(types.Schema, len(from))
	for i, field := range from {
		t, err := ImportType(field.Type)
		if err != nil {
			return nil, err
		}
		to[i] = types.Field{Name: field.Name, Type: t}
	}
	return to, nil
}

var importedTypes = map[arrow.Type]types.Type{
	arrow.NULL: types.Null, arrow.BOOL: types.Boolean,
	arrow.INT8: types.Byte, arrow.INT16: types.Short, arrow.INT32: types.Int, arrow.INT64: types.Long,
	arrow.UINT8: types.Short, arrow.UINT16: types.Int, arrow.UINT32: types.Long, arrow.UINT64: types.Decimal(20, 0),
	arrow.FLOAT16: types.Float, arrow.FLOAT32: types.Float, arrow.FLOAT64: types.Double,
	arrow.STRING: types.String, arrow.LARGE_STRING: types.String, arrow.STRING_VIEW: types.String,
	arrow.BINARY: types.Binary, arrow.LARGE_BINARY: types.Binary, arrow.BINARY_VIEW: types.Binary, arrow.FIXED_SIZE_BINARY: types.Binary,
	arrow.DATE32: types.Date, arrow.DATE64: types.Date,
	arrow.INTERVAL_MONTHS: types.Interval(types.Year, types.Month), arrow.DURATION: types.Interval(types.Day, types.Second),
}

// ImportType returns the SQL type that holds the values of an Arrow type.
func ImportType(from arrow.DataType) (types.Type, error) {
	switch t := from.(type) {
	case *arrow.DictionaryType:
		return ImportType(t.ValueType)
	case *arrow.TimestampType:
		if t.TimeZone == "" {
			return types.TimestampNTZ, nil
		}
		return types.Timestamp, nil
	case *arrow.Decimal128Type:
		if 0 <= t.Scale && t.Scale <= t.Precision && 0 < t.Precision && t.Precision <= types.MaxPrecision {
			return types.Decimal(int(t.Precision), int(t.Scale)), nil
		}
	case *arrow.StructType:
		fields, err := ImportSchema(t.Fields())
		return types.Struct(fields...), err
	case *arrow.MapType:
		entry, err := ImportSchema([]arrow.Field{t.KeyField(), t.ItemField()})
		if err != nil {
			return types.Null, err
		}
		return types.Map(entry[0].Type, entry[1].Type), nil
	case arrow.ListLikeType:
		element, err := ImportType(t.Elem())
		return types.Array(element), err
	}
	if t, ok := importedTypes[from.ID()]; ok {
		return t, nil
	}
	return types.Null, sqlerr.New("UNSUPPORTED_ARROWTYPE", "The Arrow type %s has no SQL type.", from)
}
