package analyzer

import (
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

// attribute is a column as names see it.
type attribute struct {
	column    *expr.Column
	name      string
	qualifier spec.Name
	// origin is shared by copies of one column, as in SELECT a, a. A name that matches only copies is not ambiguous.
	origin expr.ID
	// hidden marks a key that USING merged away. Only a qualified name reaches it.
	hidden bool
	// metadata marks the column that tells of files, or of a time window. It is hidden, but any name reaches it.
	metadata bool
}

func newAttribute(column *expr.Column) attribute {
	return attribute{column: column, name: column.Name, origin: column.ID}
}

func (a attribute) fullName() spec.Name { return append(slices.Clip(a.qualifier), a.name) }

func (a attribute) qualifiedBy(qualifier spec.Name) bool {
	extra := len(a.qualifier) - len(qualifier)
	return extra >= 0 && slices.EqualFunc(a.qualifier[extra:], qualifier, strings.EqualFold)
}

// scope is the columns of a relation, in order.
type scope struct {
	attributes []attribute
	byName     map[string][]int // indexes the first 'indexed' attributes
	indexed    int
}

func scopeOf(columns []*expr.Column) *scope {
	s := &scope{attributes: make([]attribute, len(columns))}
	for i, column := range columns {
		s.attributes[i] = newAttribute(column)
	}
	return s
}

func fold(name string) string { return strings.ToLower(name) }

// visible returns a copy of the attributes that * stands for.
func (s *scope) visible() []attribute {
	return slices.DeleteFunc(slices.Clone(s.attributes), func(a attribute) bool { return a.hidden })
}

func (s *scope) columns() []*expr.Column {
	columns := make([]*expr.Column, 0, len(s.attributes))
	for _, a := range s.attributes {
		if !a.hidden {
			columns = append(columns, a.column)
		}
	}
	return columns
}

func (s *scope) named(name string) []int {
	if s.byName == nil {
		s.byName = make(map[string][]int, len(s.attributes))
	}
	for ; s.indexed < len(s.attributes); s.indexed++ {
		key := fold(s.attributes[s.indexed].name)
		s.byName[key] = append(s.byName[key], s.indexed)
	}
	return s.byName[fold(name)]
}

// match is a column that a name refers to, and the parts of the name that go on to its fields.
type match struct {
	attribute
	fields spec.Name
}

// fits reports whether there is a match, and its column has the fields that the name goes on to.
func (m *match) fits() bool {
	if m == nil {
		return false
	}
	t := m.column.Type()
	for _, name := range m.fields {
		if t.Kind != types.KindStruct {
			return t.IsNested()
		}
		position, err := fieldPosition(t.Fields, name)
		if err != nil {
			return false
		}
		t = t.Fields[position].Type
	}
	return true
}

// maxQualifier is the length of catalog.database.table.
const maxQualifier = 3

// find returns nil if no column has the name. It takes as much of the name as it can for a qualifier.
func (s *scope) find(name spec.Name) (*match, error) {
	for parts := min(len(name)-1, maxQualifier); parts >= 0; parts-- {
		var found []attribute
		for _, i := range s.named(name[parts]) {
			a := s.attributes[i]
			if a.qualifiedBy(name[:parts]) && (parts > 0 || !a.hidden || a.metadata) && (found == nil || found[0].origin != a.origin) {
				found = append(found, a)
			}
		}
		if slices.ContainsFunc(found, func(a attribute) bool { return !a.hidden }) {
			found = slices.DeleteFunc(found, func(a attribute) bool { return a.hidden })
		}
		switch len(found) {
		case 0:
		case 1:
			return &match{found[0], name[parts+1:]}, nil
		default:
			return nil, errAmbiguous(name, found)
		}
	}
	return nil, nil
}

func errAmbiguous(name spec.Name, candidates []attribute) error {
	names := make([]string, min(len(candidates), maxSuggestions))
	for i := range names {
		names[i] = quote(candidates[i].fullName()...)
	}
	return sqlerr.New("AMBIGUOUS_REFERENCE", "Reference %s is ambiguous, could be: [%s].", quote(name...), strings.Join(names, ", "))
}

func quote(parts ...string) string { return spec.Name(parts).String() }
