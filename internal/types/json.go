package types

import (
	"encoding/json"
	"errors"
	"strings"
)

// jsonType is a type in Spark's JSON form: a name, or an object for one that is nested.
type jsonType struct {
	Type                            string
	ElementType, KeyType, ValueType json.RawMessage
	Fields                          []struct {
		Name string
		Type json.RawMessage
	}
}

// JSONToDDL rewrites a type from Spark's JSON form, which its DataType.json gives, as SQL.
func JSONToDDL(text []byte) (string, error) {
	var name string
	if json.Unmarshal(text, &name) == nil {
		return name, nil
	}
	var t jsonType
	err := json.Unmarshal(text, &t)
	var members []string
	add := func(prefix string, member json.RawMessage) {
		ddl, invalid := JSONToDDL(member)
		members, err = append(members, prefix+ddl), errors.Join(err, invalid)
	}
	switch t.Type {
	case "array":
		add("", t.ElementType)
	case "map":
		add("", t.KeyType)
		add("", t.ValueType)
	}
	for _, field := range t.Fields {
		add(QuoteIfNeeded(field.Name)+": ", field.Type)
	}
	return t.Type + "<" + strings.Join(members, ", ") + ">", err
}
