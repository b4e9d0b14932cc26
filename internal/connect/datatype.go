package connect

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/sql/spark"
)

// plainTypes has the types without parameters, by their fields in pb.DataType.
var plainTypes = map[protoreflect.Name]types.Type{
	"null": types.Null, "boolean": types.Boolean, "byte": types.Byte, "short": types.Short, "integer": types.Int, "long": types.Long,
	"float": types.Float, "double": types.Double, "string": types.String, "binary": types.Binary, "date": types.Date,
	"timestamp": types.Timestamp, "timestamp_ntz": types.TimestampNTZ, "calendar_interval": types.CalendarInterval,
	"time": types.Time, "variant": types.Variant,
}

func or[T any](given *T, otherwise T) T {
	if given == nil {
		return otherwise
	}
	return *given
}

func (t *translator) dataType(d *pb.DataType) types.Type {
	switch kind := d.GetKind().(type) {
	case *pb.DataType_String_:
		if collation := kind.String_.GetCollation(); collation != "" && collation != "UTF8_BINARY" {
			t.fail(sqlerr.Unsupported("the collation %s", collation))
		}
		return types.String
	case *pb.DataType_Char_, *pb.DataType_VarChar_:
		return types.String
	case *pb.DataType_Decimal_:
		return t.decimalType(int(or(kind.Decimal.Precision, 10)), int(kind.Decimal.GetScale()))
	case *pb.DataType_YearMonthInterval_:
		return t.intervalType(types.Year, types.Month, kind.YearMonthInterval.StartField, kind.YearMonthInterval.EndField)
	case *pb.DataType_DayTimeInterval_:
		return t.intervalType(types.Day, types.Second, kind.DayTimeInterval.StartField, kind.DayTimeInterval.EndField)
	case *pb.DataType_Array_:
		array := types.Array(t.dataType(kind.Array.ElementType))
		array.Fields[0].NotNull = !kind.Array.ContainsNull
		return array
	case *pb.DataType_Map_:
		entries := types.Map(t.dataType(kind.Map.KeyType), t.dataType(kind.Map.ValueType))
		entries.Fields[1].NotNull = !kind.Map.ValueContainsNull
		return entries
	case *pb.DataType_Struct_:
		var fields []types.Field
		for _, field := range kind.Struct.Fields {
			fields = append(fields, types.Field{Name: field.Name, Type: t.dataType(field.DataType), NotNull: !field.Nullable})
		}
		return types.Struct(fields...)
	case *pb.DataType_Unparsed_:
		parsed, _ := t.parseType(kind.Unparsed.DataTypeString)
		return parsed
	}
	if field := chosen(d.ProtoReflect()); field != nil {
		if plain, ok := plainTypes[field.Name()]; ok {
			return plain
		}
	}
	t.fail(refusal(d))
	return types.Null
}

func (t *translator) decimalType(precision, scale int) types.Type {
	if scale < 0 || precision < max(scale, 1) || precision > types.MaxPrecision {
		t.fail(sqlerr.New("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "There is no type DECIMAL(%d,%d).", precision, scale))
		return types.Null
	}
	return types.Decimal(precision, scale)
}

// intervalType takes fields that count from the longest unit of their kind.
func (t *translator) intervalType(longest, shortest types.Unit, start, end *int32) types.Type {
	last := int32(shortest - longest)
	from, to := or(start, 0), or(end, or(start, last))
	if from < 0 || to < from || to > last {
		t.fail(errInvalidPlan("An interval cannot go from field %d to field %d.", from, to))
		return types.Null
	}
	return types.Interval(longest+types.Unit(from), longest+types.Unit(to))
}

// jsonType has what Spark's JSON form of a type says besides its DDL.
type jsonType struct {
	ElementType       jsontext.Value `json:"elementType"`
	ValueType         jsontext.Value `json:"valueType"`
	KeyType           jsontext.Value `json:"keyType"`
	ContainsNull      bool           `json:"containsNull"`
	ValueContainsNull bool           `json:"valueContainsNull"`
	Fields            []struct {
		Type     jsontext.Value `json:"type"`
		Nullable bool           `json:"nullable"`
		Metadata jsontext.Value `json:"metadata"`
	} `json:"fields"`
}

// markNotNull sets the flags within a type from its JSON form, and returns the metadata of its fields.
func markNotNull(t types.Type, text jsontext.Value) (metadata []string) {
	var written jsonType
	if !t.IsNested() || json.Unmarshal(text, &written) != nil {
		return nil
	}
	mark := func(i int, nullable bool, text jsontext.Value) {
		t.Fields[i].NotNull = !nullable
		markNotNull(t.Fields[i].Type, text)
	}
	switch t.Kind {
	case types.KindArray:
		mark(0, written.ContainsNull, written.ElementType)
	case types.KindMap:
		mark(0, false, written.KeyType)
		mark(1, written.ValueContainsNull, written.ValueType)
	default:
		for i, field := range written.Fields[:min(len(written.Fields), len(t.Fields))] {
			mark(i, field.Nullable, field.Type)
			if metadata = append(metadata, string(field.Metadata)); metadata[i] == "{}" {
				metadata[i] = ""
			}
		}
	}
	return metadata
}

// parseType reads a type in Spark's JSON form, a list of columns, or a type in SQL. Only the first has metadata for its fields.
func (t *translator) parseType(text string) (_ types.Type, metadata []string) {
	if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, `"`) {
		ddl, err := types.JSONToDDL([]byte(text))
		switch {
		case err != nil:
			t.fail(sqlerr.New("INVALID_SCHEMA.PARSE_ERROR", "The schema is not in Spark's JSON form: %v.", err))
		case strings.Contains(ddl, "udt<"):
			t.fail(sqlerr.Unsupported("user-defined types, such as the vectors of machine learning"))
		case strings.Contains(text, `"__COLLATIONS"`):
			t.fail(sqlerr.Unsupported("collations"))
		}
		parsed, err := spark.ParseType(ddl, spark.Options{})
		t.fail(errSyntax(ddl, err))
		return parsed, markNotNull(parsed, jsontext.Value(text))
	}
	parsed, err := spark.ParseType(text, t.syntax())
	if err != nil {
		var columns types.Schema
		columns, err = spark.ParseSchema(text, t.syntax())
		parsed = types.Struct(columns...)
	}
	t.fail(errSyntax(text, err))
	return parsed, nil
}

// columnsOf returns the fields of a struct, or else one column of the type.
func columnsOf(t types.Type) types.Schema {
	if t.IsStruct() {
		return append(types.Schema{}, t.Fields...)
	}
	return types.Schema{{Name: "value", Type: t}}
}

// schemaOf returns the columns of a query, with their metadata.
func schemaOf(query *engine.Query) *pb.DataType {
	schema := typeMessage(types.Struct(query.StrictSchema()...))
	for i, field := range schema.GetStruct().Fields {
		if declared := query.Declared(i); declared.Metadata != "" {
			field.Metadata = &declared.Metadata
		} else if declared.Comment != "" {
			encoded, _ := json.Marshal(map[string]string{"comment": declared.Comment}, jsontext.AllowInvalidUTF8(true)) // Nothing else can fail.
			field.Metadata = new(string(encoded))
		}
	}
	return schema
}

func typeMessage(t types.Type) *pb.DataType {
	d := &pb.DataType{}
	switch {
	case t.Kind == types.KindDecimal:
		d.Kind = &pb.DataType_Decimal_{Decimal: &pb.DataType_Decimal{Precision: new(int32(t.Precision)), Scale: new(int32(t.Scale))}}
	case t.Kind == types.KindYearMonth:
		d.Kind = &pb.DataType_YearMonthInterval_{YearMonthInterval: &pb.DataType_YearMonthInterval{StartField: new(int32(t.From)), EndField: new(int32(t.To))}}
	case t.Kind == types.KindDayTime:
		d.Kind = &pb.DataType_DayTimeInterval_{DayTimeInterval: &pb.DataType_DayTimeInterval{StartField: new(int32(t.From - types.Day)), EndField: new(int32(t.To - types.Day))}}
	case t.Kind == types.KindArray:
		d.Kind = &pb.DataType_Array_{Array: &pb.DataType_Array{ElementType: typeMessage(t.Element()), ContainsNull: !t.Fields[0].NotNull}}
	case t.Kind == types.KindMap:
		d.Kind = &pb.DataType_Map_{Map: &pb.DataType_Map{KeyType: typeMessage(t.Fields[0].Type), ValueType: typeMessage(t.Fields[1].Type), ValueContainsNull: !t.Fields[1].NotNull}}
	case t.IsStruct():
		fields := make([]*pb.DataType_StructField, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = &pb.DataType_StructField{Name: field.Name, DataType: typeMessage(field.Type), Nullable: !field.NotNull}
		}
		d.Kind = &pb.DataType_Struct_{Struct: &pb.DataType_Struct{Fields: fields}}
	default:
		for name, plain := range plainTypes {
			if m := d.ProtoReflect(); plain.Equal(t) {
				m.Mutable(m.Descriptor().Fields().ByName(name))
			}
		}
		if text := d.GetString_(); text != nil {
			text.Collation = "UTF8_BINARY"
		}
	}
	return d
}

// writeTree draws a type's members as printSchema does, to some depth.
func writeTree(out *strings.Builder, t types.Type, indent string, depth int) {
	for i, field := range t.Fields {
		if depth == 0 || t.Opaque != types.Plain {
			return
		}
		name := field.Type.String()
		if renamed, ok := treeNames[field.Type.Kind]; ok && field.Type.Opaque == types.Plain {
			name = renamed
		}
		flag := fmt.Sprintf(" (%s = %t)", cmp.Or(nullFlags[t.Kind], "nullable"), !field.NotNull)
		if t.Kind == types.KindMap && i == 0 {
			flag = ""
		}
		fmt.Fprintf(out, "%s-- %s: %s%s\n", indent, field.Name, name, flag)
		writeTree(out, field.Type, indent+"    |", depth-1)
	}
}

var (
	treeNames = map[types.Kind]string{
		types.KindByte: "byte", types.KindShort: "short", types.KindInt: "integer", types.KindLong: "long",
		types.KindArray: "array", types.KindMap: "map", types.KindStruct: "struct",
	}
	nullFlags = map[types.Kind]string{types.KindArray: "containsNull", types.KindMap: "valueContainsNull"}
)
