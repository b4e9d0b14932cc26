package optimizer

import (
	"math"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/estimate"
	"github.com/gosql/gosql/planner/plan"
)

// Costs are in units of about what it takes to give one joined row.
const (
	buildCost     = 4   // for each row of a table
	columnCost    = 0.5 // for each of its values; a string costs stringCost times that
	stringCost    = 4
	probeCost     = 0.5
	compositeCost = 2 // more for each probe of a product
	// mostExhaustive is how many parts dynamic programming orders. Greedy steps first reduce more to that.
	mostExhaustive = 10
)

// orderJoins chooses the order of joins, and the side of each that is held in memory.
func (o *optimizer) orderJoins(n plan.Node) plan.Node {
	top := n
	if filter, ok := n.(*plan.Filter); ok && !expr.IsVolatile(filter.Condition) {
		top = filter.Input
	}
	if j, ok := top.(*plan.Join); ok && j.Kind == plan.RightOuter {
		top, _ = j.Mirrored()
		if n == plan.Node(j) {
			n = top
		} else {
			n = &plan.Filter{Input: top, Condition: n.(*plan.Filter).Condition}
		}
	}
	if _, ok := reorderable(top); ok {
		g := &joinGraph{estimator: o.estimator, owners: map[expr.ID]relationSet{}}
		g.analyze(g.collect(n, mostRelations, o.orderJoins))
		g.narrowKeys(o.ctx)
		if best := g.search(); best != nil {
			return g.build(best)
		}
	}
	n = plan.MapInputs(n, o.orderJoins)
	if j, ok := n.(*plan.Join); ok && j.Kind == plan.FullOuter && o.estimator.Size(j.Left).Rows < o.estimator.Size(j.Right).Rows {
		n, _ = j.Mirrored()
	}
	return n
}

// joinTree is a way to join a set of relations. Its right side is the one held in memory.
type joinTree struct {
	set               relationSet
	left, right       *joinTree
	rows, width, cost float64
}

func (g *joinGraph) attached(t *joinTree) *relation {
	if r := g.relations[t.set.first()]; t.left == nil && r.attachment != nil {
		return r
	}
	return nil
}

func (g *joinGraph) search() *joinTree {
	var parts []*joinTree
	for i, r := range g.relations {
		part := &joinTree{set: 1 << i, rows: r.size.Rows}
		for _, column := range r.node.Output() {
			if part.width += columnCost; vector.LayoutOf(column.Type()) >= vector.Views {
				part.width += columnCost * (stringCost - 1)
			}
		}
		parts = append(parts, part)
	}
	for len(parts) > mostExhaustive {
		if parts = g.joinCheapest(parts); parts == nil {
			return nil
		}
	}
	best := make([]*joinTree, 1<<len(parts))
	for i, part := range parts {
		best[1<<i] = part
	}
	for subset := 3; subset < len(best); subset++ {
		rows := 0.0
		for left := (subset - 1) & subset; left > 0; left = (left - 1) & subset {
			a, b := best[left], best[subset&^left]
			if a == nil || b == nil {
				continue
			}
			if rows == 0 {
				rows = g.rows(a.set | b.set)
			}
			if cost := g.cost(a, b, rows); !math.IsInf(cost, 1) && (best[subset] == nil || cost < best[subset].cost) {
				best[subset] = newJoinTree(a, b, rows, cost)
			}
		}
	}
	return best[len(best)-1]
}

func newJoinTree(left, right *joinTree, rows, cost float64) *joinTree {
	return &joinTree{set: left.set | right.set, left: left, right: right, rows: rows, width: left.width + right.width, cost: cost}
}

// joinCheapest replaces the two parts whose join adds the least cost.
func (g *joinGraph) joinCheapest(parts []*joinTree) []*joinTree {
	var best *joinTree
	least := math.Inf(1)
	for i, a := range parts {
		for _, b := range parts[:i] {
			rows := g.rows(a.set | b.set)
			for _, pair := range [][2]*joinTree{{a, b}, {b, a}} {
				cost := g.cost(pair[0], pair[1], rows)
				added := cost - a.cost - b.cost
				// A cross join that looks cheap now multiplies all that follows.
				if g.attached(a) == nil && g.attached(b) == nil && !g.hasKey(a.set, b.set) {
					added *= 1e30
				}
				if added < least {
					best, least = newJoinTree(pair[0], pair[1], rows, cost), added
				}
			}
		}
	}
	if best == nil {
		return nil
	}
	return append(slices.DeleteFunc(parts, func(t *joinTree) bool { return best.set.covers(t.set) }), best)
}

// cost is infinite for a join that is not allowed.
func (g *joinGraph) cost(probe, build *joinTree, rows float64) float64 {
	const ceiling = 1e200
	work := probe.rows*probeCost + build.rows*(buildCost+build.width) + rows
	switch ofProbe, ofBuild := g.attached(probe), g.attached(build); {
	case ofProbe != nil && (ofBuild != nil || !build.set.covers(ofProbe.needs)), ofBuild != nil && !probe.set.covers(ofBuild.needs):
		return math.Inf(1)
	case ofProbe != nil:
		if kind := ofProbe.attachment.Kind; kind == plan.LeftMark || kind == plan.LeftSingle {
			return math.Inf(1)
		} else if kind == plan.LeftOuter {
			work += rows * (probe.width + build.width)
		}
	case ofBuild == nil && !g.hasKey(probe.set, build.set):
		// A product of small tables may save work on paper, but makes no useful filter for a scan.
		work += 16 * probe.rows * build.rows
	case ofBuild == nil && build.left != nil && g.attached(build.left) == nil && g.attached(build.right) == nil && !g.hasKey(build.left.set, build.right.set):
		// Its key then has several columns, which must be hashed where each alone might index an array.
		work += compositeCost * probe.rows
	}
	return min(probe.cost+build.cost+work, ceiling)
}

func (g *joinGraph) hasKey(a, b relationSet) bool {
	for _, class := range g.classes {
		if memberIn(class, a) != nil && memberIn(class, b) != nil {
			return true
		}
	}
	return slices.ContainsFunc(g.conditions, func(c condition) bool {
		x, y := c.sides[0], c.sides[1]
		return x != 0 && y != 0 && (a.covers(x) && b.covers(y) || a.covers(y) && b.covers(x))
	})
}

func memberIn(class []member, set relationSet) expr.Expr {
	for _, m := range class {
		if set.covers(m.relation) {
			return m.value
		}
	}
	return nil
}

func (g *joinGraph) build(t *joinTree) plan.Node {
	if t.left == nil {
		return g.buildRelation(t)
	}
	left, right := g.build(t.left), g.build(t.right)
	var conditions []expr.Expr
	for _, class := range g.classes {
		if a, b := memberIn(class, t.left.set), memberIn(class, t.right.set); a != nil && b != nil {
			conditions = append(conditions, expr.Apply("=", a, b))
		}
	}
	applied := func(side *joinTree, c condition) bool { return side.set.covers(c.needs) && g.attached(side) == nil }
	for _, c := range g.conditions {
		if t.set.covers(c.needs) && !applied(t.left, c) && !applied(t.right, c) {
			conditions = append(conditions, c.test)
		}
	}
	var joined plan.Node = join(plan.Inner, left, right, conditions...)
	if r := g.attached(t.right); r != nil {
		joined = plan.Where(&plan.Join{Kind: r.attachment.Kind, Left: left, Right: right, Condition: r.attachment.Condition, Mark: r.attachment.Mark}, conditions...)
	} else if r := g.attached(t.left); r != nil {
		mirrored, _ := join(r.attachment.Kind, right, left, r.attachment.Condition).Mirrored()
		joined = plan.Where(mirrored, conditions...)
	}
	unfiltered := max(g.estimator.Size(left).Unfiltered, g.estimator.Size(right).Unfiltered, t.rows)
	g.estimator.Remember(joined, estimate.Size{Rows: t.rows, Unfiltered: unfiltered})
	return joined
}

// buildRelation applies what concerns one relation alone.
func (g *joinGraph) buildRelation(t *joinTree) plan.Node {
	r := g.relations[t.set.first()]
	if r.attachment != nil {
		return r.node
	}
	var conditions []expr.Expr
	for _, class := range g.classes {
		for _, m := range class {
			if first := memberIn(class, t.set); m.relation == t.set && m.value != first {
				conditions = append(conditions, expr.Apply("=", first, m.value))
			}
		}
	}
	for _, c := range g.conditions {
		if c.needs == t.set {
			conditions = append(conditions, c.test)
		}
	}
	return plan.Where(r.node, conditions...)
}
