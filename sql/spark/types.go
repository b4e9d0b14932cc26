package spark

import (
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/sql/internal/literal"
)

func simpleType(name string) (types.Type, bool) {
	switch name {
	case "VOID":
		return types.Null, true
	case "BOOLEAN":
		return types.Boolean, true
	case "TINYINT", "BYTE":
		return types.Byte, true
	case "SMALLINT", "SHORT":
		return types.Short, true
	case "INT", "INTEGER":
		return types.Int, true
	case "BIGINT", "LONG":
		return types.Long, true
	case "FLOAT", "REAL":
		return types.Float, true
	case "DOUBLE":
		return types.Double, true
	case "STRING":
		return types.String, true
	case "BINARY":
		return types.Binary, true
	case "DATE":
		return types.Date, true
	case "TIMESTAMP", "TIMESTAMP_LTZ":
		return types.Timestamp, true
	case "TIMESTAMP_NTZ":
		return types.TimestampNTZ, true
	}
	return types.Type{}, false
}

// dataType reads a type. CHAR(n) and VARCHAR(n) are STRING, as in Spark's casts.
func (p *parser) dataType() types.Type {
	p.descend()
	defer p.ascend()
	start := p.start()
	if p.accept("TIMESTAMP", "WITHOUT", "TIME", "ZONE") {
		return types.TimestampNTZ
	}
	name := strings.ToUpper(p.identifier())
	if t, ok := simpleType(name); ok && !p.at("(") {
		p.refuseKeywords("COLLATE")
		return t
	}
	switch name {
	case "DECIMAL", "DEC", "NUMERIC":
		precision, scale := 10, 0
		if p.accept("(") {
			if precision = p.size(); p.accept(",") {
				scale = p.size()
			}
			p.expect(")")
		}
		t, err := literal.DecimalType(precision, scale)
		p.fail(p.since(start), err)
		return t
	case "CHAR", "CHARACTER", "VARCHAR":
		p.stringLength(start)
		return types.String
	case "INTERVAL":
		if _, ok := literal.Field(p.peek(0).key); !ok {
			return types.CalendarInterval
		}
		return p.intervalType(start)
	case "ARRAY", "MAP", "STRUCT":
		return p.nestedType(name, start)
	case "VARIANT":
		return types.Variant
	case "TIME", "GEOMETRY", "GEOGRAPHY":
		p.fail(p.since(start), sqlerr.Unsupported("the type %s", name))
	}
	p.fail(p.since(start), sqlerr.New("UNSUPPORTED_DATATYPE", "Unsupported data type %q.", name))
	return types.Null
}

// stringLength reads the "(n)" of CHAR or VARCHAR.
func (p *parser) stringLength(start int) int {
	if !p.accept("(") {
		p.fail(p.since(start), sqlerr.New("DATATYPE_MISSING_SIZE", "CHAR and VARCHAR require a length, for example VARCHAR(10)."))
	}
	length := p.size()
	p.expect(")")
	p.refuseKeywords("COLLATE")
	return length
}

func (p *parser) intervalType(start int) types.Type {
	from := p.intervalField()
	if !p.accept("TO") {
		return types.Interval(from, from)
	}
	t, err := literal.IntervalType(from, p.intervalField())
	p.fail(p.since(start), err)
	return t
}

func (p *parser) intervalField() types.Unit {
	unit, ok := literal.Field(p.peek(0).key)
	if !ok {
		p.unexpected("YEAR, MONTH, DAY, HOUR, MINUTE or SECOND")
	}
	p.next()
	return unit
}

func (p *parser) nestedType(name string, start int) types.Type {
	if name == "STRUCT" && (p.accept("<>") || p.accept("<", ">")) {
		return types.Struct()
	}
	if !p.accept("<") {
		p.fail(p.since(start), sqlerr.New("INCOMPLETE_TYPE_DEFINITION."+name,
			"The definition of the %s type is incomplete: give its members between < and >.", name))
	}
	defer p.closeAngle()
	switch name {
	case "ARRAY":
		return types.Array(p.dataType())
	case "MAP":
		key := p.dataType()
		p.expect(",")
		return types.Map(key, p.dataType())
	}
	return types.Struct(p.list(p.structField)...)
}

// closeAngle reads one ">", which the lexer may have joined to what follows it.
func (p *parser) closeAngle() {
	if t := p.peek(0); len(t.key) > 1 && t.key[0] == '>' {
		t.key, t.start = t.key[1:], t.start+1
		return
	}
	p.expect(">")
}

func (p *parser) structField() types.Field {
	field := types.Field{Name: p.plainIdentifier()}
	p.accept(":")
	field.Type = p.dataType()
	field.NotNull = p.accept("NOT", "NULL")
	if p.accept("COMMENT") {
		p.stringValue() // A type keeps no comments.
	}
	return field
}
