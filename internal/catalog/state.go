package catalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql/spark"
)

// formatVersion rises with any change to State and its parts, and every later release reads every earlier one.
// An older release refuses a newer record, which it would rewrite without the fields that it does not know.
const formatVersion = 1

// State is a whole catalog, as one record stores it in JSON. Its names are in lower case.
// A location within the warehouse that the catalog chose is relative, so the warehouse can be moved.
type State struct {
	Version   int                  `json:"version"`
	Databases map[string]*Database `json:"databases"`
	// Pending has the staging folders whose changes are committed, and may not be carried out yet.
	Pending []string `json:"pending,omitempty"`
}

// Database is a set of tables and views.
type Database struct {
	Location   string                 `json:"location,omitempty"`
	Comment    string                 `json:"comment,omitempty"`
	Properties map[string]string      `json:"properties,omitempty"`
	Objects    map[string]*Definition `json:"objects"`
	// Functions has the text that follows the name in each CREATE FUNCTION.
	Functions map[string]*View `json:"functions,omitempty"`
}

// Definition is a table or a view: exactly one of Table and View is set.
type Definition struct {
	ID string `json:"id"`
	// Revision counts the changes to a table's rows.
	Revision   int64             `json:"revision"`
	Columns    []Column          `json:"columns"`
	Comment    string            `json:"comment,omitempty"`
	Properties map[string]string `json:"properties,omitempty"`
	Table      *Table            `json:"table,omitempty"`
	View       *View             `json:"view,omitempty"`
}

// Table says where and how a table's rows are stored.
type Table struct {
	Format   string            `json:"format"`
	Options  map[string]string `json:"options,omitempty"`
	Location string            `json:"location"`
	External bool              `json:"external,omitzero"`
	// PartitionColumns is how many of the last columns are stored in the names of folders.
	PartitionColumns int `json:"partitionColumns,omitzero"`
	// Clustering is the clause CLUSTERED BY or CLUSTER BY. It has no effect on the files.
	Clustering string `json:"clustering,omitempty"`
}

// View is a query, with all that gave it its meaning.
type View struct {
	SQL      string         `json:"sql"`
	Dialect  string         `json:"dialect"`
	ANSI     bool           `json:"ansi"`
	Syntax   spark.Settings `json:"syntax,omitzero"`
	TimeZone string         `json:"timeZone"`
	// Qualified has the full names behind the query's short ones.
	Qualified map[string]spec.Name `json:"qualified,omitempty"`
}

// Column is a column of a table, or of a view as it was when the view was made.
type Column struct {
	Name      string     `json:"name"`
	Type      types.Type `json:"type"`
	MaxLength int        `json:"maxLength,omitzero"` // the n of CHAR(n) or VARCHAR(n)
	Padded    bool       `json:"padded,omitzero"`    // CHAR(n)
	Comment   string     `json:"comment,omitempty"`
	Default   string     `json:"default,omitempty"` // in the spark dialect
	Source    string     `json:"source,omitempty"`  // its name in a view's query
}

// SchemaOf returns the names and types of some columns.
func SchemaOf(columns []Column) types.Schema {
	schema := make(types.Schema, len(columns))
	for i, column := range columns {
		schema[i] = types.Field{Name: column.Name, Type: column.Type}
	}
	return schema
}

// TypeSQL writes a type so that the spark dialect reads it back.
func TypeSQL(t types.Type) string {
	if !t.IsNested() || t.Opaque != types.Plain {
		return t.SQL()
	}
	members := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		if members[i] = TypeSQL(field.Type); t.Kind == types.KindStruct {
			members[i] = spec.Name{field.Name}.String() + ": " + members[i]
		}
	}
	keyword, _, _ := strings.Cut(types.Type{Kind: t.Kind}.SQL(), "<")
	return keyword + "<" + strings.Join(members, ", ") + ">"
}

func parseType(text string) (types.Type, error) { return spark.ParseType(text, spark.Options{}) }

// Database returns the database of a name.
func (s *State) Database(name string) (*Database, error) {
	if database := s.Databases[name]; database != nil {
		return database, nil
	}
	return nil, errNoDatabase(spec.Name{Name, name})
}

// Find returns what a full name stands for, or nil.
func (s *State) Find(name spec.Name) *Definition {
	if database := s.Databases[name[1]]; database != nil {
		return database.Objects[name[2]]
	}
	return nil
}

// Put makes a full name stand for a definition, or for nothing.
func (s *State) Put(name spec.Name, definition *Definition) error {
	database, err := s.Database(name[1])
	switch {
	case err != nil:
		return err
	case definition == nil:
		delete(database.Objects, name[2])
	default:
		database.Objects[name[2]] = definition
	}
	return CheckName(name[2])
}

// Names returns the names of a database's tables and views, in order.
func (d *Database) Names() []string { return slices.Sorted(maps.Keys(d.Objects)) }

// CheckName refuses a name that Spark refuses, and so any that is more than a folder's name.
func CheckName(name string) error {
	if name == "" || len(name) > 200 || strings.ContainsFunc(name, func(r rune) bool { return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') }) {
		return sqlerr.New("INVALID_SCHEMA_OR_RELATION_NAME", "%s is not a valid name. It takes up to 200 letters, digits and underscores.", spec.Name{name})
	}
	return nil
}

func errNoDatabase(name spec.Name) error {
	return sqlerr.New("SCHEMA_NOT_FOUND", "The schema %s cannot be found.", name)
}

// ErrNotFound is the error for a name that Lookup does not find.
func ErrNotFound(name spec.Name) error {
	return sqlerr.New("TABLE_OR_VIEW_NOT_FOUND", "The table or view %s cannot be found.", name)
}

// ErrExists is the error for a name that is taken.
func ErrExists(name spec.Name) error {
	return sqlerr.New("TABLE_OR_VIEW_ALREADY_EXISTS", "Cannot create %s because it already exists. Drop it, or choose another name.", name)
}
