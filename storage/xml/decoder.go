package xml

import (
	"cmp"
	"slices"
	"strings"

	"github.com/antchfx/xpath"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/internal/cell"
	"github.com/gosql/gosql/storage/internal/textfile"
)

// Decoder reads one text at a time, as from_xml and schema_of_xml do. It belongs to one goroutine.
type Decoder struct {
	options
	policy   textfile.Policy
	codec    *cell.Codec
	anyWrong bool
	trial    vector.Vector
}

// NewDecoder returns a decoder for records of a schema, given a user's options.
func NewDecoder(schema types.Schema, given *format.Options) (*Decoder, error) {
	d := &Decoder{options: readOptions(given), policy: textfile.PolicyOf(given, schema)}
	given.Fail(d.policy.CheckForFunction())
	given.Fail(checkFields(schema))
	var err error
	d.codec, err = d.style.Codec(datetime.Parsing)
	return d, cmp.Or(err, given.Err())
}

func checkFields(fields []types.Field) error {
	for _, field := range fields {
		t := field.Type
		if t.Opaque != types.Plain || t.Kind == types.KindMap && t.Fields[0].Type.Kind != types.KindString {
			return format.ErrType("XML", field)
		}
		if err := checkFields(t.Fields); err != nil {
			return err
		}
	}
	return nil
}

// member is an attribute, a child element or a piece of text, under the name of its field.
type member struct {
	name string
	*Node
}

func (d *Decoder) members(element *Node) (all []member) {
	for _, node := range slices.Concat(element.attributes, element.children) {
		name := node.name.Local
		if node.name.Space != "" && !d.ignoreNamespace {
			name = node.name.Space + ":" + name
		}
		switch {
		case node.kind == xpath.ElementNode:
			all = append(all, member{name, node})
		case node.kind == xpath.AttributeNode && !d.excludeAttributes:
			all = append(all, member{d.attributePrefix + name, node})
		case node.kind == xpath.TextNode && strings.TrimSpace(node.text) != "":
			all = append(all, member{d.valueTag, node})
		}
	}
	return all
}

// content returns a node's text, and false if that stands for NULL.
func (d *Decoder) content(node *Node) (string, bool) {
	text := node.allText()
	if d.trim {
		text = strings.TrimSpace(text)
	}
	return text, !d.hasNull || text != d.null
}

// Decode sets a row of a blank vector of structs. A value that does not fit is left out.
func (d *Decoder) Decode(out *vector.Vector, row int, text []byte) error {
	element := &Node{}
	document, err := Parse(text)
	if d.anyWrong = err != nil; err == nil {
		element = document.root()
	}
	if d.storeFields(out, row, element); !d.anyWrong {
		return nil
	}
	return d.policy.BadValue(out, row, text, "XML")
}

func (d *Decoder) storeFields(v *vector.Vector, row int, element *Node) {
	members := d.members(element)
	if bad := slices.IndexFunc(members, func(m member) bool { return !d.fits(m, v.Type.Fields) }); bad >= 0 {
		members, d.anyWrong = members[:bad], true // As in Spark, what follows is lost too.
	}
	for i, field := range v.Children {
		named := slices.DeleteFunc(slices.Clone(members), func(m member) bool { return m.name != v.Type.Fields[i].Name })
		switch {
		case len(named) == 0:
			field.SetNull(row)
		case field.Type.Kind == types.KindArray:
			d.storeList(field, row, named)
		case !d.store(field, row, named[len(named)-1].Node):
			field.SetNull(row)
		}
	}
}

// fits reports whether a member can be read as its field, if that has plain values.
func (d *Decoder) fits(m member, fields []types.Field) bool {
	i := slices.IndexFunc(fields, func(f types.Field) bool { return f.Name == m.name })
	if i < 0 {
		return true
	}
	t := fields[i].Type
	if t.Kind == types.KindArray {
		t = t.Element()
	}
	return t.IsNested() || d.store(d.trial.Reset(t, 1), 0, m.Node)
}

// storeList sets an array's elements, or a map's entries.
func (d *Decoder) storeList(v *vector.Vector, row int, members []member) {
	elements := v.Children[0]
	start := elements.Len
	for _, m := range members {
		one := vector.New(elements.Type, 1)
		one.Blank()
		value := one
		if v.Type.Kind == types.KindMap {
			one.Children[0].SetBytes(0, []byte(m.name))
			value = one.Children[1]
		}
		if d.store(value, 0, m.Node) {
			elements.Append(one, nil)
		}
	}
	v.Values[vector.Span]()[row] = vector.Span{Start: int32(start), Len: int32(elements.Len - start)}
}

// store reports whether a node fits.
func (d *Decoder) store(v *vector.Vector, row int, node *Node) bool {
	switch text, present := d.content(node); {
	case v.Type.Kind == types.KindStruct:
		d.storeFields(v, row, node)
	case v.Type.IsNested():
		d.storeList(v, row, d.members(node))
	case v.Type.Kind == types.KindString && node.root() != nil:
		v.SetBytes(row, node.appendChildren(nil, "", ""))
	case !present || text == "" && v.Type.Kind != types.KindString:
		v.SetNull(row)
	case v.Type.Kind == types.KindBoolean && (text == "0" || text == "1"):
		v.Values[bool]()[row] = text == "1"
	case node.root() != nil || !d.codec.Parse(v, row, []byte(text)):
		d.anyWrong = true
		return false
	}
	return true
}

// Infer returns the type of a record.
func (d *Decoder) Infer(text []byte) (types.Type, error) {
	document, err := Parse(text)
	if err != nil {
		return types.Null, sqlerr.New("MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION", "The text %q is no XML: %v.", textfile.Excerpt(text), err)
	}
	return d.inferFields([]*Node{document.root()}), nil
}

// infer returns the type that holds all the nodes at one path.
func (d *Decoder) infer(nodes []*Node) types.Type {
	t := types.Null
	for _, node := range nodes {
		if slices.ContainsFunc(d.members(node), func(m member) bool { return m.kind != xpath.TextNode }) {
			return d.inferFields(nodes)
		}
		if text, present := d.content(node); present && text != "" {
			d.codec.Infer(&t, []byte(text))
		}
	}
	switch t.Kind {
	case types.KindNull:
		return types.String
	case types.KindInt:
		return types.Long
	}
	return t
}

func (d *Decoder) inferFields(elements []*Node) types.Type {
	byName, repeats := map[string][]*Node{}, map[string]bool{}
	for _, element := range elements {
		for _, m := range d.members(element) {
			earlier := byName[m.name]
			repeats[m.name] = repeats[m.name] || len(earlier) > 0 && earlier[len(earlier)-1].parent == element
			byName[m.name] = append(earlier, m.Node)
		}
	}
	var fields []types.Field
	for name, nodes := range byName {
		t := d.infer(nodes)
		if repeats[name] {
			t = types.Array(t)
		}
		fields = append(fields, types.Field{Name: name, Type: t})
	}
	slices.SortFunc(fields, func(a, b types.Field) int { return strings.Compare(a.Name, b.Name) })
	return types.Struct(fields...)
}
