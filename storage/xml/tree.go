// Package xml reads and writes single XML values, with Spark's options, for functions.
//
// It follows no document type, and so never fetches or expands an entity.
package xml

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/antchfx/xpath"
)

const maxDepth = 500

// Node is a document, or a part of one.
type Node struct {
	kind                 xpath.NodeType
	name                 xml.Name // its Space is the prefix as written
	text                 string
	parent               *Node
	place                int // among the parent's attributes or children
	attributes, children []*Node
}

// Parse reads a document of UTF-8.
func Parse(text []byte) (*Node, error) {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil } // A string has been decoded already.
	document := &Node{kind: xpath.RootNode}
	for open, depth := document, 0; depth <= maxDepth; {
		token, err := decoder.RawToken()
		switch ended := errors.Is(err, io.EOF); {
		case ended && depth == 0 && document.root() != nil:
			return document, nil
		case ended:
			return nil, errors.New("it has no whole element")
		case err != nil:
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth == 0 && document.root() != nil {
				return nil, errors.New("it has a second root")
			}
			open, depth = open.add(&Node{kind: xpath.ElementNode, name: token.Name}), depth+1
			for i, a := range token.Attr {
				open.attributes = append(open.attributes, &Node{kind: xpath.AttributeNode, name: a.Name, text: a.Value, parent: open, place: i})
			}
		case xml.EndElement:
			if token.Name != open.name {
				return nil, fmt.Errorf("</%s> closes nothing", token.Name.Local)
			}
			open, depth = open.parent, depth-1
		case xml.CharData:
			if depth > 0 {
				open.add(&Node{kind: xpath.TextNode, text: string(token)})
			} else if len(bytes.TrimSpace(token)) > 0 {
				return nil, errors.New("it has text outside its root")
			}
		case xml.Comment:
			open.add(&Node{kind: xpath.CommentNode, text: string(token)})
		}
	}
	return nil, fmt.Errorf("it nests more than %d levels deep", maxDepth)
}

func (n *Node) add(child *Node) *Node {
	child.parent, child.place = n, len(n.children)
	n.children = append(n.children, child)
	return child
}

func (n *Node) root() *Node {
	for _, child := range n.children {
		if child.kind == xpath.ElementNode {
			return child
		}
	}
	return nil
}

// allText joins the text within a node.
func (n *Node) allText() string {
	if n.kind != xpath.ElementNode && n.kind != xpath.RootNode {
		return n.text
	}
	var texts []string
	for _, child := range n.children {
		if child.kind != xpath.CommentNode {
			texts = append(texts, child.allText())
		}
	}
	return strings.Join(texts, "")
}
