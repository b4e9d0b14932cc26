package function

import (
	"slices"
	"strconv"

	"github.com/gosql/gosql/internal/function/variant"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/json"
)

func errVariantPath(c *cell) error {
	return sqlerr.New("INVALID_VARIANT_GET_PATH", "The path `%s` of `%s` is invalid. One starts with $, and goes on with parts such as .name, ['name'] or [0].", c.text(1), c.Name)
}

func (c *Call) checkFromVariant(t types.Type) error {
	if t.Opaque == types.OpaqueVariant {
		return nil
	}
	if t.Kind == types.KindNull || isSpan(t) || t.Opaque != types.Plain || hasOtherKeys(types.Field{Type: t}) {
		return errCast(types.Variant, t)
	}
	for _, field := range t.Fields {
		if err := c.checkFromVariant(field.Type); err != nil {
			return err
		}
	}
	return nil
}

func castFromVariant(c *Call) (Kernel, error) {
	reader := variantReader{strict: c.Name != "try_cast"}
	kernel, _ := blanked(eachCell(func(c *cell) { reader.convert(c, c.out, c.row, reader.read(c)) }))(Site{Call: c})
	return kernel, c.checkFromVariant(c.Result)
}

// variantReader reads a function's first argument, and casts its parts.
type variantReader struct {
	strict   bool // a part that cannot be cast fails the query, rather than give NULL
	document json.Document
	text     []byte
	source   vector.Vector
	casts    map[[2]scalarType]*converter
}

// scalarType tells apart the types that are not nested.
type scalarType struct {
	kind             types.Kind
	precision, scale int8
}

func (r *variantReader) read(c *cell) json.Value {
	value, _ := r.document.Read(c.args[0].Children[0].Bytes(c.row)) // What is stored is valid.
	return value
}

// convert sets a row of a blank vector.
func (r *variantReader) convert(c *cell, out *vector.Vector, row int, value json.Value) {
	switch to, kind := out.Type, value.Kind(); {
	case to.Opaque == types.OpaqueVariant:
		out.Children[0].SetBytes(row, value.Raw())
	case kind == json.Null:
		out.SetNull(row)
	case to.Kind == types.KindString && kind != json.String:
		r.text = variant.AppendValue(value, r.text[:0])
		out.SetBytes(row, r.text)
	case to.Kind == types.KindStruct && kind == json.Object:
		r.convertFields(c, out, row, value)
	case to.Kind == types.KindArray && kind == json.Array, to.Kind == types.KindMap && kind == json.Object:
		appendList(out, row, func(elements *vector.Vector) {
			for key, member := range value.Members() {
				if at := growBlank(elements); kind == json.Array {
					r.convert(c, elements, at, member)
				} else {
					elements.Children[0].SetBytes(at, key)
					r.convert(c, elements.Children[1], at, member)
				}
			}
		})
	case to.IsNested() || kind >= json.Array || !r.convertScalar(c, out, row, value):
		if out.SetNull(row); r.strict {
			c.err = sqlerr.New("INVALID_VARIANT_CAST", "The VARIANT value `%s` cannot be cast to %q. try_variant_get gives NULL for such values.", value.Raw(), to.SQL())
		}
	}
}

func (r *variantReader) convertFields(c *cell, out *vector.Vector, row int, object json.Value) {
	for _, child := range out.Children {
		child.SetNull(row)
	}
	for key, member := range object.Members() {
		if i := slices.IndexFunc(out.Type.Fields, func(f types.Field) bool { return f.Name == string(key) }); i >= 0 {
			out.Children[i].Valid.Set(row)
			r.convert(c, out.Children[i], row, member)
		}
	}
}

// convertScalar reads a value in its own type, and casts that.
func (r *variantReader) convertScalar(c *cell, out *vector.Vector, row int, value json.Value) bool {
	text := value.Raw()
	if value.Kind() == json.String {
		text = value.Text()
	}
	current := r.source.Reset(types.String, 1)
	current.SetBytes(0, text)
	for _, to := range [...]types.Type{variant.ScalarType(value), out.Type} {
		from := current.Type
		key := [2]scalarType{{from.Kind, from.Precision, from.Scale}, {to.Kind, to.Precision, to.Scale}}
		if key[0] == key[1] {
			continue
		}
		cast := r.casts[key]
		if cast == nil {
			strictly := Call{Env: c.Env, try: true}
			strictly.Env.ANSI = true
			var err error
			if cast, err = strictly.converter(from, to); err != nil {
				return false
			}
			if r.casts == nil {
				r.casts = map[[2]scalarType]*converter{}
			}
			r.casts[key] = cast
		}
		if current, _ = cast.convert(current); current.IsNull(0) {
			return false
		}
	}
	switch {
	case out.Layout == vector.Views:
		out.SetBytes(row, current.Bytes(0))
	case out.Type.Kind == types.KindDecimal:
		out.SetDecimal(row, current.Decimal(0))
	default:
		copy(out.Data[row*out.Layout.Width():], current.Data)
	}
	return true
}

func toVariantObject(s Site) (Kernel, error) {
	if t := s.Args[0]; !t.IsNested() || t.Opaque != types.Plain {
		return nil, errCast(t, types.Variant)
	}
	return castToVariant(s.Call, true)
}

func castToVariant(c *Call, objects bool) (Kernel, error) {
	var document json.Document
	var writer variantWriter
	kernel, _ := eachCell(func(c *cell) {
		c.scratch = appendAsVariant(c.scratch[:0], c.args[0], c.row)
		value, ok := document.Read(c.scratch)
		if !ok {
			c.err = sqlerr.Unsupported("a VARIANT that is nested this deeply")
			return
		}
		writer.set(c.out, c.row, value)
		c.passes(writer.err)
	})(Site{Call: c})
	return kernel, checkToVariant(c.Args[0], objects)
}

func checkToVariant(t types.Type, objects bool) error {
	switch {
	case t.Opaque == types.OpaqueVariant:
		return nil
	case t.IsDatetime() || t.Kind == types.KindBinary || t.Kind == types.KindFloat:
		return sqlerr.Unsupported("a %s within a VARIANT", t.SQL())
	case isSpan(t), t.Kind == types.KindNull, t.Opaque != types.Plain, t.Kind > types.KindArray && !objects, hasOtherKeys(types.Field{Type: t}):
		return errCast(t, types.Variant)
	}
	for _, field := range t.Fields {
		if err := checkToVariant(field.Type, objects); err != nil {
			return err
		}
	}
	return nil
}

// appendAsVariant writes JSON in which each number shows its type.
func appendAsVariant(dst []byte, v *vector.Vector, row int) []byte {
	switch t := v.Type; {
	case v.IsNull(row):
		return append(dst, "null"...)
	case t.Opaque == types.OpaqueVariant:
		return append(dst, v.Children[0].Bytes(row)...)
	case t.Kind == types.KindString:
		return json.AppendString(dst, v.Bytes(row))
	case t.Kind == types.KindDouble && isFinite(v.Float(row)):
		return strconv.AppendFloat(dst, v.Float(row), 'e', -1, 64)
	case !t.IsNested():
		return Printer{}.Append(dst, v, row)
	}
	brackets, members := "{}", vector.Span{Len: int32(len(v.Children))}
	if v.Layout == vector.Spans {
		members = v.Values[vector.Span]()[row]
	}
	if v.Type.Kind == types.KindArray {
		brackets = "[]"
	}
	dst = append(dst, brackets[0])
	for i := range int(members.Len) {
		dst = append(dst, ","[:min(i, 1)]...)
		switch at := int(members.Start) + i; v.Type.Kind {
		case types.KindArray:
			dst = appendAsVariant(dst, v.Children[0], at)
		case types.KindMap:
			entries := v.Children[0].Children
			dst = appendAsVariant(append(appendAsVariant(dst, entries[0], at), ':'), entries[1], at)
		default:
			dst = appendAsVariant(append(json.AppendString(dst, []byte(v.Type.Fields[i].Name)), ':'), v.Children[i], row)
		}
	}
	return append(dst, brackets[1])
}
