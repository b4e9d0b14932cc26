package analyzer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

var setOperators = [...]string{spec.Union: "UNION", spec.Intersect: "INTERSECT", spec.Except: "EXCEPT"}

func (f frame) setOperation(op *spec.SetOperation) (*relation, error) {
	var branches []*relation
	for _, operand := range operands(op) {
		branch, err := f.relation(operand)
		if err != nil {
			return nil, err
		}
		branches = append(branches, branch)
	}
	return f.combine(op, branches)
}

func (f frame) combine(op *spec.SetOperation, branches []*relation) (*relation, error) {
	inputs, err := f.widen(setOperators[op.Kind], f.at(op), branches)
	if err != nil {
		return nil, err
	}
	attributes, columns := branches[0].visible(), inputs[0].Output()
	columns = slices.Clone(columns)
	for i, a := range attributes {
		columns[i] = expr.NewColumn(a.name, columns[i].Type())
		if n := charLength(a.column); n > 0 && !slices.ContainsFunc(inputs, func(input plan.Node) bool { return charLength(input.Output()[i]) != n }) {
			columns[i].Declared = a.column.Declared
		}
	}
	result := &relation{scope: scopeOf(columns)}
	for i, a := range attributes {
		if result.attributes[i].qualifier = a.qualifier; op.Kind != spec.Union {
			result.attributes[i].origin = a.origin
		}
	}
	if op.Kind != spec.Union {
		result.node = &plan.SetOperation{Left: inputs[0], Right: inputs[1], Except: op.Kind == spec.Except, All: op.All, Columns: columns}
		return result, checkComparable(columns)
	}
	result.node = &plan.Union{Branches: inputs, Columns: columns}
	if op.All {
		return result, nil
	}
	return distinct(result)
}

// operands flattens a chain of unions. One that removes duplicates does so for those within it too.
func operands(op *spec.SetOperation) []spec.Relation {
	all := []spec.Relation{op.Right}
	left := op.Left
	for op.Kind == spec.Union {
		inner, ok := left.(*spec.SetOperation)
		if !ok || inner.Kind != spec.Union || op.All && !inner.All {
			break
		}
		all, left = append(all, inner.Right), inner.Left
	}
	all = append(all, left)
	slices.Reverse(all)
	return all
}

// widening says that a column has a type from one branch on.
type widening struct {
	branch int
	to     types.Type
}

// widen casts the branches to common types. Spark widens two branches at a time,
// so an early branch passes through each type that the column takes after it.
func (f frame) widen(operator string, at sqlerr.Span, branches []*relation) ([]plan.Node, error) {
	steps := make([][]widening, len(branches[0].columns()))
	for b, branch := range branches {
		columns := branch.columns()
		if len(columns) != len(steps) {
			return nil, sqlerr.New("NUM_COLUMNS_MISMATCH", "%s needs inputs with the same number of columns, but input 1 has %d and input %d has %d.",
				operator, len(steps), b+1, len(columns))
		}
		for i, column := range columns {
			if b == 0 {
				steps[i] = []widening{{0, column.Type()}}
			}
			current := steps[i][len(steps[i])-1].to
			wider, ok := types.Wider(current, column.Type(), f.build.Env.ANSI)
			if !ok {
				return nil, sqlerr.New("INCOMPATIBLE_COLUMN_TYPE", "%s needs compatible column types, but column %d is %q in input %d and %q before it.",
					operator, i+1, column.Type().SQL(), b+1, current.SQL())
			}
			if !wider.Equal(current) {
				steps[i] = append(steps[i], widening{b, wider})
			}
		}
	}
	inputs := make([]plan.Node, len(branches))
	for b, branch := range branches {
		values := expr.List(branch.columns())
		for i := range values {
			if len(steps[i]) > 1 && steps[i][1].branch == b {
				steps[i] = steps[i][1:]
			}
			for _, step := range steps[i] {
				var err error
				if values[i], err = f.build.Cast(values[i], step.to, at); err != nil {
					return nil, err
				}
			}
		}
		inputs[b] = branch.converted(values)
	}
	return inputs, nil
}

// converted is exact, with each column replaced by a value that is the column or a cast of it.
func (r *relation) converted(values []expr.Expr) plan.Node {
	columns := r.columns()
	if slices.Equal(values, expr.List(columns)) {
		return r.exact()
	}
	items := plan.Pass(columns)
	for i, value := range values {
		if value != items[i].Expr {
			items[i] = plan.Define(columns[i].Name, value)
		}
	}
	return &plan.Project{Input: r.node, Items: items}
}
