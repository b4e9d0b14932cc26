package writing

import (
	"encoding/json/v2"
	"slices"

	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/schema"

	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/types"
)

const (
	noFieldID   = -1
	int32Digits = 9
)

func nodesOf(fields []types.Field) (nodes schema.FieldList) {
	for _, field := range fields {
		nodes = append(nodes, nodeOf(field.Name, parquet.Repetitions.Optional, field.Type))
	}
	return nodes
}

// nodeOf lays a type out as Spark does. The constructors fail only for combinations that do not occur here.
func nodeOf(name string, repetition parquet.Repetition, t types.Type) schema.Node {
	group := func(name string, repetition parquet.Repetition, logical schema.LogicalType, fields ...schema.Node) schema.Node {
		return schema.MustGroup(schema.NewGroupNodeLogical(name, repetition, fields, logical, noFieldID))
	}
	switch t.Kind {
	case types.KindStruct:
		return group(name, repetition, nil, nodesOf(t.Fields)...)
	case types.KindArray:
		element := nodeOf("element", parquet.Repetitions.Optional, t.Element())
		return group(name, repetition, schema.NewListLogicalType(), group("list", parquet.Repetitions.Repeated, nil, element))
	case types.KindMap:
		key, value := nodeOf("key", parquet.Repetitions.Required, t.Fields[0].Type), nodeOf("value", parquet.Repetitions.Optional, t.Fields[1].Type)
		return group(name, repetition, schema.MapLogicalType{}, group("key_value", parquet.Repetitions.Repeated, nil, key, value))
	}
	physical, logical := storedAs(t)
	return schema.MustPrimitive(schema.NewPrimitiveNodeLogical(name, repetition, logical, physical, 16, noFieldID))
}

func storedAs(t types.Type) (parquet.Type, schema.LogicalType) {
	var bare schema.NoLogicalType
	switch t.Kind {
	case types.KindNull:
		return parquet.Types.Int32, schema.NullLogicalType{}
	case types.KindBoolean:
		return parquet.Types.Boolean, bare
	case types.KindByte:
		return parquet.Types.Int32, schema.NewIntLogicalType(8, true)
	case types.KindShort:
		return parquet.Types.Int32, schema.NewIntLogicalType(16, true)
	case types.KindInt, types.KindYearMonth:
		return parquet.Types.Int32, bare
	case types.KindFloat:
		return parquet.Types.Float, bare
	case types.KindDouble:
		return parquet.Types.Double, bare
	case types.KindString:
		return parquet.Types.ByteArray, schema.StringLogicalType{}
	case types.KindBinary:
		return parquet.Types.ByteArray, bare
	case types.KindDate:
		return parquet.Types.Int32, schema.DateLogicalType{}
	case types.KindTimestamp, types.KindTimestampNTZ:
		return parquet.Types.Int64, schema.NewTimestampLogicalType(t.Kind == types.KindTimestamp, schema.TimeUnitMicros)
	case types.KindDecimal:
		logical := schema.NewDecimalLogicalType(int32(t.Precision), int32(t.Scale))
		if t.Precision <= int32Digits {
			return parquet.Types.Int32, logical
		} else if t.Precision > decimal.NarrowDigits {
			return parquet.Types.FixedLenByteArray, logical
		}
		return parquet.Types.Int64, logical
	}
	return parquet.Types.Int64, bare
}

// CanStore reports whether Parquet has a form for a type. It has none for a struct without fields, nor for a type that only passes for a struct.
func CanStore(t types.Type) bool {
	return (t.Kind != types.KindStruct || len(t.Fields) > 0 && t.IsStruct()) && !slices.ContainsFunc(t.Fields, func(f types.Field) bool { return !CanStore(f.Type) })
}

// sparkSchema returns the JSON from which Spark learns the types that Parquet lacks.
func sparkSchema(columns types.Schema) (string, error) {
	text, err := json.Marshal(sparkType(types.Struct(columns...)), json.Deterministic(true))
	return string(text), err
}

func sparkType(t types.Type) any {
	type object = map[string]any
	switch t.Kind {
	case types.KindArray:
		return object{"type": "array", "elementType": sparkType(t.Element()), "containsNull": true}
	case types.KindMap:
		return object{"type": "map", "keyType": sparkType(t.Fields[0].Type), "valueType": sparkType(t.Fields[1].Type), "valueContainsNull": true}
	case types.KindStruct:
		fields := make([]object, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = object{"name": field.Name, "type": sparkType(field.Type), "nullable": true, "metadata": object{}}
		}
		return object{"type": "struct", "fields": fields}
	case types.KindByte, types.KindShort, types.KindInt, types.KindLong:
		return [...]string{"byte", "short", "integer", "long"}[t.Kind-types.KindByte]
	}
	return t.String()
}
