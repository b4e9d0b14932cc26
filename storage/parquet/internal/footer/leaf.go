package footer

import (
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
)

// Physical is how a file stores a value, numbered as in a footer.
type Physical int64

// The physical types.
const (
	Boolean Physical = iota
	Int32
	Int64
	Int96
	Float
	Double
	ByteArray
	FixedBytes
)

func (p Physical) String() string {
	return [...]string{"BOOLEAN", "INT32", "INT64", "INT96", "FLOAT", "DOUBLE", "BINARY", "FIXED_LEN_BYTE_ARRAY"}[p]
}

// Leaf says how the values of a Node that is not nested are stored.
type Leaf struct {
	Chunk    int // in each row group
	Physical Physical
	Width    int // of a decoded value in bytes, or 0 for ByteArray

	Unsigned       bool
	Millis, Nanos  bool // A timestamp counts these.
	UUID           bool // It is read as text.
	Void           bool // Every value is NULL, of no type.
	LegacyCalendar bool // Old days are counted in the Julian calendar.
}

func (w writer) mapLeaf(e *element) (types.Type, *Leaf, error) {
	t, err := leafType(e.physical, e.annotation)
	leaf := &Leaf{
		Chunk: e.chunk, Physical: e.physical, Width: [...]int{1, 4, 8, 12, 4, 8, 0, e.length}[e.physical],
		Unsigned: e.annotation.kind == noteUnsigned, Millis: e.physical == Int64 && e.annotation.unit == millis,
		Nanos: e.physical == Int64 && e.annotation.unit == nanos, Void: e.annotation.kind == noteVoid,
	}
	if leaf.UUID = e.annotation.kind == noteUUID && e.physical == FixedBytes && e.length == 16; leaf.UUID {
		return types.String, leaf, nil
	}
	if e.physical == Int96 {
		leaf.LegacyCalendar = w.legacyInt96
	} else if t.Kind == types.KindDate || t.Kind == types.KindTimestamp {
		leaf.LegacyCalendar = w.legacyDatetime
	}
	return t, leaf, err
}

func leafType(physical Physical, a annotation) (types.Type, error) {
	bare := a.kind == noteNone || a.kind == noteFuture || a.kind == noteVoid
	switch {
	case bare, a.kind == noteBSON && physical == ByteArray:
		return [...]types.Type{types.Boolean, types.Int, types.Long, types.Timestamp, types.Float, types.Double, types.Binary, types.Binary}[physical], nil
	case a.kind == noteString && physical == ByteArray:
		return types.String, nil
	case a.kind == noteDate && physical == Int32:
		return types.Date, nil
	case a.kind == noteSigned && physical == Int64 && a.bits == 64:
		return types.Long, nil
	case a.kind == noteUnsigned && physical == Int64 && a.bits == 64:
		return types.Decimal(20, 0), nil
	case (a.kind == noteSigned || a.kind == noteUnsigned) && physical == Int32 && (a.bits == 8 || a.bits == 16 || a.bits == 32):
		size := a.bits / 16
		if a.kind == noteUnsigned {
			size++
		}
		return [...]types.Type{types.Byte, types.Short, types.Int, types.Long}[size], nil
	case a.kind == noteTimestamp && physical == Int64:
		if a.utc {
			return types.Timestamp, nil
		}
		return types.TimestampNTZ, nil
	case a.kind == noteDecimal && a.precision > types.MaxPrecision:
		return types.Null, sqlerr.New("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "Decimal precision %d exceeds max precision %d.", a.precision, types.MaxPrecision)
	case a.kind == noteDecimal && a.precision > 0 && a.precision <= decimalDigits[physical] && a.scale >= 0 && a.scale <= a.precision:
		return types.Decimal(a.precision, a.scale), nil
	case a.kind == noteTime && physical == Int64 && a.unit == micros && !a.utc:
		return types.Null, sqlerr.New("UNSUPPORTED_TIME_TYPE", "The data type TIME is not supported.")
	case a.kind == noteInterval && physical == FixedBytes:
		return types.Null, sqlerr.New("PARQUET_TYPE_NOT_SUPPORTED", "Parquet type not yet supported: %s (%s).", physical, a)
	}
	return types.Null, sqlerr.New("PARQUET_TYPE_ILLEGAL", "Illegal Parquet type: %s (%s).", physical, a)
}

// decimalDigits is the greatest precision of a decimal in each physical type.
var decimalDigits = [...]int{Int32: 9, Int64: 18, ByteArray: types.MaxPrecision, FixedBytes: types.MaxPrecision}
