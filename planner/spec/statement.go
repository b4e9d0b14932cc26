package spec

import (
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
)

// Statement is a query or a command.
type Statement interface {
	Span() sqlerr.Span
	isStatement()
}

// Query returns the rows of a relation.
type Query struct {
	Node
	Relation Relation
}

// CreateView names a query. For CREATE TEMPORARY VIEW ... USING, Query is a *Files.
type CreateView struct {
	Node
	Name                            Name
	Columns                         []string // new names for all the columns, or nil
	Query                           Relation
	ColumnComments                  []string // one for each of Columns, or nil
	Text                            string   // Query as it was written
	Comment                         string
	Properties                      map[string]string
	Temporary, Replace, IfNotExists bool
	Altered                         bool // ALTER VIEW ... AS: it must exist, and keeps its comment and properties
	Global                          bool // a temporary view in the database global_temp
}

// CreateTable makes a table, from column definitions, a query, or existing files.
type CreateTable struct {
	Node
	Name                 Name
	Columns              []ColumnDefinition
	Format               string            // in lower case; empty for the default
	Options              map[string]string // by lower-case name
	Location             string            // LOCATION, or the option "path"
	PartitionBy          []string
	Clustering           string   // the clause CLUSTERED BY or CLUSTER BY, as it was written
	ClusterColumns       []string // all that it names
	Query                Relation // AS SELECT, or nil
	Like                 Name     // the table whose columns and format it takes, or nil
	Comment              string
	Properties           map[string]string
	Replace, IfNotExists bool
}

// ColumnDefinition is a column of CREATE TABLE.
type ColumnDefinition struct {
	types.Field
	MaxLength int  // the n of CHAR(n) or VARCHAR(n); 0 for no limit
	Padded    bool // CHAR(n)
	Comment   string
	Default   string // as it was written
}

// Drop removes a table or a view.
type Drop struct {
	Node
	Name           Name
	View, IfExists bool
}

// Insert adds a query's rows to a table, or replaces the table's rows with them.
type Insert struct {
	Node
	Table             Name
	Columns           []string // the columns that Query fills, or nil for all of them
	Partition         Partition
	Options           map[string]string // for this write, by lower-case name
	Query             Relation
	Overwrite, ByName bool
}

// Inserts is FROM before several INSERTs, each an *Insert or a *Save.
type Inserts struct {
	Node
	List []Statement
}

// Partition names partition columns, each with a constant or with none.
type Partition []PartitionValue

// PartitionValue is an item of PARTITION (...).
type PartitionValue struct {
	Column string
	Value  Expr // nil for any
}

// SaveMode says what Save does where there is something already.
type SaveMode uint8

// The save modes.
const (
	SaveErrorIfExists SaveMode = iota
	SaveAppend
	SaveOverwrite
	SaveIgnore
)

// Save writes a query's rows to a folder or, if Table is set, to a table that it makes if need be.
type Save struct {
	Node
	Table          Name
	Path           string
	Format         string            // in lower case; empty for the default
	Options        map[string]string // by lower-case name
	PartitionBy    []string
	Clustering     string // as in CreateTable
	ClusterColumns []string
	Properties     map[string]string // of a new table
	Mode           SaveMode
	Query          Relation
}

// LocalTimeZone is the value that SET TIME ZONE LOCAL sets.
const LocalTimeZone = "LOCAL"

// Set changes a setting.
type Set struct {
	Node
	Key, Value string
}

// ShowSettings is SET with no value: it shows one setting, or all if Key is empty.
type ShowSettings struct {
	Node
	Key string
}

// Reset restores the default of one setting, or of all if Key is empty.
type Reset struct {
	Node
	Key string
}

// Explain shows how a statement would run.
type Explain struct {
	Node
	Statement Statement
	Mode      string // empty, "extended", "formatted", "cost", "codegen" or "analyze"
}

// DescribeQuery lists the columns of a query.
type DescribeQuery struct {
	Node
	Query Relation
}

// DescribeTable lists the columns of a table or view.
type DescribeTable struct {
	Node
	Name      Name
	Column    Name // the one to describe, or nil for all
	Partition Partition
	Extended  bool
}

// ShowTables lists tables and views.
type ShowTables struct {
	Node
	Database  Name   // nil for the current one
	Pattern   string // "*" matches any text, "." any character, and "|" parts alternatives
	ViewsOnly bool
	Extended  bool      // SHOW TABLE EXTENDED
	Partition Partition // with Extended, of the one table that Pattern names
}

func (*Query) isStatement()         {}
func (*CreateView) isStatement()    {}
func (*CreateTable) isStatement()   {}
func (*Drop) isStatement()          {}
func (*Insert) isStatement()        {}
func (*Inserts) isStatement()       {}
func (*Save) isStatement()          {}
func (*Set) isStatement()           {}
func (*ShowSettings) isStatement()  {}
func (*Reset) isStatement()         {}
func (*Explain) isStatement()       {}
func (*DescribeQuery) isStatement() {}
func (*DescribeTable) isStatement() {}
func (*ShowTables) isStatement()    {}
