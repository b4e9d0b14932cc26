package function

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gosql/gosql/internal/decimal"
	"github.com/gosql/gosql/internal/function/jsonpath"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/json"
)

func jsonFunctions() []Scalar {
	return []Scalar{
		safe("get_json_object", "What a path, such as `$.a[0]` or `$.a[*].b`, leads to in a JSON text, or NULL.", Example{`get_json_object('{"a": [5, 6]}', '$.a[1]')`, "6"},
			takes(types.String, types.String, types.String), perKernel(followPath)),
		{Name: "json_fields", Resolve: resolveJSONFields, Kernel: blanked(perKernel(jsonFields)), SeesNulls: true, Total: true},
		safe("json_array_length", "Counts the elements of a JSON array, or gives NULL for any other text.", Example{"json_array_length('[5, [6, 7]]')", "2"},
			checked(1, 1, exactly(0, types.String), gives(types.Int)), perKernel(func(Site) kernelMaker {
				document := newJSONArgument()
				return giving(func(c *cell) (count int32) {
					if array, ok := document.of(c, json.Array); ok {
						for range array.Members() {
							count++
						}
					}
					return count
				})
			})),
		safe("json_object_keys", "The keys of a JSON object, or NULL for any other text.", Example{`json_object_keys('{"b": 1, "a": 2}')`, `["b","a"]`},
			checked(1, 1, exactly(0, types.String), gives(types.Array(types.String))), perKernel(func(Site) kernelMaker {
				document := newJSONArgument()
				return givingList(func(c *cell, keys *vector.Vector) {
					if object, ok := document.of(c, json.Object); ok {
						for key := range object.Members() {
							appendText(keys, key)
						}
					}
				})
			})),
		fallible("from_json", "Reads a JSON text as a struct, an array or a map, given its type and perhaps a map of options. What does not fit is NULL.",
			Example{`from_json('{"a": 1, "b": "x"}', 'a INT, b INT')`, `{"a":1,"b":null}`}, checked(2, 3, resolveFromJSON, opens(fromJSON)), fromJSON).seeingNulls(),
		fallible("to_json", "Writes a struct, an array or a map as JSON, perhaps with a map of options.", Example{"to_json(named_struct('a', 1, 'b', NULL))", `{"a":1}`},
			checked(1, 2, resolveToJSON, gives(types.String), opens(toJSON)), toJSON),
		schemaOf("json", Example{`schema_of_json('{"a": [1.5]}')`, "STRUCT<a: ARRAY<DOUBLE>>"}, func(s Site) (inferrer, error) {
			options, err := s.optionsAt(1)
			decoder, invalid := json.NewDecoder(types.Null, options, s.Env.TimeZone)
			return decoder, cmp.Or(err, invalid)
		}),
	}
}

// jsonArgument reads a function's first argument.
type jsonArgument struct{ json.Document }

func newJSONArgument() *jsonArgument {
	return &jsonArgument{json.Document{Lenient: json.Leniency{ControlCharacters: true}, OnlyFinite: true}}
}

// of makes the row NULL unless it is valid JSON of a kind.
func (a *jsonArgument) of(c *cell, kind json.Kind) (json.Value, bool) {
	value, ok := a.Read(c.text(0))
	if ok = ok && value.Kind() == kind; !ok {
		c.setNull()
	}
	return value, ok
}

// pathMemo gives nil for a text that is no path.
func pathMemo(compile func(string) (jsonpath.Path, bool)) *memo[*jsonpath.Path] {
	return &memo[*jsonpath.Path]{compile: func(text string) (*jsonpath.Path, error) {
		if path, ok := compile(text); ok {
			return &path, nil
		}
		return nil, nil
	}}
}

func followPath(Site) kernelMaker {
	document, paths := newJSONArgument(), pathMemo(jsonpath.Compile)
	var follower jsonpath.Follower
	return givingText(func(c *cell, dst []byte) []byte {
		path, _ := paths.get(c.text(1))
		value, ok := document.Read(c.text(0))
		if ok = ok && path != nil; ok {
			dst, ok = follower.Append(dst, path, value)
		}
		if !ok {
			c.setNull()
		}
		return dst
	})
}

func resolveJSONFields(s Site) error {
	s.Result = types.Struct()
	for i := range s.Args[1:] {
		s.Result.Fields = append(s.Result.Fields, types.Field{Name: "c" + strconv.Itoa(i), Type: types.String})
	}
	return rest(0, types.String)(s)
}

// jsonFields is the row of json_tuple.
func jsonFields(Site) kernelMaker {
	document := newJSONArgument()
	return eachCell(func(c *cell) {
		object, ok := document.Read(c.text(0))
		for i, field := range c.out.Children {
			var last json.Value
			if ok && object.Kind() == json.Object && !c.isNull(0) && !c.isNull(i+1) {
				wanted := c.text(i + 1)
				for key, member := range object.Members() {
					if string(key) == string(wanted) && member.Kind() != json.Null {
						last = member
					}
				}
			}
			switch {
			case last == json.Value{}:
				field.SetNull(c.row)
			case last.Kind() == json.String:
				field.SetBytes(c.row, last.Text())
			default:
				c.scratch = last.Append(c.scratch[:0])
				field.SetBytes(c.row, c.scratch)
			}
		}
	})
}

func hasOtherKeys(field types.Field) bool {
	t := field.Type
	return t.Kind == types.KindMap && t.Fields[0].Type.Kind != types.KindString || slices.ContainsFunc(t.Fields, hasOtherKeys)
}

func resolveFromJSON(s Site) error {
	if s.Result = s.Args[1]; !isJSONRoot(s.Result) {
		return s.mismatch("INVALID_JSON_SCHEMA", "the type must be a struct, an array, a map or VARIANT, not %q", s.Result.SQL())
	}
	if hasOtherKeys(types.Field{Type: s.Result}) {
		return s.mismatch("INVALID_JSON_MAP_KEY_TYPE", "the keys of a map in %q are not strings", s.Result.SQL())
	}
	return s.expect(0, types.String)
}

func isJSONRoot(t types.Type) bool {
	return t.IsNested() && (t.Opaque == types.Plain || t.Opaque == types.OpaqueVariant)
}

var fromJSON = decoding(func(s Site, t types.Type) (decoder, error) {
	options, err := s.optionsAt(2)
	d, invalid := json.NewDecoder(t, options, s.Env.TimeZone)
	d.Variant = new(variantWriter).set
	return d, cmp.Or(err, invalid)
})

func resolveToJSON(s Site) error {
	if !isJSONRoot(s.Args[0]) {
		return s.mismatch("INVALID_JSON_SCHEMA", "the value must be a struct, an array, a map or a VARIANT, not %q", s.Args[0].SQL())
	}
	return nil
}

func toJSON(s Site) (Kernel, error) {
	options, err := s.formatOptions(1)
	encoder, invalid := json.NewEncoder(s.Args[0], options, func(dst []byte, v *vector.Vector, row int) []byte {
		if v.Type.Opaque == types.OpaqueVariant || v.Type.Kind == types.KindDecimal {
			return Printer{scientific: true}.Append(dst, v, row)
		}
		return append(Printer{}.Append(append(dst, '"'), v, row), '"')
	})
	return encoding(s, encoder, withTextKeys), cmp.Or(err, invalid)
}

// withTextKeys returns a vector in which the keys of maps are the texts that Spark gives them.
func withTextKeys(v *vector.Vector) *vector.Vector {
	if !hasOtherKeys(types.Field{Type: v.Type}) {
		return v
	}
	changed := v.Clone(nil)
	members := changed.Children
	if v.Type.Kind == types.KindMap {
		members = members[0].Children
		members[0] = mapTexts(members[0], appendStored)
	}
	for i, member := range members {
		members[i] = withTextKeys(member)
	}
	return changed
}

// appendStored writes a value as Java prints what holds it: a date as its number of days, a struct in square brackets.
func appendStored(dst []byte, v *vector.Vector, row int) []byte {
	switch {
	case v.IsNull(row):
		return append(dst, "null"...)
	case v.Type.Kind == types.KindDecimal:
		return decimal.AppendScientific(dst, v.Decimal(row), int(v.Type.Scale))
	case v.Layout.IsInteger():
		return strconv.AppendInt(dst, v.Int(row), 10)
	case v.Type.Kind == types.KindArray:
		return Printer{Style: HiveStyle}.Append(dst, v, row)
	case !v.Type.IsStruct():
		return Printer{}.Append(dst, v, row)
	}
	dst = append(dst, '[')
	for i, field := range v.Children {
		dst = appendStored(append(dst, ","[:min(i, 1)]...), field, row)
	}
	return append(dst, ']')
}
