package analyzer

import (
	"fmt"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

// relation is a resolved relation. It has one consumer, which may change it.
type relation struct {
	node plan.Node // may give more columns than scope has, and in another order
	*scope
	// block is the select list that gave the columns, if what is above can still reach beneath it.
	block *block
	// extensions counts the steps in a row that have added columns. The last of them may have made ownChain.
	extensions int
	ownChain   *plan.Chain
	replaced   []attribute // by items of that chain, which still gives their columns
	isTagged   bool        // a tag shares the attributes
}

func relationOf(node plan.Node) *relation {
	return &relation{node: node, scope: scopeOf(node.Output())}
}

// exact returns a plan of just the visible columns.
func (r *relation) exact() plan.Node { return plan.Select(r.node, r.columns()) }

// output is exact, with each column under the name of its attribute.
func (r *relation) output() plan.Node {
	visible := r.visible()
	if !slices.ContainsFunc(visible, func(a attribute) bool { return a.name != a.column.Name }) {
		return r.exact()
	}
	items := make([]plan.Named, len(visible))
	for i, a := range visible {
		items[i] = plan.Define(a.name, a.column)
	}
	return &plan.Project{Input: r.node, Items: items}
}

func (f frame) relation(r spec.Relation) (*relation, error) {
	if err := f.enter(); err != nil {
		return nil, sqlerr.Place(err, f.at(r))
	}
	defer f.leave()
	resolved, err := f.dispatch(r)
	if err == nil && f.repeated {
		err = f.repeat(len(resolved.attributes))
	}
	return resolved, sqlerr.Place(err, f.at(r))
}

func (f frame) dispatch(r spec.Relation) (*relation, error) {
	switch r := r.(type) {
	case *spec.OneRow:
		return relationOf(plan.OneRow()), nil
	case *spec.Table:
		return f.table(r)
	case *spec.Files:
		return f.files(r)
	case *spec.TableFunction:
		return f.tableFunction(r)
	case *spec.Values:
		return f.values(r)
	case *spec.Local:
		return local(r), nil
	case *Computed:
		return relationOf(&plan.Computed{Source: r.source, Columns: newColumns(r.schema)}), nil
	case *Derived:
		return f.derived(r)
	case *analyzed:
		return r.result, nil
	case *Kept:
		return f.kept(r)
	case *Unhidden:
		return f.unhidden(r)
	case *spec.Tagged:
		return f.tagged(r)
	case *Bound:
		return f.bound(r)
	case *spec.Alias:
		return f.alias(r)
	case *spec.Project:
		return f.project(r)
	case *spec.Extend:
		return f.extension(r)
	case *spec.Sealed:
		input, err := f.relation(r.Input)
		if err != nil {
			return nil, err
		}
		return &relation{node: input.node, scope: input.scope, extensions: input.extensions, ownChain: input.ownChain}, nil
	case *spec.Aggregate:
		return f.selectList(r.Input, r.Exprs, r)
	case *spec.Filter:
		return f.filter(r.Input, r.Condition, whereClause)
	case *spec.Having:
		return f.filter(r.Input, r.Condition, havingClause)
	case *spec.Distinct:
		input, err := f.relation(r.Input)
		if err != nil {
			return nil, err
		}
		return distinct(input)
	case *spec.Sort:
		return f.sort(r)
	case *spec.Limit:
		return f.limit(r)
	case *spec.Join:
		return f.join(r)
	case *spec.Pivot:
		return f.pivot(r)
	case *spec.Unpivot:
		return f.unpivot(r)
	case *spec.Repartition:
		return f.repartition(r)
	case *spec.SetOperation:
		if r == f.recursiveUnion {
			return f.recursive(r)
		}
		return f.setOperation(r)
	case *spec.With:
		return f.with(r)
	}
	return nil, fmt.Errorf("analyzer: unknown relation %T", r)
}

func (f frame) alias(alias *spec.Alias) (*relation, error) {
	input, err := f.relation(alias.Input)
	if err != nil {
		return nil, err
	}
	var qualifier spec.Name
	if alias.Name != "" {
		qualifier = spec.Name{alias.Name}
	}
	condition := "ASSIGNMENT_ARITY_MISMATCH"
	switch input := alias.Input.(type) {
	case *spec.TableFunction:
		if condition = "NUM_TABLE_VALUE_ALIASES_MISMATCH"; input.View {
			condition = "UDTF_ALIAS_NUMBER_MISMATCH"
		}
	case *spec.Values:
		condition = "INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH"
	}
	if count := len(input.columns()); alias.Columns != nil && len(alias.Columns) != count {
		return nil, sqlerr.New(condition, "There are %d column names for %d columns.", len(alias.Columns), count)
	}
	return rename(input, qualifier, alias.Columns), nil
}

// rename qualifies the columns, and names them anew unless names is nil.
func rename(input *relation, qualifier spec.Name, names []string) *relation {
	attributes := input.visible()
	for i := range attributes {
		a := &attributes[i]
		if a.qualifier = qualifier; names != nil {
			a.name, a.origin = names[i], a.column.ID
		}
	}
	for _, a := range input.metadataColumns() {
		a.qualifier = qualifier
		attributes = append(attributes, a)
	}
	return &relation{node: input.node, scope: &scope{attributes: attributes}}
}

func (f frame) filter(from spec.Relation, condition spec.Expr, in clause) (*relation, error) {
	input, err := f.relation(from)
	if err != nil {
		return nil, err
	}
	resolved, err := f.resolver(input, in).above(condition)
	if err != nil {
		return nil, err
	}
	if in == havingClause { // Spark takes any value that casts here, though not in WHERE.
		resolved, err = f.build.Cast(resolved, types.Boolean, f.at(condition))
	} else {
		resolved, err = f.condition(resolved, condition, "DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN")
	}
	if err != nil {
		return nil, err
	}
	if b := input.block; in == havingClause && b != nil && slices.ContainsFunc(plan.Values(b.project.Items), expr.HasWindow) {
		return input, b.filterBeforeWindows(resolved)
	}
	input.node = &plan.Filter{Input: input.node, Condition: resolved}
	return input, nil
}

// condition checks that what was written gives a BOOLEAN.
func (f frame) condition(e expr.Expr, written spec.Expr, mismatch string) (expr.Expr, error) {
	if t := e.Type(); t.Kind != types.KindBoolean && t.Kind != types.KindNull {
		err := sqlerr.New(mismatch, "The condition %q has the type %q, but must be a BOOLEAN.", f.text(written), t.SQL())
		return nil, sqlerr.Place(err, f.at(written))
	}
	return f.build.Cast(e, types.Boolean, f.at(written))
}

func distinct(input *relation) (*relation, error) {
	columns := input.columns()
	if err := checkComparable(columns); err != nil {
		return nil, err
	}
	node := &plan.Aggregate{Input: input.node, Keys: plan.Pass(columns)}
	return &relation{node: node, scope: &scope{attributes: input.visible()}}, nil
}

func checkComparable(columns []*expr.Column) error {
	for _, column := range columns {
		if column.Type().Contains(types.KindMap) {
			return sqlerr.New("UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE",
				"DISTINCT and set operations cannot compare maps, but the type of column %s is %q.", quote(column.Name), column.Type().SQL())
		}
	}
	return nil
}
