package connect

import (
	"strings"
	"time"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql/spark"
)

// nowhere is the place of all that is translated, which has no text.
var nowhere sqlerr.Span

func integer[N int32 | int64](t types.Type, n N) *spec.Literal {
	return &spec.Literal{Type: t, Int: int64(n)}
}

func (t *translator) literal(l *pb.Expression_Literal) spec.Expr {
	switch v := l.GetLiteralType().(type) {
	case *pb.Expression_Literal_Null:
		if v.Null.GetKind() == nil || v.Null.GetNull() != nil {
			return &spec.Literal{}
		}
		return &spec.Value{Value: vector.Nulls(t.dataType(v.Null), 1)}
	case *pb.Expression_Literal_CalendarInterval_:
		value := vector.New(types.CalendarInterval, 1)
		value.Children[0], value.Children[1] = vector.Of(types.Int, v.CalendarInterval.Months), vector.Of(types.Int, v.CalendarInterval.Days)
		value.Children[2] = vector.Of(types.Long, v.CalendarInterval.Microseconds)
		return &spec.Value{Value: value}
	case *pb.Expression_Literal_Array_:
		array := spec.NewCall(nowhere, "array", each(v.Array.Elements, t.literal)...)
		if l.DataType == nil {
			return array
		}
		return &spec.Cast{Expr: array, Type: t.dataType(l.DataType)}
	case *pb.Expression_Literal_Map_:
		return spec.NewCall(nowhere, "map_from_arrays",
			spec.NewCall(nowhere, "array", each(v.Map.Keys, t.literal)...), spec.NewCall(nowhere, "array", each(v.Map.Values, t.literal)...))
	case *pb.Expression_Literal_Struct_:
		return &spec.Cast{Expr: spec.NewCall(nowhere, "struct", each(v.Struct.Elements, t.literal)...), Type: t.dataType(l.DataType)}
	}
	return t.simpleLiteral(l)
}

func (t *translator) simpleLiteral(l *pb.Expression_Literal) *spec.Literal {
	const wallClock = "2006-01-02 15:04:05.999999"
	switch v := l.GetLiteralType().(type) {
	case *pb.Expression_Literal_Null:
		return &spec.Literal{}
	case *pb.Expression_Literal_Boolean:
		return spec.NewBool(nowhere, v.Boolean)
	case *pb.Expression_Literal_Byte:
		return integer(types.Byte, v.Byte)
	case *pb.Expression_Literal_Short:
		return integer(types.Short, v.Short)
	case *pb.Expression_Literal_Integer:
		return integer(types.Int, v.Integer)
	case *pb.Expression_Literal_Long:
		return integer(types.Long, v.Long)
	case *pb.Expression_Literal_Float:
		return &spec.Literal{Type: types.Float, Float: float64(v.Float)}
	case *pb.Expression_Literal_Double:
		return &spec.Literal{Type: types.Double, Float: v.Double}
	case *pb.Expression_Literal_Decimal_:
		return t.decimal(v.Decimal)
	case *pb.Expression_Literal_String_:
		return spec.NewString(nowhere, v.String_)
	case *pb.Expression_Literal_Binary:
		return &spec.Literal{Type: types.Binary, Text: string(v.Binary)}
	case *pb.Expression_Literal_Date:
		return &spec.Literal{Type: types.Date, Text: time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Date)).Format(time.DateOnly)}
	case *pb.Expression_Literal_Timestamp:
		return &spec.Literal{Type: types.Timestamp, Text: time.UnixMicro(v.Timestamp).UTC().Format(wallClock) + "Z"}
	case *pb.Expression_Literal_TimestampNtz:
		return &spec.Literal{Type: types.TimestampNTZ, Text: time.UnixMicro(v.TimestampNtz).UTC().Format(wallClock)}
	case *pb.Expression_Literal_YearMonthInterval:
		return integer(types.Interval(types.Year, types.Month), v.YearMonthInterval)
	case *pb.Expression_Literal_DayTimeInterval:
		return integer(types.Interval(types.Day, types.Second), v.DayTimeInterval)
	}
	t.fail(refusal(l))
	return &spec.Literal{}
}

// decimal has at least the digits of its value, and at least those that the client asks for.
func (t *translator) decimal(d *pb.Expression_Literal_Decimal) *spec.Literal {
	parsed, _ := spark.ParseExpr(strings.TrimPrefix(d.GetValue(), "-")+"BD", spark.Options{})
	exact, ok := parsed.(*spec.Literal)
	if !ok || exact.Type.Kind != types.KindDecimal {
		t.fail(sqlerr.New("INVALID_TYPED_LITERAL", "%q is no decimal of at most %d digits.", d.GetValue(), types.MaxPrecision))
		return &spec.Literal{}
	}
	scale := max(int(exact.Type.Scale), int(d.GetScale()))
	return &spec.Literal{Type: t.decimalType(max(int(exact.Type.Precision), int(d.GetPrecision()), scale), scale), Text: d.Value}
}

// literalMessage returns the first row of a flat vector.
func literalMessage(v *vector.Vector) (*pb.Expression_Literal, error) {
	l := &pb.Expression_Literal{}
	switch kind := v.Type.Kind; {
	case v.IsNull(0):
		l.LiteralType = &pb.Expression_Literal_Null{Null: typeMessage(v.Type)}
	case kind == types.KindBoolean:
		l.LiteralType = &pb.Expression_Literal_Boolean{Boolean: v.Values[bool]()[0]}
	case v.Type.IsIntegral():
		l.LiteralType = &pb.Expression_Literal_Long{Long: v.Int(0)}
	case v.Type.IsFloating():
		l.LiteralType = &pb.Expression_Literal_Double{Double: v.Float(0)}
	case kind == types.KindDecimal:
		text := string(function.Printer{Style: function.CastStyle}.Append(nil, v, 0))
		l.LiteralType = &pb.Expression_Literal_Decimal_{Decimal: &pb.Expression_Literal_Decimal{Value: text, Precision: new(int32(v.Type.Precision)), Scale: new(int32(v.Type.Scale))}}
	case kind == types.KindString:
		l.LiteralType = &pb.Expression_Literal_String_{String_: strings.ToValidUTF8(string(v.Bytes(0)), "\ufffd")}
	case kind == types.KindBinary:
		l.LiteralType = &pb.Expression_Literal_Binary{Binary: v.Bytes(0)}
	case kind == types.KindDate:
		l.LiteralType = &pb.Expression_Literal_Date{Date: int32(v.Int(0))}
	case kind == types.KindTimestamp:
		l.LiteralType = &pb.Expression_Literal_Timestamp{Timestamp: v.Int(0)}
	case kind == types.KindTimestampNTZ:
		l.LiteralType = &pb.Expression_Literal_TimestampNtz{TimestampNtz: v.Int(0)}
	case kind == types.KindDayTime:
		l.LiteralType = &pb.Expression_Literal_DayTimeInterval{DayTimeInterval: v.Int(0)}
	default:
		return nil, sqlerr.Unsupported("observing a metric of the type %s", v.Type.SQL())
	}
	return l, nil
}
