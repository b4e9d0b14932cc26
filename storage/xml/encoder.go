package xml

import (
	"cmp"
	"encoding/xml"
	"regexp"
	"strings"
	"sync"

	"github.com/antchfx/xpath"

	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/internal/cell"
)

var (
	validName    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL_][\pL\pN_.:-]*$`) })
	textEscapes  = strings.NewReplacer("&", "&amp;", "<", "&lt;", "]]>", "]]&gt;", "\r", "&#xd;")
	valueEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "\r", "&#xd;", "\n", "&#xa;", "\t", "&#x9;")
)

// Encoder writes one struct at a time, as to_xml does. It belongs to one goroutine.
type Encoder struct {
	options
	codec *cell.Codec
	err   error
}

// NewEncoder returns an encoder for structs of a schema, given a user's options.
func NewEncoder(schema types.Schema, given *format.Options) (*Encoder, error) {
	e := &Encoder{options: readOptions(given)}
	given.Ignore("mode")
	given.Fail(checkFields(schema))
	var err error
	e.codec, err = e.style.InMilliseconds().Codec(datetime.Formatting)
	return e, cmp.Or(err, given.Err())
}

// Append writes a row of a flat vector of structs.
func (e *Encoder) Append(dst []byte, v *vector.Vector, row int) ([]byte, error) {
	var document Node
	e.addElement(&document, e.rowTag, v, row)
	if dst = document.root().appendElement(dst, "\n", e.indent); e.indent == "" {
		dst = append(dst, '\n')
	}
	return dst, cmp.Or(e.err, e.codec.Err)
}

func (e *Encoder) name(text string) xml.Name {
	if !validName().MatchString(text) {
		e.err = sqlerr.New("INVALID_PARAMETER_VALUE.XML_NAME", "XML cannot have an element or attribute named %q.", text)
	}
	return xml.Name{Local: text}
}

func (e *Encoder) text(v *vector.Vector, row int) string {
	if v.IsNull(row) {
		return e.null
	}
	return string(e.codec.AppendStyled(nil, v, row))
}

func (e *Encoder) addMember(parent *Node, name string, v *vector.Vector, row int) {
	attribute, isAttribute := strings.CutPrefix(name, e.attributePrefix)
	switch {
	case v.IsNull(row) && !e.hasNull:
	case v.Type.Kind == types.KindArray && !v.IsNull(row):
		span := v.Values[vector.Span]()[row]
		for at := range span.Len {
			if v.Type.Element().Kind == types.KindArray {
				e.addElement(parent, name, v.Children[0], int(span.Start+at))
			} else {
				e.addMember(parent, name, v.Children[0], int(span.Start+at))
			}
		}
	case name == e.valueTag && !v.Type.IsNested():
		parent.add(&Node{kind: xpath.TextNode, text: e.text(v, row)})
	case isAttribute && e.attributePrefix != "" && !v.Type.IsNested():
		parent.attributes = append(parent.attributes, &Node{name: e.name(attribute), text: e.text(v, row)})
	default:
		e.addElement(parent, name, v, row)
	}
}

func (e *Encoder) addElement(parent *Node, name string, v *vector.Vector, row int) {
	element := parent.add(&Node{kind: xpath.ElementNode, name: e.name(name)})
	switch {
	case v.IsNull(row) || !v.Type.IsNested():
		element.add(&Node{kind: xpath.TextNode, text: e.text(v, row)})
	case v.Type.Kind == types.KindArray:
		e.addMember(element, e.elementName, v, row)
	case v.Type.Kind == types.KindMap:
		span, entries := v.Values[vector.Span]()[row], v.Children[0].Children
		for at := int(span.Start); at < int(span.Start+span.Len); at++ {
			e.addMember(element, string(entries[0].Bytes(at)), entries[1], at)
		}
	default:
		for i, field := range v.Children {
			e.addMember(element, v.Type.Fields[i].Name, field, row)
		}
	}
}

func appendName(dst []byte, name xml.Name) []byte {
	if name.Space != "" {
		dst = append(append(dst, name.Space...), ':')
	}
	return append(dst, name.Local...)
}

// appendElement starts each inner element on a line that is one indent deeper, unless that is empty.
func (n *Node) appendElement(dst []byte, line, indent string) []byte {
	dst = appendName(append(dst, '<'), n.name)
	for _, a := range n.attributes {
		dst = append(appendName(append(dst, ' '), a.name), `="`+valueEscapes.Replace(a.text)+`"`...)
	}
	if len(n.children) == 0 {
		return append(dst, "/>"...)
	}
	if dst = n.appendChildren(append(dst, '>'), line+indent, indent); indent != "" && n.children[len(n.children)-1].kind == xpath.ElementNode {
		dst = append(dst, line...)
	}
	return append(appendName(append(dst, "</"...), n.name), '>')
}

func (n *Node) appendChildren(dst []byte, line, indent string) []byte {
	for _, child := range n.children {
		switch child.kind {
		case xpath.TextNode:
			dst = append(dst, textEscapes.Replace(child.text)...)
		case xpath.ElementNode:
			if indent != "" {
				dst = append(dst, line...)
			}
			dst = child.appendElement(dst, line, indent)
		}
	}
	return dst
}
