package govalue

import (
	"math"
	"math/big"
	"reflect"
	"time"
	"unsafe"

	"github.com/gosql/gosql/internal/arrowconv"
	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// newScalarDecoder returns nil if the types do not fit. Only []byte meets NULLs here.
func newScalarDecoder(from types.Type, to target) decoder {
	isText := from.Kind == types.KindString || from.Kind == types.KindBinary
	switch {
	case to.Type == reflect.TypeFor[time.Time]():
		return newTimeDecoder(from)
	case to.Type == reflect.TypeFor[time.Duration]():
		return newDurationDecoder(from, to)
	case from.Kind == types.KindDecimal:
		return newDecimalDecoder(from, to)
	case from.IsNumeric() || from.Kind == types.KindYearMonth:
		return newNumberDecoder(from, to)
	case from.Kind == types.KindBoolean && to.Kind() == reflect.Bool:
		return perValue(func(b bool) bool { return b })
	case isText && to.Kind() == reflect.String:
		return decodeStrings
	case isText && to.Kind() == reflect.Slice && to.Elem().Kind() == reflect.Uint8:
		return decodeBytes
	}
	return nil
}

// perValue is for conversions that cost more than a call does.
func perValue[From vector.Value, To any](convert func(From) To) decoder {
	return func(v *vector.Vector, out slots) error {
		for i, value := range v.Values[From]() {
			*(*To)(out.at(i)) = convert(value)
		}
		return nil
	}
}

type number interface {
	vector.Integer | vector.Float
}

func newNumberDecoder(from types.Type, to target) decoder {
	switch vector.LayoutOf(from) {
	case vector.Int8s:
		return widenTo[int8](to, true)
	case vector.Int16s:
		return widenTo[int16](to, true)
	case vector.Int32s:
		return widenTo[int32](to, true)
	case vector.Int64s:
		return widenTo[int64](to, true)
	case vector.Float32s:
		if to.Kind() == reflect.Float32 {
			return decodeNumbers[float32, float32]
		}
		return widenTo[float32](to, false)
	}
	return widenTo[float64](to, false)
}

func widenTo[From number](to target, integral bool) decoder {
	if to.Kind() == reflect.Float64 {
		return decodeNumbers[From, float64]
	}
	if !integral || to.Kind() < reflect.Int || to.Kind() > reflect.Int64 || to.Size() < unsafe.Sizeof(From(0)) {
		return nil
	}
	return map[uintptr]decoder{
		1: decodeNumbers[From, int8], 2: decodeNumbers[From, int16], 4: decodeNumbers[From, int32], 8: decodeNumbers[From, int64],
	}[to.Size()]
}

func decodeNumbers[From, To number](v *vector.Vector, out slots) error {
	for i, value := range v.Values[From]() {
		*(*To)(out.at(i)) = To(value)
	}
	return nil
}

func newDecimalDecoder(from types.Type, to target) decoder {
	scale := int(from.Scale)
	switch {
	case to.Kind() == reflect.Float64:
		return perDecimal(func(d decimal.Int128, out *float64) { *out = decimal.Float64(d, scale) })
	case to.Kind() == reflect.String:
		var text []byte
		return perDecimal(func(d decimal.Int128, out *string) {
			text = decimal.Append(text[:0], d, scale)
			*out = string(text)
		})
	case to.Type == reflect.TypeFor[big.Rat]():
		unit := decimal.Pow10(scale).Big()
		return perDecimal(func(d decimal.Int128, out *big.Rat) { out.SetFrac(d.Big(), unit) })
	}
	return nil
}

func perDecimal[To any](set func(decimal.Int128, *To)) decoder {
	return func(v *vector.Vector, out slots) error {
		for i := range v.Len {
			set(v.Decimal(i), (*To)(out.at(i)))
		}
		return nil
	}
}

func newTimeDecoder(from types.Type) decoder {
	switch from.Kind {
	case types.KindDate:
		return perValue(datetime.Midnight)
	case types.KindTimestamp, types.KindTimestampNTZ:
		return perValue(func(micros int64) time.Time { return time.UnixMicro(micros).UTC() })
	}
	return nil
}

func newDurationDecoder(from types.Type, to target) decoder {
	if from.Kind != types.KindDayTime {
		return nil
	}
	const most = int64(math.MaxInt64 / time.Microsecond)
	return func(v *vector.Vector, out slots) error {
		for i, micros := range v.Values[int64]() {
			if micros < -most || micros > most {
				return sqlerr.New("CAST_OVERFLOW", "An interval of over 292 years does not fit %s, which is a time.Duration.", to.path)
			}
			*(*time.Duration)(out.at(i)) = time.Duration(micros) * time.Microsecond
		}
		return nil
	}
}

func decodeStrings(v *vector.Vector, out slots) error {
	all := arrowconv.PackBytes(v)
	text := unsafe.String(unsafe.SliceData(all), len(all))
	for i, view := range v.Values[vector.View]() {
		*(*string)(out.at(i)), text = text[:view.Len()], text[view.Len():]
	}
	return nil
}

func decodeBytes(v *vector.Vector, out slots) error {
	all := arrowconv.PackBytes(v)
	for i, view := range v.Values[vector.View]() {
		if n := view.Len(); !v.IsNull(i) {
			*(*[]byte)(out.at(i)), all = all[:n:n], all[n:]
		}
	}
	return nil
}
