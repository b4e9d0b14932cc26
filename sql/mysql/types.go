package mysql

import (
	"strconv"
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql/internal/literal"
)

func (l *lowerer) cast(e sqlparser.Expr, to *sqlparser.ConvertType) spec.Expr {
	name := strings.ToUpper(to.Type)
	l.refuseCharset(to.Charset)
	if name == "UNSIGNED" { // No integer type holds it. As in MySQL, a negative number wraps around.
		return call("pmod", &spec.Cast{Expr: l.expr(e), Type: types.Decimal(20, 0)}, l.number("18446744073709551616"))
	}
	cast := &spec.Cast{Expr: l.expr(e), Type: l.dataType(name, to.Length, to.Scale)}
	if cast.Type.Kind == types.KindString && to.Length != nil {
		return call("substring", cast, l.number("1"), l.number(strconv.Itoa(*to.Length)))
	}
	return cast
}

func (l *lowerer) refuseCharset(charset sqlparser.ColumnCharset) {
	l.refuseIf(charset.Binary, "the BINARY attribute")
	l.refuseIf(charset.Name != "" && !strings.HasPrefix(strings.ToLower(charset.Name), "utf8"), "the character set "+charset.Name)
}

// dataType returns the type that a name in upper case stands for. The caller sees to a string's length.
func (l *lowerer) dataType(name string, length, scale *int) types.Type {
	or := func(parameter *int, absent int) int {
		if parameter == nil {
			return absent
		}
		return *parameter
	}
	switch name {
	case "BOOL", "BOOLEAN":
		return types.Boolean
	case "TINYINT": // An integer's length is only a width for display.
		return types.Byte
	case "SMALLINT":
		return types.Short
	case "MEDIUMINT", "INT", "INTEGER":
		return types.Int
	case "BIGINT", "SIGNED":
		return types.Long
	case "DECIMAL", "NUMERIC":
		t, err := literal.DecimalType(or(length, 10), or(scale, 0))
		l.fail(err)
		return t
	case "FLOAT", "FLOAT4", "FLOAT8", "DOUBLE", "REAL":
		l.refuseIf(scale != nil, name+" with a scale")
		const floatBits = 24
		if (name == "FLOAT" || name == "FLOAT4") && or(length, 0) <= floatBits {
			return types.Float
		}
		return types.Double
	case "CHAR", "NCHAR", "VARCHAR", "TINYTEXT", "TEXT", "MEDIUMTEXT", "LONGTEXT":
		return types.String
	case "BINARY", "VARBINARY", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB":
		l.refuseIf(length != nil, name+" with a length")
		return types.Binary
	case "DATE":
		return types.Date
	case "DATETIME", "TIMESTAMP":
		l.refuseIf(or(length, 6) != 6, name+" with a precision other than 6")
		if name == "DATETIME" {
			return types.TimestampNTZ
		}
		return types.Timestamp
	}
	l.refuse("the type " + name)
	return types.Null
}

func (l *lowerer) columnDefinition(definition *sqlparser.ColumnDefinition) spec.ColumnDefinition {
	t := definition.Type
	name := strings.ToUpper(t.Type)
	l.refuseIf(t.Unsigned, "UNSIGNED")
	l.refuseIf(t.Zerofill, "ZEROFILL")
	l.refuseCharset(t.Charset)
	column := spec.ColumnDefinition{Name: definition.Name.String(), Type: l.dataType(name, t.Length, t.Scale)}
	// MySQL's CHAR reads back without its padding, so it is VARCHAR here.
	if t.Length != nil && (name == "CHAR" || name == "VARCHAR") {
		column.MaxLength = *t.Length
		l.refuseIf(column.MaxLength == 0, name+"(0)")
	} else if name == "CHAR" {
		column.MaxLength = 1
	}
	if t.Options == nil {
		return column
	}
	others := *t.Options
	column.NotNull = others.Null != nil && !*others.Null
	if others.Comment != nil {
		column.Comment = others.Comment.Val
	}
	if _, null := others.Default.(*sqlparser.NullVal); null {
		others.Default, others.DefaultLiteral = nil, false
	}
	if others.Null, others.Comment = nil, nil; others != (sqlparser.ColumnTypeOptions{}) {
		l.refuse("the column option " + outline(&sqlparser.ColumnType{Options: &others}))
	}
	return column
}
