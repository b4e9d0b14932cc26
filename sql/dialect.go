// Package sql turns text into statements: it splits scripts, substitutes
// variables, and finds the parser of a dialect.
//
// The "spark" dialect is built in. Importing sql/mysql adds "mysql". A dialect
// is always chosen, never guessed, and all of them build the same plan.
package sql

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql/spark"
)

// DefaultDialect names the dialect of a new session.
const DefaultDialect = "spark"

type (
	// Options are all that a statement's meaning takes from outside its text.
	Options = spark.Options
	// Settings are the part of Options that a session sets.
	Settings = spark.Settings
	// Argument is the value of a parameter marker.
	Argument = spark.Argument
)

// Dialect is one way to write SQL.
type Dialect struct {
	Name string // in lower case
	// Parse reads one statement. Spans count bytes of text.
	Parse  func(text string, options Options) (spec.Statement, error)
	Syntax Syntax
	// Loose is for drivers that send dates as text, and booleans as numbers. A number may then
	// equal a BOOLEAN or fill such a column, and text may fill a column of any simple type.
	Loose bool
}

// Syntax tells a Splitter where a semicolon ends no statement. Every dialect
// has '...' and "..." with backslash escapes, `...`, "--" and "/* */".
type Syntax struct {
	RawStrings       bool // r'...' has no escapes
	NestedComments   bool // "/*" within a comment opens another
	ContinuedLines   bool // a backslash at the end of a "--" comment carries it on
	HashComments     bool // "#" starts a comment
	SpaceAfterDashes bool // "--" starts a comment only before white space
	CodeComments     bool // "/*!" holds part of the statement
}

var (
	registryLock sync.RWMutex
	registry     = map[string]*Dialect{
		DefaultDialect: {
			Name: DefaultDialect, Parse: spark.Parse,
			Syntax: Syntax{RawStrings: true, NestedComments: true, ContinuedLines: true},
		},
	}
)

// Register makes a dialect known by its name.
func Register(dialect *Dialect) {
	registryLock.Lock()
	defer registryLock.Unlock()
	registry[dialect.Name] = dialect
}

// Lookup returns the dialect of the given name, in any case.
func Lookup(name string) (*Dialect, error) {
	registryLock.RLock()
	defer registryLock.RUnlock()
	if dialect, ok := registry[strings.ToLower(name)]; ok {
		return dialect, nil
	}
	advice := "Choose from: " + strings.Join(slices.Sorted(maps.Keys(registry)), ", ")
	if strings.EqualFold(name, "mysql") {
		advice = `Import _ "github.com/gosql/gosql/sql/mysql" to add it`
	}
	return nil, sqlerr.New("INVALID_CONF_VALUE.OUT_OF_RANGE_OF_OPTIONS", "There is no SQL dialect '%s'. %s.", name, advice)
}
