package planner

import (
	"slices"

	"github.com/gosql/gosql/internal/exec"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/planner/plan"
)

// joinSpecs says what each kind of join gives. The left side probes.
var joinSpecs = [...]exec.JoinSpec{
	plan.Inner:      {Pairs: true},
	plan.LeftOuter:  {Pairs: true, Probe: exec.Unmatched},
	plan.RightOuter: {Pairs: true, Build: exec.Unmatched},
	plan.FullOuter:  {Pairs: true, Probe: exec.Unmatched, Build: exec.Unmatched},
	plan.LeftSemi:   {Probe: exec.Matched},
	plan.LeftAnti:   {Probe: exec.Unmatched},
	plan.LeftSingle: {Pairs: true, Probe: exec.Unmatched, Single: true},
	plan.LeftMark:   {Probe: exec.Marked},
	plan.RightSemi:  {Build: exec.Matched},
	plan.RightAnti:  {Build: exec.Unmatched},
}

func (r *run) join(n *plan.Join, d demand) (exec.Rows, error) {
	spec := joinSpecs[n.Kind]
	spec.Mark, spec.Output = n.Mark, d.columns.Keep(n.Output())
	keys, rest := n.Keys()
	for _, key := range keys {
		spec.ProbeKeys, spec.BuildKeys = append(spec.ProbeKeys, key.Left), append(spec.BuildKeys, key.Right)
		spec.NullSafe = append(spec.NullSafe, key.NullSafe)
	}
	if len(rest) > 0 {
		spec.Residual = expr.And(rest...)
	}
	if len(keys) == 0 {
		spec.Band = bandOf(n, rest)
	}
	d = d.reading(n.Condition)
	toProbe, toBuild := splitFilters(n, keys, d.filters)
	right, err := r.rows(n.Right, demand{columns: d.columns, filters: toBuild})
	if err != nil {
		return right, err
	}
	build, err := r.query.Build(right, spec, r.lookups(n.Left))
	if err != nil {
		return right, err
	}
	if build.Empty() && !n.Kind.KeepsLeft() {
		return r.rows(plan.Empty(spec.Output), d)
	}
	for i, set := range build.KeySets {
		if key := keys[i].Left; set != nil && !expr.CanFail(key) {
			toProbe = append(toProbe, exec.KeyFilter{Key: key, Set: set})
		}
	}
	return r.above(n.Left, demand{columns: d.columns, filters: toProbe}, func(left exec.Rows) (exec.Rows, error) {
		// Without keys, even a few rows are much work.
		const manyPairs = 1 << 21
		if len(keys) == 0 && len(rest) > 0 && r.estimator.Size(n.Left).Rows*r.estimator.Size(n.Right).Rows > manyPairs {
			left = r.query.Spread(left)
		}
		return build.Probe(left)
	})
}

// bandOf finds the first inequality of each direction between the sides of a join.
func bandOf(n *plan.Join, conditions []expr.Expr) (band exec.Band) {
	left, right := expr.SetOf(n.Left.Output()), expr.SetOf(n.Right.Output())
	for _, condition := range slices.Backward(conditions) {
		call, ok := condition.(*expr.Call)
		if !ok || !slices.Contains([]string{"<", "<=", ">", ">="}, call.Function.Name) || !call.Args[0].Type().Equal(call.Args[1].Type()) || expr.IsVolatile(call) {
			continue
		}
		lesser, greater := call.Args[0], call.Args[1]
		if call.Function.Name[0] == '>' {
			lesser, greater = greater, lesser
		}
		if right.Covers(lesser) && left.Covers(greater) {
			band.Low = &exec.Operands{Build: lesser, Probe: greater}
		} else if left.Covers(lesser) && right.Covers(greater) {
			band.High = &exec.Operands{Build: greater, Probe: lesser}
		}
	}
	return band
}

// lookups is the size of the largest table beneath a node, which its key filters may have to sift.
func (r *run) lookups(n plan.Node) float64 {
	most := r.estimator.Size(n).Unfiltered
	for _, input := range n.Inputs() {
		most = max(most, r.lookups(input))
	}
	return most
}

// splitFilters hands the filters on a join's output to its sides. A side that is never padded with NULLs
// takes those on its columns. Its partner then only needs the rows whose keys equal a value that passes.
func splitFilters(n *plan.Join, keys []plan.JoinKey, filters keyFilters) (left, right keyFilters) {
	if n.Kind.GivesLeft() && !n.Kind.KeepsRight() {
		left = filters.on(expr.SetOf(n.Left.Output()))
	}
	if n.Kind.GivesRight() && !n.Kind.KeepsLeft() {
		right = filters.on(expr.SetOf(n.Right.Output()))
	}
	across := func(filters keyFilters, from, to expr.Expr) (moved keyFilters) {
		for _, filter := range filters {
			if expr.Equal(filter.Key, from) && !expr.CanFail(to) {
				moved = append(moved, exec.KeyFilter{Key: to, Set: filter.Set})
			}
		}
		return moved
	}
	ownLeft, ownRight := left, right
	for _, key := range keys {
		left, right = append(left, across(ownRight, key.Right, key.Left)...), append(right, across(ownLeft, key.Left, key.Right)...)
	}
	return left, right
}
