// Package spec is the unresolved plan: what a user asked for, before any name
// is looked up or any type is known.
//
// Every SQL dialect and the DataFrame API build it, and the analyzer reads it.
// Nodes are plain data. Nothing changes one after it is built, so a tree may be
// shared between plans and analyzed many times.
package spec

import (
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
)

// Node is the part that all statements, relations and expressions share.
type Node struct {
	At sqlerr.Span // where the node stands in its statement, if it came from text
}

// Span returns the node's place in its statement.
func (n Node) Span() sqlerr.Span { return n.At }

// Name is a name of one or more parts, such as db.table.column, without quotes.
type Name []string

// String writes the name as Spark's messages do, with each part in backquotes.
func (n Name) String() string {
	quoted := make([]string, len(n))
	for i, part := range n {
		quoted[i] = "`" + strings.ReplaceAll(part, "`", "``") + "`"
	}
	return strings.Join(quoted, ".")
}
