package term

import (
	"math"
	"reflect"
	"strconv"
	"time"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/dataframe/internal/govalue"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

// Operand takes a column, or a constant of one of the types of dataframe.Operand. Nil is NULL.
func Operand(value any) Term {
	if t, ok := asTerm(value); ok {
		return t
	}
	l := literal(value)
	l.At = callsite.Here()
	return Term{expr: l}
}

// Constant is Operand for a value of any type that a column can have.
func Constant(value any) Term {
	_, isColumn := asTerm(value)
	if kind := reflect.ValueOf(value).Kind(); isColumn || kind <= reflect.Uint64 || kind == reflect.Float32 || kind == reflect.Float64 || kind == reflect.String {
		return Operand(value)
	}
	at := callsite.Here()
	encoded, err := govalue.EncodeValue(value)
	return Term{expr: &spec.Value{At: at, Value: encoded}, err: sqlerr.Place(err, at)}
}

func literal(value any) *spec.Literal {
	switch v := value.(type) {
	case nil:
		return &spec.Literal{}
	case []byte:
		return &spec.Literal{Type: types.Binary, Text: string(v)}
	case time.Time:
		return &spec.Literal{Type: types.Timestamp, Text: v.UTC().Format(time.RFC3339Nano)}
	case time.Duration:
		return &spec.Literal{Type: types.Interval(types.Day, types.Second), Int: v.Microseconds()}
	}
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Bool:
		return spec.NewBool(callsite.Here(), v.Bool())
	case reflect.String:
		return &spec.Literal{Type: types.String, Text: v.String()}
	case reflect.Float32:
		return &spec.Literal{Type: types.Float, Float: v.Float()}
	case reflect.Float64:
		return &spec.Literal{Type: types.Double, Float: v.Float()}
	case reflect.Int8:
		return &spec.Literal{Type: types.Byte, Int: v.Int()}
	case reflect.Int16:
		return &spec.Literal{Type: types.Short, Int: v.Int()}
	case reflect.Int64:
		return &spec.Literal{Type: types.Long, Int: v.Int()}
	case reflect.Int, reflect.Int32:
		return integer(v.Int())
	default:
		if v.Uint() > math.MaxInt64 {
			text := strconv.FormatUint(v.Uint(), 10)
			return &spec.Literal{Type: types.Decimal(len(text), 0), Text: text}
		}
		return integer(int64(v.Uint()))
	}
}

// integer has the type that the same number has in SQL.
func integer(n int64) *spec.Literal {
	if n == int64(int32(n)) {
		return &spec.Literal{Type: types.Int, Int: n}
	}
	return &spec.Literal{Type: types.Long, Int: n}
}
