package optimizer

import (
	"context"
	"math"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/plan"
)

const (
	// mostSurveyed is how many rows are cheap enough to read just for an estimate.
	mostSurveyed = 1 << 17
	// smallShare is the part of a key's range, or of a table's rows, below which it is worth knowing where they lie.
	smallShare = 0.25
)

// extent is a range of integers.
type extent struct{ least, greatest int64 }

func (x extent) span() float64 { return max(float64(x.greatest)-float64(x.least)+1, 0) }

func (x *extent) include(values *vector.Vector) {
	for i := 0; values != nil && i < values.Len; i++ {
		if flat, row := values.At(i); !flat.IsNull(row) {
			x.least, x.greatest = min(x.least, flat.Int(row)), max(x.greatest, flat.Int(row))
		}
	}
}

var noExtent = extent{math.MaxInt64, math.MinInt64}

// narrowKeys corrects the estimates for small tables whose filter leaves a narrow range of a key. One year of a calendar
// is a fifth of five years' sales, though it is a two-hundredth of the calendar. It reads such a table to find the range.
func (g *joinGraph) narrowKeys(ctx context.Context) {
	for i, r := range g.relations {
		own := relationSet(1) << i
		filter, ok := r.node.(*plan.Filter)
		if !ok || r.size.Rows > smallShare*r.size.Unfiltered || !g.outreachesPartner(own) {
			continue
		}
		for class, within := range g.survey(ctx, own, filter.Input, filter.Condition) {
			// Another calendar that joins this one is as good as filtered too.
			for _, m := range g.classes[class] {
				if m.relation != own && m.value.Type().IsIntegral() && g.estimator.Distinct(m.value, r.size) > within.span()/smallShare && g.outreachesPartner(m.relation) {
					g.survey(ctx, m.relation, g.relations[m.relation.first()].node, expr.And(
						expr.Apply(">=", m.value, expr.Constant(types.Long, within.least)), expr.Apply("<=", m.value, expr.Constant(types.Long, within.greatest))))
				}
			}
		}
	}
}

// outreachesPartner reports whether one of a relation's keys has far more values than a key that it equals. If not, its range changes no estimate.
func (g *joinGraph) outreachesPartner(own relationSet) bool {
	return slices.ContainsFunc(g.classes, func(class []member) bool {
		at := slices.IndexFunc(class, func(m member) bool { return m.relation == own })
		return at >= 0 && slices.ContainsFunc(class, func(m member) bool { return m.distinct < smallShare*class[at].distinct })
	})
}

// survey gives a relation the size and the keys of those rows of a small scan that meet a condition. It returns their keys' ranges, by class.
func (g *joinGraph) survey(ctx context.Context, own relationSet, input plan.Node, condition expr.Expr) map[int]extent {
	r := g.relations[own.first()]
	scan, ok := input.(*plan.Scan)
	if !ok || r.surveyed || r.size.Unfiltered > mostSurveyed || plan.HasSubquery(condition) || expr.IsVolatile(condition) {
		return nil
	}
	r.surveyed = true
	s := keySurvey{scan: scan, positions: expr.Positions(scan.Columns), found: map[expr.ID]*extent{}}
	whole := map[expr.ID]extent{}
	for _, m := range slices.Concat(g.classes...) {
		if key, ok := m.value.(*expr.Column); ok && m.relation == own && (key.Type().IsIntegral() || key.Type().Kind == types.KindDate) {
			stats, all := scan.Table.Stats(scan.Fields[s.positions[key.ID]]), noExtent
			all.include(stats.Min)
			if all.include(stats.Max); all.span() > 0 {
				whole[key.ID], s.found[key.ID] = all, new(noExtent)
			}
		}
	}
	if len(whole) == 0 || s.read(ctx, condition) != nil { // An error will show when the query runs, if it gets that far.
		return nil
	}
	r.size.Rows = max(float64(s.passed), 1)
	g.estimator.Remember(r.node, r.size)
	ranges := map[int]extent{}
	for i, class := range g.classes {
		for j, m := range class {
			if key, ok := m.value.(*expr.Column); ok && s.found[key.ID] != nil {
				ranges[i] = *s.found[key.ID]
				class[j].distinct = max(m.distinct*min(ranges[i].span()/whole[key.ID].span(), 1), 1)
			}
		}
	}
	return ranges
}

// keySurvey counts the rows of a scan that meet a condition, and finds the ranges of some columns in them.
type keySurvey struct {
	scan      *plan.Scan
	positions map[expr.ID]int
	found     map[expr.ID]*extent
	passed    int
}

func (s *keySurvey) read(ctx context.Context, condition expr.Expr) error {
	tested := expr.ColumnsOf(condition)
	columns := slices.DeleteFunc(slices.Clone(s.scan.Columns), func(c *expr.Column) bool { return !tested.Has(c) && s.found[c.ID] == nil })
	predicate, err := expr.CompilePredicate(columns, condition)
	if err != nil {
		return err
	}
	scanner := s.scan.Table.Open(ctx)
	defer scanner.Close()
	batch := vector.Batch{Columns: make([]*vector.Vector, len(columns))}
	var passed vector.Vector
	for split := range s.scan.Table.SplitRows() {
		if err := scanner.Seek(split); err != nil {
			return err
		}
		for {
			if batch.Len, err = scanner.Next(); err != nil {
				return err
			} else if batch.Len == 0 {
				break
			}
			for i, column := range columns {
				if batch.Columns[i], err = scanner.Column(s.scan.Fields[s.positions[column.ID]], nil); err != nil {
					return err
				}
			}
			rows, err := predicate.Select(&batch)
			if err != nil {
				return err
			}
			s.passed += len(rows)
			for i, column := range columns {
				if found := s.found[column.ID]; found != nil && len(rows) > 0 {
					found.include(passed.Gather(batch.Columns[i], rows))
				}
			}
		}
	}
	return nil
}
