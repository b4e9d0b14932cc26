package footer

import (
	"errors"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
)

// Node is a column, or a part of one, with the type that Spark gives it.
type Node struct {
	Name string
	Type types.Type
	// Refusal stands in for everything else in a column that cannot be read.
	Refusal *sqlerr.Error

	// Definition is the least definition level at which the node is not NULL. A list has an element at one more.
	Definition uint8
	// Repetition is the number of lists around the node.
	Repetition uint8
	// Children are a struct's fields, a list's element, or a map's entry: a struct of key and value.
	Children []*Node
	Leaf     *Leaf // nil for a nested type
}

// shownType is Type, but for a leaf that only borrows one to store NULLs in.
func (n *Node) shownType() types.Type {
	if n.Leaf != nil && n.Leaf.Void {
		return types.Null
	}
	return n.Type
}

// Find returns the node whose name matches but for case, or nil.
func Find(nodes []*Node, name string) (found *Node, err error) {
	for _, node := range nodes {
		if !strings.EqualFold(node.Name, name) {
			continue
		} else if found != nil {
			return nil, errDuplicate(name)
		}
		found = node
	}
	return found, nil
}

// Schema returns the fields that nodes stand for, unless one is refused or two share a name.
func Schema(nodes []*Node) (types.Schema, error) {
	fields, seen := make(types.Schema, len(nodes)), make(map[string]bool, len(nodes))
	for i, node := range nodes {
		name := strings.ToLower(node.Name)
		if node.Refusal != nil {
			return nil, node.Refusal
		} else if seen[name] {
			return nil, errDuplicate(name)
		}
		fields[i], seen[name] = types.Field{Name: node.Name, Type: node.shownType()}, true
	}
	return fields, nil
}

func errDuplicate(name string) error {
	return sqlerr.New("COLUMN_ALREADY_EXISTS", "The column `%s` already exists. Choose another name or rename the existing column.", name)
}

func mapColumns(root *element, w writer) []*Node {
	columns := make([]*Node, len(root.children))
	for i, e := range root.children {
		node, err := w.mapField(e, e.name, w.schema)
		if err != nil {
			node = &Node{Name: e.name, Refusal: refusalOf(err, e.name)}
		}
		columns[i] = node
	}
	return columns
}

func refusalOf(err error, column string) *sqlerr.Error {
	cause, _ := errors.AsType[*sqlerr.Error](err)
	return sqlerr.New(cause.Condition, "%s This is in the column `%s`.", cause.Message, column)
}

// mapField maps a member of a group. Outside a LIST or a MAP, a repeated one is a list of its values.
func (w writer) mapField(e *element, name string, parent *sparkType) (*Node, error) {
	hint := parent.member(name)
	if !e.repeated {
		return w.mapValue(e, name, hint)
	}
	item, err := w.mapValue(e, "element", hint.member("element"))
	if err != nil {
		return nil, err
	}
	return &Node{Name: name, Type: types.Array(item.shownType()), Definition: e.definition - 1, Repetition: e.repetition - 1, Children: []*Node{item}}, nil
}

// mapValue maps one value of e, even if e is repeated.
func (w writer) mapValue(e *element, name string, hint *sparkType) (node *Node, err error) {
	node = &Node{Name: name, Definition: e.definition, Repetition: e.repetition}
	switch {
	case !e.isGroup:
		node.Type, node.Leaf, err = w.mapLeaf(e)
		node.Type = hint.refine(node.Type)
	case len(e.children) == 0:
		err = errShape(e, "has no fields")
	case e.annotation.kind == noteList:
		err = w.mapList(node, e, hint)
	case e.annotation.kind == noteMap:
		err = w.mapMap(node, e, hint)
	case e.annotation.kind == noteNone:
		err = w.mapStruct(node, e, hint)
	case e.annotation.kind == noteFuture:
		err = sqlerr.Unsupported("Parquet groups of newer logical types, such as VARIANT")
	default:
		err = errShape(e, "is annotated as "+e.annotation.String())
	}
	return node, err
}

func errShape(e *element, problem string) error {
	return sqlerr.New("PARQUET_TYPE_NOT_RECOGNIZED", "Unrecognized Parquet type: the group %s %s.", e.name, problem)
}

func (w writer) mapStruct(node *Node, e *element, hint *sparkType) error {
	for _, child := range e.children {
		field, err := w.mapField(child, child.name, hint)
		if err != nil {
			return err
		}
		node.Children = append(node.Children, field)
	}
	fields, err := Schema(node.Children)
	node.Type = types.Struct(fields...)
	return err
}

func (w writer) mapList(node *Node, e *element, hint *sparkType) (err error) {
	repeated := e.children[0]
	if len(e.children) != 1 || !repeated.repeated {
		return errShape(e, "is a LIST without exactly one repeated field")
	}
	var item *Node
	// These are the format's rules for telling the two-level lists of older writers.
	if len(repeated.children) != 1 || repeated.name == "array" || repeated.name == e.name+"_tuple" || repeated.annotation.kind != noteNone {
		item, err = w.mapValue(repeated, "element", hint.member("element"))
	} else {
		item, err = w.mapField(repeated.children[0], "element", hint)
	}
	if err == nil {
		node.Type, node.Children = types.Array(item.shownType()), []*Node{item}
	}
	return err
}

func (w writer) mapMap(node *Node, e *element, hint *sparkType) error {
	pair := e.children[0]
	if len(e.children) != 1 || !pair.repeated || len(pair.children) != 2 {
		return errShape(e, "is a MAP without exactly one repeated group of a key and a value")
	}
	key, err := w.mapField(pair.children[0], "key", hint)
	if err != nil {
		return err
	}
	value, err := w.mapField(pair.children[1], "value", hint)
	if err != nil {
		return err
	}
	node.Type = types.Map(key.shownType(), value.shownType())
	node.Children = []*Node{{
		Name: "entry", Type: node.Type.Element(), Definition: pair.definition, Repetition: pair.repetition, Children: []*Node{key, value},
	}}
	return nil
}
