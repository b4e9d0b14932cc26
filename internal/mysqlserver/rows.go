package mysqlserver

import (
	"context"
	"fmt"
	"math"
	"slices"

	"vitess.io/vitess/go/mysql"
	"vitess.io/vitess/go/mysql/collations"
	"vitess.io/vitess/go/sqltypes"
	"vitess.io/vitess/go/vt/proto/query"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/output"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Text is always UTF-8, and compares by its bytes.
const charset, collation, collationID = "utf8mb4", "utf8mb4_bin", 46

// columnType is how MySQL knows a type.
type columnType struct {
	wire             query.Type
	name             string // as in CREATE TABLE
	length, decimals uint32 // as the protocol has them
	digits           int    // of a number
}

func columnTypeOf(t types.Type) columnType {
	const floating, mostText = 31, math.MaxUint16
	switch t.Kind {
	case types.KindNull:
		return columnType{wire: sqltypes.Null, name: "binary(0)"}
	case types.KindBoolean:
		return columnType{sqltypes.Int8, "tinyint(1)", 1, 0, 3}
	case types.KindByte:
		return columnType{sqltypes.Int8, "tinyint", 4, 0, 3}
	case types.KindShort:
		return columnType{sqltypes.Int16, "smallint", 6, 0, 5}
	case types.KindInt:
		return columnType{sqltypes.Int32, "int", 11, 0, 10}
	case types.KindLong:
		return columnType{sqltypes.Int64, "bigint", 20, 0, 19}
	case types.KindDecimal: // The length counts a sign, and the point.
		return columnType{sqltypes.Decimal, fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale), uint32(t.Precision + 1 + min(t.Scale, 1)), uint32(t.Scale), int(t.Precision)}
	case types.KindFloat:
		return columnType{sqltypes.Float32, "float", 12, floating, 12}
	case types.KindDouble:
		return columnType{sqltypes.Float64, "double", 22, floating, 22}
	case types.KindBinary:
		return columnType{wire: sqltypes.Blob, name: "longblob", length: math.MaxUint32}
	case types.KindDate:
		return columnType{wire: sqltypes.Date, name: "date", length: 10}
	case types.KindTimestamp:
		return columnType{wire: sqltypes.Timestamp, name: "timestamp(6)", length: 26, decimals: 6}
	case types.KindTimestampNTZ:
		return columnType{wire: sqltypes.Datetime, name: "datetime(6)", length: 26, decimals: 6}
	}
	switch {
	case t.Opaque == types.OpaqueTime:
		return columnType{wire: sqltypes.Time, name: "time(6)", length: 17, decimals: 6}
	case t.IsNested() && t.Opaque != types.OpaqueInterval:
		return columnType{wire: sqltypes.TypeJSON, name: "json", length: math.MaxUint32}
	}
	return columnType{wire: sqltypes.VarChar, name: "text", length: 4 * mostText}
}

func fieldsOf(schema types.Schema) []*query.Field {
	fields := make([]*query.Field, len(schema))
	for i, column := range schema {
		t, id := columnTypeOf(column.Type), collations.ID(collations.CollationBinaryID)
		if t.wire == sqltypes.VarChar || t.wire == sqltypes.TypeJSON {
			id = collationID
		}
		fields[i] = &query.Field{
			Name: column.Name, OrgName: column.Name, Type: t.wire, Charset: uint32(id), ColumnLength: t.length, Decimals: t.decimals, Flags: mysql.FlagsForColumn(t.wire, id),
		}
	}
	return fields
}

// sendRows runs a query and sends each batch as it comes, so a slow client slows the query.
func sendRows(ctx context.Context, q *engine.Query, send func(*sqltypes.Result) error) error {
	rows := newRowEncoder(fieldsOf(q.Schema()), q.Zone())
	err := q.Run(ctx, func(batch *vector.Batch) error {
		result, err := rows.encode(batch)
		if err != nil {
			return err
		} else if ctx.Err() != nil {
			return ctx.Err()
		}
		return send(result)
	})
	if err != nil {
		return err
	}
	return send(&sqltypes.Result{Fields: rows.result.Fields}) // in case there was no batch
}

// rowEncoder turns batches into text, from which Vitess makes the binary form too.
type rowEncoder struct {
	printer    function.Printer
	appendJSON func(dst []byte, v *vector.Vector, row int) []byte
	result     sqltypes.Result
	values     []sqltypes.Value
	text       []byte
}

func newRowEncoder(fields []*query.Field, zone datetime.Zone) *rowEncoder {
	return &rowEncoder{printer: function.Printer{Zone: zone}, appendJSON: output.JSONAppender(zone), result: sqltypes.Result{Fields: fields}}
}

// encode returns rows that are valid as long as the batch is, and until the next call.
func (e *rowEncoder) encode(batch *vector.Batch) (*sqltypes.Result, error) {
	width := len(batch.Columns)
	e.values, e.text = slices.Grow(e.values[:0], width*batch.Len)[:width*batch.Len], e.text[:0]
	for i, column := range batch.Columns {
		wire := e.result.Fields[i].Type
		isDate := column.Type.IsDatetime()
		for row := range batch.Len {
			value := sqltypes.NULL
			if flat, at := column.At(row); !flat.IsNull(at) {
				text := e.textOf(flat, at, wire)
				if isDate && (text[0] == '+' || text[0] == '-') {
					return nil, newError(outOfRange, "MySQL's protocol has only the years 0 to 9999, but the column %s holds %s. Cast it to CHAR.", e.result.Fields[i].Name, text)
				}
				value = sqltypes.MakeTrusted(wire, text)
			}
			e.values[row*width+i] = value
		}
	}
	e.result.Rows = slices.AppendSeq(e.result.Rows[:0], slices.Chunk(e.values, width))
	return &e.result, nil
}

func (e *rowEncoder) textOf(v *vector.Vector, row int, wire query.Type) []byte {
	start := len(e.text)
	switch {
	case v.Layout == vector.Views:
		return v.Bytes(row)
	case v.Layout == vector.Bools:
		e.text = append(e.text, '0'+byte(vector.Bit(v.Values[bool]()[row])))
	case wire == sqltypes.TypeJSON:
		e.text = e.appendJSON(e.text, v, row)
	default:
		e.text = e.printer.Append(e.text, v, row)
	}
	return e.text[start:]
}
