// Package function declares the built-in functions, each once: its name, its
// documentation, the types it takes and the kernel that computes it.
//
// Kernels work on whole flat vectors. Dictionaries, constants, selections and
// most NULLs are the business of package expr, which calls them.
package function

import (
	"maps"
	"slices"
	"sync"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// Env holds the settings on which a function's result may depend.
type Env struct {
	ANSI     bool
	TimeZone string // the session's; empty for UTC
	Now      int64  // when the statement began, in microseconds since the epoch
	Database string // the session's; empty for the default one

	// Each of these departs from Spark's default.
	KeepDecimalScale  bool // arithmetic gives up digits before the point, not after it
	LastKeyWins       bool // a map takes a repeated key's last value
	ConcatAsString    bool // concat of binary values gives a string
	EltAsString       bool // likewise for elt
	InsertBeforeIndex bool // array_insert puts an element before the one at a negative position
	JavaCharsets      bool // encode and decode take any character set
	ReplaceBadCoding  bool // encode and decode replace what they cannot convert
	Loose             bool // a number may equal a BOOLEAN even in ANSI mode
	UnbrokenBase64    bool // base64 writes one line
}

// Call is one use of a function. It is plain data: a kernel is made from it wherever a task runs.
type Call struct {
	Name   string
	Args   []types.Type
	Result types.Type
	Env    Env
	At     sqlerr.Span
	// Constants holds the values that an aggregate function needs besides its rows.
	Constants []*vector.Vector
	Native    Native     // nil for a built-in function
	Order     []Ordering // of WITHIN GROUP, whose keys are the last arguments
	SeedShift int64      // is added to a random function's seed
	try       bool       // a value that would raise an error gives NULL
}

// Site is a Call with what is known of its arguments' values.
type Site struct {
	*Call
	// Constant returns argument i as a flat vector of one row, or nil if it varies by row.
	Constant func(i int) *vector.Vector
	// Literal reports whether argument i is written as a literal. Only Resolve may ask.
	Literal func(i int) bool
	// Partition returns the number of the partition at hand. Only a volatile kernel may ask, as it runs.
	Partition func() int
}

// Kernel computes out from flat vectors of out's length. It receives out reset
// to the result type and, unless the function SeesNulls, already NULL wherever an
// argument is. It must not fail on what lies under those NULLs.
type Kernel func(out *vector.Vector, args []*vector.Vector) error

// Example is an expression and the text of its value.
type Example struct{ SQL, Result string }

// Declaration is what scalar and aggregate functions share.
type Declaration struct {
	Name     string
	Aliases  []string
	Doc      string // empty for a function that only the planner calls
	Examples []Example
	// Resolve checks the arguments, replaces in Args the types they must be cast to, and sets Result.
	Resolve func(Site) error
}

// Scalar is a function of one row.
type Scalar struct {
	Declaration
	// Kernel returns a kernel for one goroutine. It is nil for the conditional
	// functions, which package expr evaluates argument by argument.
	Kernel    func(Site) (Kernel, error)
	SeesNulls bool // a NULL argument need not make the result NULL
	Total     bool // never fails, whatever its arguments
	Volatile  bool // equal arguments may give different results
}

// Aggregate is a function of a group of rows.
type Aggregate struct {
	Declaration
	// New returns an accumulator for one goroutine.
	New func(*Call) Accumulator
	// Prepare, if set, checks the constant arguments once they are cast, and fills in Constants.
	Prepare func(Site) error
	// OrderSensitive says that the result depends on which row comes first.
	// Update then gets one more argument, a BIGINT that grows with the row's position.
	OrderSensitive    bool
	IgnoresDuplicates bool // DISTINCT changes nothing
	TakesOrder        bool // it may have WITHIN GROUP
	// SeesNulls gives Update the rows with NULL arguments too.
	SeesNulls bool
	Keeps     Keeping
}

// Keeping says what an accumulator holds of its input.
type Keeping uint8

const (
	// KeepsSummary is the default.
	KeepsSummary Keeping = iota
	// KeepsRows holds each row.
	KeepsRows
	// KeepsValues holds each different value. Its Update takes arguments that are not made flat.
	KeepsValues
)

type registry struct {
	scalars    map[string]*Scalar
	aggregates map[string]*Aggregate
}

var builtins = sync.OnceValue(func() registry {
	r := registry{scalars: map[string]*Scalar{}, aggregates: map[string]*Aggregate{}}
	for _, f := range slices.Concat(sortMaps(), timeWindows(), arithmetic(), comparisons(), conditionals(), casts(), mathematics(), texts(), patterns(), dates(), dateParts(), dateConstructors(), dateTexts(),
		textEdits(), textMeasures(), regularExpressions(), arrays(), mapFunctions(), collections(), roundings(), bitwise(), hashes(), ciphers(), binaryEncodings(),
		charsets(), urlFunctions(), randomFunctions(), sessionFunctions(), numberTexts(), jsonFunctions(), csvFunctions(), variantFunctions(), xmlFunctions(), planned()) {
		for _, name := range append(f.Aliases, f.Name) {
			r.scalars[name] = &f
		}
	}
	for _, f := range append(aggregates(), variantSchemaAggregate(), productAggregate()) {
		for _, name := range append(f.Aliases, f.Name) {
			r.aggregates[name] = &f
		}
	}
	return r
})

// LookupScalar returns the scalar function with a lower-case name, or nil.
func LookupScalar(name string) *Scalar { return builtins().scalars[name] }

// LookupAggregate returns the aggregate function with a lower-case name, or nil.
func LookupAggregate(name string) *Aggregate { return builtins().aggregates[name] }

// Documented returns the functions that users can call, by name and alias.
func Documented() map[string]*Declaration {
	all := map[string]*Declaration{}
	for name, f := range builtins().scalars {
		all[name] = &f.Declaration
	}
	for name, f := range builtins().aggregates {
		all[name] = &f.Declaration
	}
	maps.DeleteFunc(all, func(_ string, f *Declaration) bool { return f.Doc == "" })
	return all
}
