// Package analyzer resolves an unresolved plan: it looks up names, checks and
// converts types, and gives every column an ID of its own, in one pass.
//
// Name resolution, generated column names and error conditions are Spark 4.1's.
// Subqueries stay where they are written and read outer columns by ID, at any
// depth, so some correlations that Spark refuses are accepted.
package analyzer

import (
	"context"
	"slices"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/storage/format"
)

// Catalog is how the analyzer reaches tables, views and files.
type Catalog interface {
	// Lookup returns the table or view of the given name, in any case, or nil if there is none.
	Lookup(ctx context.Context, name spec.Name) (*catalog.Entry, error)
	// Function returns the function of the given name that is written in SQL, or nil if there is none.
	Function(ctx context.Context, name spec.Name) (*catalog.Function, error)
	// Variable returns the value of a session variable, or nil if there is none.
	Variable(name spec.Name) *vector.Vector
	// HasFormat reports whether a name in lower case, such as "parquet", is a file format.
	HasFormat(name string) bool
	// Open returns the table that some files hold.
	Open(ctx context.Context, files *spec.Files) (format.Table, error)
}

// Bound is a query that keeps the meaning it had where it was written, wherever it is used.
type Bound struct {
	spec.Relation
	ANSI, Loose bool // as in function.Env
	TimeZone    string
	Catalog     Catalog      // nil for the one that is current where it is used
	Place       *sqlerr.Span // if set, stands for all places within it, which count another text
}

// Computed is a relation whose rows come from outside the plan.
type Computed struct {
	spec.Relation // only makes it one
	schema        types.Schema
	source        plan.Batches
}

// NewComputed returns the relation of some rows.
func NewComputed(schema types.Schema, source plan.Batches) *Computed {
	return &Computed{Relation: &spec.OneRow{}, schema: schema, source: source}
}

// Limits on a statement, with its views and CTEs written out.
const (
	// MaxDepth is how deep the tree of relations and expressions may be.
	MaxDepth = 10_000
	// MaxRepeats is how many nodes may come of using a view, a CTE or an alias
	// more than once. Each level of such uses can double a plan.
	MaxRepeats = 1_000_000
	// MaxTypeDepth is how deep the type of a column may be.
	MaxTypeDepth = 1000
	// MaxTypeParts is how many types it may hold. Each select list can double those.
	MaxTypeParts = 1_000_000
)

// Analyze resolves a query. The plan's columns carry the names that users see.
func Analyze(ctx context.Context, query spec.Relation, names Catalog, env function.Env) (plan.Node, error) {
	f := newFrame(ctx, names, env)
	r, err := f.relation(query)
	if f.wantsMetadata && err != nil {
		f = newFrame(ctx, names, env)
		f.givesMetadata = true
		r, err = f.relation(query)
	}
	if err != nil {
		return nil, err
	}
	return f.inlineLoneSources(r.output()), nil
}

func newFrame(ctx context.Context, names Catalog, env function.Env) frame {
	return frame{catalog: names, build: expr.Builder{Env: env}, analyzer: &analyzer{
		ctx: ctx, labels: map[spec.Expr]string{}, views: map[*catalog.Entry]bool{}, opened: map[string]format.Table{},
		repeatable: map[plan.Node]bool{}, uses: map[*plan.Source]int{}, tags: map[spec.Tag][]taggedUse{},
	}}
}

// analyzer holds what lasts for a whole statement.
type analyzer struct {
	ctx context.Context

	// labels holds how an expression reads in a column name, where its text alone does not tell.
	labels map[spec.Expr]string
	// views has a key for each view met so far, true while its query is being analyzed.
	views      map[*catalog.Entry]bool
	opened     map[string]format.Table // so that each use of some files sees the same ones
	repeatable map[plan.Node]bool      // the CTEs known to give the same rows each time
	sources    []*plan.Source          // the others, each after those it reads
	uses       map[*plan.Source]int

	tags map[spec.Tag][]taggedUse

	depth, repeats, taggedCount int

	readsData, wantsMetadata, givesMetadata bool
}

// frame is what a relation can see from where it stands.
type frame struct {
	*analyzer
	catalog Catalog
	build   expr.Builder
	outer   *resolver // of the expression or lateral join around it, if any
	ctes    visibleCTEs
	// place is the use of the view or function that holds it, if any. Spans within those count another text.
	place     *sqlerr.Span
	calling   []string             // the functions whose bodies hold it
	qualified map[string]spec.Name // the full names behind that view's short ones
	repeated  bool                 // it has been analyzed before
	// recursiveUnion is the top of the definition of self, the innermost table of a WITH RECURSIVE around it.
	recursiveUnion *spec.SetOperation
	self           *selfReference
	// firstTagged is the number of the first tagged use beneath the operator at hand, and tagDepth counts the tags around that.
	firstTagged, tagDepth int
}

func (f frame) at(node interface{ Span() sqlerr.Span }) sqlerr.Span {
	if f.place != nil {
		return *f.place
	}
	return node.Span()
}

// enter counts one node against the limits. Unless it fails, leave must follow.
func (f frame) enter() error {
	if f.depth >= MaxDepth {
		return errTooComplex("is more than %d levels deep", MaxDepth)
	}
	if f.repeated {
		if err := f.repeat(1); err != nil {
			return err
		}
	}
	f.depth++
	return nil
}

func (f frame) leave() { f.depth-- }

func (a *analyzer) repeat(nodes int) error {
	if a.repeats += nodes; a.repeats > MaxRepeats {
		return errTooComplex("grows by more than %d nodes when its views, CTEs and aliases are written out", MaxRepeats)
	}
	return nil
}

// withinLimits counts the parts of a type down from left.
func withinLimits(t types.Type, depth int, left *int) bool {
	*left--
	return depth >= 0 && *left >= 0 && !slices.ContainsFunc(t.Fields, func(f types.Field) bool { return !withinLimits(f.Type, depth-1, left) })
}

func errTooComplex(reason string, limits ...any) error {
	return sqlerr.New("STATEMENT_TOO_COMPLEX", "The statement "+reason+". Divide it into several.", limits...)
}
