package json

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/internal/cell"
	"github.com/gosql/gosql/storage/internal/textfile"
)

// Decoder reads one text at a time, as from_json and schema_of_json do. It belongs to one goroutine.
type Decoder struct {
	document       Document
	scalars        parser
	options        options
	policy         textfile.Policy
	prefersDecimal bool
	shape          *shape
	anyWrong       bool
	// Variant sets a row of a VARIANT vector.
	Variant func(out *vector.Vector, row int, value Value)
}

// NewDecoder returns a decoder for values of a type, given a user's options.
func NewDecoder(t types.Type, values map[string]string, timeZone string) (*Decoder, error) {
	own, shared := format.NewOptions(values, timeZone), maps.Clone(values)
	flag := func(name string) bool {
		maps.DeleteFunc(shared, func(key, _ string) bool { return strings.EqualFold(key, name) })
		return own.Bool(name, false)
	}
	d := &Decoder{shape: shapeOf(t.Fields), prefersDecimal: flag("prefersDecimal")}
	d.document.Lenient = Leniency{
		ControlCharacters: flag("allowUnquotedControlChars"), AnyEscape: flag("allowBackslashEscapingAnyCharacter"),
		LeadingZeros: flag("allowNumericLeadingZeros"), Comments: flag("allowComments"), BareKeys: flag("allowUnquotedFieldNames"),
	}
	given := format.NewOptions(shared, timeZone)
	d.options, d.policy = readOptions(given), textfile.PolicyOf(given, t.Fields)
	given.Fail(d.policy.CheckForFunction())
	for name := range shared {
		own.Ignore(name)
	}
	var err error
	d.scalars.codec, err = d.options.style.Codec(datetime.Parsing)
	return d, cmp.Or(err, own.Err(), given.Err())
}

// Decode sets a row of a blank vector. A value that does not fit makes the nearest field around it NULL.
func (d *Decoder) Decode(out *vector.Vector, row int, text []byte) error {
	value, ok := d.document.Read(text)
	if !ok && len(bytes.TrimSpace(text)) == 0 {
		setNull(out, row)
		return nil
	}
	d.anyWrong = false
	switch kind := out.Type.Kind; {
	case !ok:
	case kind == types.KindArray && value.Kind() == Object && out.Type.Element().IsStruct():
		element := grow(out.Children[0])
		out.Values[vector.Span]()[row] = vector.Span{Start: int32(element), Len: 1}
		d.store(out.Children[0], element, d.shape.children[0], value)
	default:
		ok = (value.Kind() != Null || out.Type.Opaque == types.OpaqueVariant) && d.store(out, row, d.shape, value)
	}
	if ok && !d.anyWrong {
		return nil
	}
	if !ok {
		setNull(out, row)
	}
	if out.Type.IsStruct() {
		revive(out, row)
	}
	return d.policy.BadValue(out, row, text, "JSON")
}

func revive(v *vector.Vector, row int) {
	if v.Valid != nil {
		v.Valid.Set(row)
	}
}

// store reports whether a value fits.
func (d *Decoder) store(v *vector.Vector, row int, s *shape, value Value) bool {
	revive(v, row)
	switch kind, found := v.Type.Kind, value.Kind(); {
	case v.Type.Opaque == types.OpaqueVariant:
		revive(v.Children[0], row)
		d.Variant(v, row, value)
	case found == Null:
		setNull(v, row)
	case v.Type.IsStruct() && found == Object:
		d.storeFields(v, row, s, value)
	case kind == types.KindArray && found == Array, kind == types.KindMap && found == Object:
		return d.storeMembers(v, row, s, value)
	case kind == types.KindString && found != String:
		d.scalars.scratch = value.Append(d.scalars.scratch[:0])
		v.SetBytes(row, d.scalars.scratch)
	default:
		return !v.Type.IsNested() && d.scalars.parse(v, row, value.Raw())
	}
	return true
}

func (d *Decoder) storeFields(v *vector.Vector, row int, s *shape, object Value) {
	for _, child := range v.Children {
		setNull(child, row)
	}
	for key, member := range object.Members() {
		if field := s.find(key); field >= 0 && !d.store(v.Children[field], row, s.children[field], member) {
			setNull(v.Children[field], row)
			d.anyWrong = true
		}
	}
}

// find returns the place of a field, or -1.
func (s *shape) find(key []byte) int {
	const fewNames = 8
	if len(s.names) <= fewNames {
		return slices.IndexFunc(s.names, func(name string) bool { return name == string(key) })
	} else if place, known := s.places[string(key)]; known {
		return place
	}
	return -1
}

func (d *Decoder) storeMembers(v *vector.Vector, row int, s *shape, list Value) bool {
	elements := v.Children[0]
	start := elements.Len
	for key, member := range list.Members() {
		at, values := grow(elements), elements
		if v.Type.Kind == types.KindMap {
			elements.Children[0].SetBytes(at, key)
			values = elements.Children[1]
		}
		if !d.store(values, at, s.children[len(s.children)-1], member) {
			return false
		}
	}
	v.Values[vector.Span]()[row] = vector.Span{Start: int32(start), Len: int32(elements.Len - start)}
	return true
}

// Infer returns the type of a text's value.
func (d *Decoder) Infer(text []byte) (types.Type, error) {
	value, ok := d.document.Read(text)
	if len(bytes.TrimSpace(text)) == 0 {
		return types.String, nil
	} else if !ok {
		return types.Null, sqlerr.New("MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION", "The text %q is no JSON.", textfile.Excerpt(text))
	}
	var root guess
	d.look(&root, value)
	t, _ := root.settle(d.options.primitivesAsString)
	return t, nil
}

func (d *Decoder) look(g *guess, value Value) {
	switch kind := value.Kind(); {
	case kind == Object && g.become(types.KindStruct):
		for key, member := range value.Members() {
			d.look(g.field(string(key)), member)
		}
	case kind == Array && g.become(types.KindArray):
		for _, element := range value.Members() {
			d.look(g.children[0], element)
		}
	case kind == Fraction && d.prefersDecimal:
		g.scalar = cell.Merge(g.scalar, FractionType(value.Raw()))
	default:
		g.addScalar(value.Raw())
	}
}

// FractionType returns the narrowest decimal that holds a number without an exponent, or else DOUBLE.
func FractionType(number []byte) types.Type {
	whole, fraction, _ := bytes.Cut(bytes.TrimLeft(number, "-0"), []byte("."))
	if digits := max(len(whole)+len(fraction), 1); digits <= types.MaxPrecision {
		return types.Decimal(digits, len(fraction))
	}
	return types.Double
}

// Encoder writes one value at a time, as to_json does. It belongs to one goroutine.
type Encoder struct {
	writer writer
	labels []label
}

// NewEncoder returns an encoder for values of a type, given a user's options and a way to write decimals and opaque types.
func NewEncoder(t types.Type, given *format.Options, special func(dst []byte, v *vector.Vector, row int) []byte) (*Encoder, error) {
	o := readOptions(given)
	given.Ignore("mode")
	codec, err := o.style.InMilliseconds().Codec(datetime.Formatting)
	return &Encoder{writer{omitNulls: o.omitNulls, codec: codec, special: special}, labelsOf(t.Fields)}, cmp.Or(err, given.Err())
}

// Append writes a row of a flat vector.
func (e *Encoder) Append(dst []byte, v *vector.Vector, row int) ([]byte, error) {
	dst = e.writer.appendValue(dst, e.labels, v, row)
	return dst, e.writer.codec.Err
}
