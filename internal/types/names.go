package types

import (
	"fmt"
	"slices"
	"strings"
)

var kindNames = [...]string{
	KindNull: "void", KindBoolean: "boolean", KindByte: "tinyint", KindShort: "smallint", KindInt: "int",
	KindLong: "bigint", KindDecimal: "decimal", KindFloat: "float", KindDouble: "double", KindString: "string",
	KindBinary: "binary", KindDate: "date", KindTimestamp: "timestamp", KindTimestampNTZ: "timestamp_ntz",
	KindYearMonth: "interval", KindDayTime: "interval", KindArray: "array", KindMap: "map", KindStruct: "struct",
}

func (u Unit) String() string {
	return [...]string{"year", "month", "day", "hour", "minute", "second"}[u]
}

// String returns the name that DESCRIBE prints, such as "array<decimal(10,2)>".
func (t Type) String() string {
	return t.format(Type.String, strings.ToLower, ",", ":")
}

// SQL returns the name that column names and errors use, such as "MAP<STRING, INT>".
func (t Type) SQL() string {
	return t.format(Type.SQL, strings.ToUpper, ", ", ": ")
}

// DDL is SQL with quotes around the names that need them, so that it can be read back.
func (t Type) DDL() string {
	t.Fields = slices.Clone(t.Fields)
	for i := range t.Fields {
		t.Fields[i].Name = QuoteIfNeeded(t.Fields[i].Name)
	}
	return t.format(Type.DDL, strings.ToUpper, ", ", ": ")
}

// QuoteIfNeeded puts a name in backticks unless it is a word that starts with no digit.
func QuoteIfNeeded(name string) string {
	isOther := func(r rune) bool { return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z') }
	if name != "" && name[0] > '9' && !strings.ContainsFunc(name, isOther) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

func (t Type) format(member func(Type) string, keyword func(string) string, comma, colon string) string {
	name := kindNames[t.Kind]
	switch {
	case t.Opaque != Plain:
		return keyword([...]string{OpaqueInterval: "interval", OpaqueTime: "time(6)", OpaqueVariant: "variant"}[t.Opaque])
	case t.Kind == KindDecimal:
		return keyword(fmt.Sprintf("%s(%d,%d)", name, t.Precision, t.Scale))
	case t.IsInterval() && t.From == t.To:
		return keyword(fmt.Sprintf("%s %s", name, t.From))
	case t.IsInterval():
		return keyword(fmt.Sprintf("%s %s to %s", name, t.From, t.To))
	case !t.IsNested():
		return keyword(name)
	}
	members := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		members[i] = member(field.Type)
		if t.Kind == KindStruct {
			members[i] = field.Name + colon + members[i]
		}
	}
	return keyword(name) + "<" + strings.Join(members, comma) + ">"
}

// SameName reports whether two names of fields or columns match, which ignores case.
func SameName(a, b string) bool { return strings.EqualFold(a, b) }
