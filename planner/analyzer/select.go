package analyzer

import (
	"cmp"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

// block is a select list. HAVING and ORDER BY may use columns and aggregates that
// it leaves out, so its nodes stay open to additions until something hides its input.
type block struct {
	input   *relation
	group   *grouping // nil unless it aggregates
	project *plan.Project
	given   expr.ColumnSet // the project's columns
	// sources holds the input column behind each item that is nothing more.
	sources map[expr.ID]*expr.Column
	// shadows says that an alias has the name of an input column.
	shadows bool
}

// item is a member of a select list.
type item struct {
	written spec.Expr
	value   expr.Expr // of the input's columns and the results of aggregate functions
	name    string
	copies  *attribute // the column, if the item is a bare reference to one
}

// aliases is the first count items of a select list, by the names that AS gives them.
type aliases struct {
	items  []item
	byName map[string][]int
	count  int
}

func (a aliases) named(name string) (positions []int) {
	for _, i := range a.byName[fold(name)] {
		if i < a.count {
			positions = append(positions, i)
		}
	}
	return positions
}

// selectList resolves a Project or, given one, an Aggregate.
func (f frame) selectList(from spec.Relation, exprs []spec.Expr, aggregate *spec.Aggregate) (*relation, error) {
	var keys []spec.Expr
	if aggregate != nil {
		keys = aggregate.GroupBy
	}
	input, err := f.selectInput(from, keys, exprs)
	if err != nil {
		return nil, err
	}
	r := f.resolver(input, selectClause)
	r.group = newGrouping(input)
	generators, err := r.items(exprs)
	if err != nil {
		return nil, err
	}
	b := &block{input: input, project: &plan.Project{Input: input.node}, given: expr.ColumnSet{}}
	available := r.group.inputs
	if aggregate != nil || len(r.group.calls) > 0 || len(r.group.indicators) > 0 {
		if err := r.groupBy(aggregate); err != nil {
			return nil, err
		}
		b.group, b.project.Input, available = r.group, r.group.node, r.group.outputs
		b.sources = map[expr.ID]*expr.Column{}
	}
	for _, generator := range generators {
		if b.group != nil {
			if generator.List, err = b.group.lift(generator.List, errUngrouped(aggregate)); err != nil {
				return nil, err
			}
		}
		generator.Input, b.project.Input = b.project.Input, generator
	}
	output := &scope{}
	for _, item := range r.aliases.items {
		value := item.value
		if b.group != nil {
			if value, err = b.group.lift(value, errUngrouped(aggregate)); err != nil {
				return nil, sqlerr.Place(err, f.at(item.written))
			}
		}
		output.attributes = append(output.attributes, b.add(item, value, available))
	}
	return &relation{node: b.project, scope: output, block: b}, nil
}

// items resolves a select list into r.aliases, and returns the generators in it.
func (r *resolver) items(exprs []spec.Expr) (generators []*plan.Generate, err error) {
	if exprs, err = r.expandStars(exprs); err != nil {
		return nil, err
	}
	r.aliases = aliases{items: make([]item, 0, len(exprs)), byName: map[string][]int{}}
	for _, e := range exprs {
		var copies *attribute
		if s, ok := e.(*standIn); ok {
			e, copies = s.As, s.copies
		}
		generator, items, err := r.generatedItems(e)
		if generator != nil {
			generators = append(generators, generator)
		} else if err == nil {
			items, err = r.plainItem(e)
		}
		if err != nil {
			return nil, err
		}
		for _, it := range items {
			it.copies = cmp.Or(copies, it.copies)
			_, named := e.(*spec.As)
			if c, ok := e.(*spec.Column); named || ok && len(c.Name) > 1 && it.copies == nil { // A field names its column too.
				r.aliases.byName[fold(it.name)] = append(r.aliases.byName[fold(it.name)], r.aliases.count)
			}
			r.aliases.items, r.aliases.count = append(r.aliases.items, it), r.aliases.count+1
		}
	}
	return generators, nil
}

func (r *resolver) plainItem(e spec.Expr) ([]item, error) {
	value, err := r.expr(e)
	if err != nil {
		return nil, err
	}
	if left := MaxTypeParts; !withinLimits(value.Type(), MaxTypeDepth, &left) {
		return nil, sqlerr.Place(errTooComplex("has a type of more than %d levels or %d parts", MaxTypeDepth, MaxTypeParts), r.at(e))
	}
	it := item{written: e, value: value, name: r.columnName(e)}
	switch e := e.(type) {
	case *starColumn:
		it.copies = e.copies
	case *spec.Column:
		if found, _ := r.findInput(e); found != nil && len(found.fields) == 0 {
			it.copies = &found.attribute
		}
	}
	return []item{it}, nil
}

// add appends an item to the project, given its value in terms of the available columns.
func (b *block) add(it item, value expr.Expr, available expr.ColumnSet) attribute {
	column, _ := value.(*expr.Column)
	var metadata string
	if as, ok := it.written.(*spec.As); ok {
		metadata = as.Metadata
	}
	if column == nil || metadata != "" || column.Name != it.name || !available.Has(column) || b.given.Has(column) {
		column = expr.NewColumn(it.name, value.Type())
	}
	if source, ok := it.value.(*expr.Column); ok && column != value {
		column.Declared = source.Declared
	}
	if metadata != "" {
		column.Declared = new(*cmp.Or(column.Declared, &expr.Declared{}))
		column.Declared.Metadata = metadata
	}
	b.project.Items, b.given[column.ID] = append(b.project.Items, plan.Named{Column: column, Expr: value}), column
	if b.group != nil {
		if source, ok := it.value.(*expr.Column); ok && b.group.inputs.Has(source) {
			b.sources[column.ID] = source
		}
		b.shadows = b.shadows || it.copies == nil && b.input.named(it.name) != nil
	}
	a := newAttribute(column)
	if it.copies != nil {
		a.qualifier, a.origin = it.copies.qualifier, it.copies.origin
	} else if column == value {
		a.origin = expr.NewColumn(it.name, value.Type()).ID // "a AS a" is no copy of a
	}
	return a
}

// pass makes sure that the project gives a column of its input.
func (b *block) pass(column *expr.Column) {
	if !b.given.Has(column) {
		b.project.Items, b.given[column.ID] = append(b.project.Items, plan.Named{Column: column, Expr: column}), column
	}
}

// reach finds a column of r or, through select lists that do not aggregate, beneath it.
// It also looks beneath for a name that is ambiguous in r, or whose fields r's column lacks.
func (r *relation) reach(name spec.Name) (*match, error) {
	found, err := r.find(name)
	if found.fits() || r.block == nil || r.block.group != nil {
		return found, err
	}
	switch beneath, beneathErr := r.block.input.reach(name); {
	case beneath != nil:
		r.block.pass(beneath.column)
		return beneath, nil
	case found == nil && err == nil:
		return nil, beneathErr
	}
	return found, err
}

// above resolves an expression for an operator that reads r's input from above its select list.
func (r *resolver) above(e spec.Expr) (expr.Expr, error) {
	b := r.input.block
	if b == nil || b.group == nil {
		return r.expr(e)
	}
	r.group, r.grouped = b.group, b
	resolved, err := r.expr(e)
	if err != nil {
		return nil, err
	}
	resolved, err = b.group.lift(resolved, func(column *expr.Column, _ bool) error {
		return errUnresolvedColumn(spec.Name{column.Name}, r.input.visible())
	})
	if err != nil {
		return nil, sqlerr.Place(err, r.at(e))
	}
	for _, column := range plan.FreeColumns(resolved).Sorted() {
		if b.group.outputs.Has(column) {
			b.pass(column)
		}
	}
	return resolved, nil
}

// findGrouped finds a name for a clause above an aggregation. ORDER BY prefers
// the select list; HAVING prefers a key. An input column is left for lift to check.
func (b *block) findGrouped(output *scope, name spec.Name, in clause) (*match, error) {
	beneath, beneathErr := b.input.find(name)
	if beneath.fits() && in == havingClause && (b.group.keys.find(beneath.column) >= 0 || len(beneath.fields) > 0 && !b.shadows) {
		return beneath, nil
	}
	found, err := output.find(name)
	if found == nil && err == nil || in == orderByClause && !found.fits() && beneath.fits() {
		return beneath, beneathErr
	}
	if found != nil && b.sources[found.column.ID] != nil {
		found.column = b.sources[found.column.ID] // so that it can be part of a key such as a + b
	}
	return found, err
}
