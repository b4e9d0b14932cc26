package xml

import "github.com/antchfx/xpath"

// Navigator returns a cursor at the node, for XPath.
func (n *Node) Navigator() xpath.NodeNavigator { return &navigator{n} }

type navigator struct{ *Node }

func (n *navigator) NodeType() xpath.NodeType  { return n.kind }
func (n *navigator) LocalName() string         { return n.name.Local }
func (n *navigator) Prefix() string            { return n.name.Space }
func (n *navigator) Value() string             { return n.allText() }
func (n *navigator) Copy() xpath.NodeNavigator { return &navigator{n.Node} }
func (n *navigator) MoveToChild() bool         { return n.moveAmong(n.children, 0) }
func (n *navigator) MoveToFirst() bool         { return n.place > 0 && n.moveToSibling(0) }
func (n *navigator) MoveToNext() bool          { return n.moveToSibling(n.place + 1) }
func (n *navigator) MoveToPrevious() bool      { return n.moveToSibling(n.place - 1) }

func (n *navigator) MoveToRoot() {
	for n.parent != nil {
		n.Node = n.parent
	}
}

func (n *navigator) MoveToParent() bool {
	if n.parent == nil {
		return false
	}
	n.Node = n.parent
	return true
}

func (n *navigator) MoveToNextAttribute() bool {
	if n.kind == xpath.AttributeNode {
		return n.moveAmong(n.parent.attributes, n.place+1)
	}
	return n.moveAmong(n.attributes, 0)
}

func (n *navigator) MoveTo(other xpath.NodeNavigator) bool {
	same, ok := other.(*navigator)
	if ok {
		n.Node = same.Node
	}
	return ok
}

func (n *navigator) moveToSibling(place int) bool {
	return n.parent != nil && n.kind != xpath.AttributeNode && n.moveAmong(n.parent.children, place)
}

func (n *navigator) moveAmong(nodes []*Node, place int) bool {
	if place < 0 || place >= len(nodes) {
		return false
	}
	n.Node = nodes[place]
	return true
}
