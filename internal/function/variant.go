package function

import (
	"slices"

	"github.com/gosql/gosql/internal/function/jsonpath"
	"github.com/gosql/gosql/internal/function/variant"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/json"
)

// variantEntry is a row of variant_explode.
var variantEntry = types.Struct(types.Field{Name: "pos", Type: types.Int}, types.Field{Name: "key", Type: types.String}, types.Field{Name: "value", Type: types.Variant})

func variantFunctions() []Scalar {
	return slices.Concat(
		fallible("parse_json", "Reads a JSON text as a VARIANT.", Example{`parse_json('{"b": 1.50, "a": null}')`, `{"a":null,"b":1.5}`},
			takes(types.Variant, types.String), perKernel(parseVariant)).withTry(Example{"try_parse_json('[1,')", "NULL"}),
		fallible("variant_get", "What a path leads to in a VARIANT, or NULL, perhaps cast to a named type.", Example{`variant_get(parse_json('{"a": [5]}'), '$.a[0]', 'int')`, "5"},
			checked(2, 3, aVariant, argument(1, types.String), resolveVariantGet), perKernel(variantGet)).seeingNulls().
			withTry(Example{`try_variant_get(parse_json('["x"]'), '$[0]', 'int')`, "NULL"}),
		[]Scalar{
			safe("is_variant_null", "Whether a VARIANT is JSON's null. NULL is not.", Example{"is_variant_null(parse_json('null'))", "true"},
				checked(1, 1, aVariant, gives(types.Boolean)), giving(func(c *cell) bool { return !c.isNull(0) && string(c.args[0].Children[0].Bytes(c.row)) == "null" })).seeingNulls(),
			safe("schema_of_variant", "The type of a VARIANT's value.", Example{`schema_of_variant(parse_json('{"a": [1.5]}'))`, "OBJECT<a: ARRAY<DECIMAL(2,1)>>"},
				checked(1, 1, aVariant, gives(types.String)), perKernel(func(Site) kernelMaker {
					var reader variantReader
					return givingText(func(c *cell, dst []byte) []byte {
						return append(dst, variant.Describe(variant.TypeOf(reader.read(c)))...)
					})
				})),
			fallible("to_variant_object", "Turns a struct, an array or a map into a VARIANT.", Example{"to_variant_object(map('a', array(1)))", `{"a":[1]}`},
				checked(1, 1, gives(types.Variant), opens(toVariantObject)), toVariantObject),
			{Name: "variant_entries", Resolve: checked(1, 1, aVariant, gives(types.Array(variantEntry))), Kernel: perKernel(variantEntries), Total: true},
		})
}

func aVariant(s Site) error {
	if s.Args[0].Kind != types.KindNull && s.Args[0].Opaque != types.OpaqueVariant {
		return s.errArgument(0, `"VARIANT"`)
	}
	return s.expect(0, types.Variant)
}

// variantWriter stores JSON values. Of a repeated key it keeps the last value.
type variantWriter struct {
	text []byte
	err  error // for a repeated key
}

func (w *variantWriter) set(out *vector.Vector, row int, value json.Value) {
	w.text, w.err = variant.Store(w.text[:0], value)
	out.Children[0].SetBytes(row, w.text)
}

func parseVariant(Site) kernelMaker {
	var document json.Document
	var writer variantWriter
	return eachCell(func(c *cell) {
		value, ok := document.Read(c.text(0))
		if ok = ok && json.IsStandard(value); ok {
			writer.set(c.out, c.row, value)
		}
		if !ok || writer.err != nil {
			c.out.Children[0].SetBytes(c.row, nil)
			c.reject("MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION", "The text %q is no JSON, or repeats a key. try_parse_json gives NULL for such text.", c.text(0))
		}
	})
}

func resolveVariantGet(s Site) error {
	if s.Result = types.Variant; len(s.Args) == 3 {
		s.Result = s.Args[2]
	}
	return s.checkFromVariant(s.Result)
}

func variantGet(s Site) kernelMaker {
	reader, paths := variantReader{strict: !s.try}, pathMemo(jsonpath.CompileDefinite)
	return blanked(eachCell(func(c *cell) {
		if c.isNull(0) || c.isNull(1) {
			c.setNull()
			return
		}
		path, _ := paths.get(c.text(1))
		if path == nil {
			c.err = errVariantPath(c)
		} else if value, found := path.Find(reader.read(c)); found {
			reader.convert(c, c.out, c.row, value)
		} else {
			c.setNull()
		}
	}))
}

func variantEntries(Site) kernelMaker {
	var reader variantReader
	return givingList(func(c *cell, entries *vector.Vector) {
		list := reader.read(c)
		if list.Kind() < json.Array {
			return
		}
		start := entries.Len
		for key, member := range list.Members() {
			at := growBlank(entries)
			entries.Children[0].Values[int32]()[at] = int32(at - start)
			entries.Children[2].Children[0].SetBytes(at, member.Raw())
			if entries.Children[1].SetBytes(at, key); list.Kind() == json.Array {
				entries.Children[1].SetNull(at)
			}
		}
	})
}
