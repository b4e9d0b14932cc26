package types

import (
	"encoding/json"
	"errors"
)

// JSONToDDL rewrites a type from Spark's JSON form, which its DataType.json gives, as SQL.
func JSONToDDL(text []byte) (string, error) {
	var t any
	if err := json.Unmarshal(text, &t); err != nil {
		return "", err
	}
	ddl, err := appendDDL(nil, t)
	return string(ddl), err
}

// appendDDL takes a decoded type: a name, or an object for one that is nested.
func appendDDL(ddl []byte, t any) (_ []byte, err error) {
	if name, ok := t.(string); ok {
		return append(ddl, name...), nil
	}
	object, _ := t.(map[string]any)
	kind, ok := object["type"].(string)
	if !ok {
		return nil, errors.New(`a type is neither a name nor an object with a "type"`)
	}
	separator := ""
	add := func(prefix string, member any) {
		if err == nil {
			ddl, err = appendDDL(append(ddl, separator+prefix...), member)
			separator = ", "
		}
	}
	switch ddl = append(ddl, kind+"<"...); kind {
	case "array":
		add("", object["elementType"])
	case "map":
		add("", object["keyType"])
		add("", object["valueType"])
	}
	fields, _ := object["fields"].([]any)
	for _, member := range fields {
		field, _ := member.(map[string]any)
		name, _ := field["name"].(string)
		add(QuoteIfNeeded(name)+": ", field["type"])
	}
	return append(ddl, '>'), err
}
