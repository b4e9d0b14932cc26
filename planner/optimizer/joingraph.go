package optimizer

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/planner/estimate"
	"github.com/gosql/gosql/planner/plan"
)

// relationSet has a bit for each relation of a join graph.
type relationSet uint64

const mostRelations = 64

func (s relationSet) covers(t relationSet) bool { return s&t == t }
func (s relationSet) first() int                { return bits.TrailingZeros64(uint64(s)) }
func (s relationSet) single() bool              { return s&(s-1) == 0 }

// joinGraph is a tree of joins without its order.
type joinGraph struct {
	estimator  *estimate.Estimator
	relations  []*relation
	owners     map[expr.ID]relationSet
	classes    [][]member // expressions that are all equal
	conditions []condition
	bySize     []int // the relations, the largest table first
}

// relation is an input of the joins.
type relation struct {
	node plan.Node
	size estimate.Size
	// attachment is the join of which it is the right side, unless that is an inner one. That join only
	// filters or extends each left row by itself, so it can come anywhere after the relations in needs.
	attachment *plan.Join
	needs      relationSet
	growth     float64
	surveyed   bool
}

type member struct {
	value    expr.Expr
	relation relationSet
	distinct float64
}

type condition struct {
	test        expr.Expr
	needs       relationSet
	selectivity float64
	sides       [2]relationSet // of an equality
}

func reorderable(n plan.Node) (*plan.Join, bool) {
	j, ok := n.(*plan.Join)
	return j, ok && !j.Kind.KeepsRight() && j.Kind.GivesLeft() && !expr.IsVolatile(j.Condition)
}

// collect adds a tree's relations, at most room of them, and returns the conditions of its inner joins.
func (g *joinGraph) collect(n plan.Node, room int, order func(plan.Node) plan.Node) []expr.Expr {
	before := len(g.relations)
	if filter, ok := n.(*plan.Filter); ok && room > 1 && !expr.IsVolatile(filter.Condition) {
		if _, ok := reorderable(filter.Input); ok {
			return append(g.collect(filter.Input, room, order), expr.Conjuncts(filter.Condition)...)
		}
	}
	j, ok := reorderable(n)
	if !ok || room < 2 {
		g.add(order(n), nil)
		return nil
	}
	conditions := g.collect(j.Left, room-1, order)
	if j.Kind == plan.Inner {
		return slices.Concat(conditions, g.collect(j.Right, room-(len(g.relations)-before), order), expr.Conjuncts(j.Condition))
	}
	r := g.add(g.withoutRepeatedKeys(j, order(j.Right)), j)
	own := relationSet(1) << (len(g.relations) - 1)
	// It needs some left side even if its condition reads none. A scalar subquery must not see rows that its own left side lacks.
	if r.needs = g.needs(j.Condition) &^ own; r.needs == 0 || j.Kind == plan.LeftSingle {
		r.needs = own - 1<<before
	}
	return conditions
}

func (g *joinGraph) add(n plan.Node, attachment *plan.Join) *relation {
	own := relationSet(1) << len(g.relations)
	for _, column := range n.Output() {
		g.owners[column.ID] = own
	}
	if attachment != nil && attachment.Mark != nil {
		g.owners[attachment.Mark.ID] = own
	}
	g.relations = append(g.relations, &relation{node: n, attachment: attachment})
	return g.relations[len(g.relations)-1]
}

func (g *joinGraph) needs(e expr.Expr) (set relationSet) {
	for id := range expr.ColumnsOf(e) {
		set |= g.owners[id]
	}
	return set
}

// analyze estimates the relations, and sorts the conditions into classes and the rest.
func (g *joinGraph) analyze(conditions []expr.Expr) {
	var largest estimate.Size
	for i, r := range g.relations {
		r.size, g.bySize = g.estimator.Size(r.node), append(g.bySize, i)
		largest.Unfiltered = max(largest.Unfiltered, r.size.Unfiltered)
	}
	slices.SortStableFunc(g.bySize, func(a, b int) int {
		return cmp.Compare(g.relations[b].size.Unfiltered, g.relations[a].size.Unfiltered)
	})
	for _, r := range g.relations {
		if j := r.attachment; j != nil {
			left := j.Left
			if r.needs.single() {
				left = g.relations[r.needs.first()].node
			}
			r.growth = estimate.Growth(j.Kind, g.estimator.Matches(join(j.Kind, left, r.node, j.Condition)))
		}
	}
	var all relationSet
	for _, test := range conditions {
		c := condition{test: test, needs: g.needs(test), selectivity: g.estimator.Selectivity([]expr.Expr{test}, largest)}
		args := expr.ArgsOf(test, "=")
		if args != nil && g.plain(args[0]) && g.plain(args[1]) && !c.needs.single() {
			g.equate(args[0], args[1])
			continue
		}
		if args == nil {
			args = expr.ArgsOf(test, "<=>")
		}
		if args != nil {
			c.sides = [2]relationSet{g.needs(args[0]), g.needs(args[1])}
		}
		// One that can fail waits for all that may guard it.
		if all |= c.needs; expr.CanFail(test) && args == nil {
			c.needs = all
		}
		c.needs = cmp.Or(c.needs, 1)
		g.conditions = append(g.conditions, c)
	}
	for _, class := range g.classes {
		members := make([]estimate.Member, len(class))
		for i, m := range class {
			members[i] = estimate.Member{Value: m.value, Of: g.relations[m.relation.first()].size}
		}
		for i, distinct := range g.estimator.Joined(members...) {
			class[i].distinct = distinct
		}
	}
}

// plain reports whether e reads one relation, which inner joins bring in.
func (g *joinGraph) plain(e expr.Expr) bool {
	set := g.needs(e)
	return set != 0 && set.single() && g.relations[set.first()].attachment == nil
}

func (g *joinGraph) equate(a, b expr.Expr) {
	classOf := func(e expr.Expr) int {
		i := slices.IndexFunc(g.classes, func(class []member) bool {
			return slices.ContainsFunc(class, func(m member) bool { return expr.Equal(m.value, e) })
		})
		if i < 0 {
			i, g.classes = len(g.classes), append(g.classes, []member{{value: e, relation: g.needs(e)}})
		}
		return i
	}
	if x, y := classOf(a), classOf(b); x != y {
		g.classes[x] = append(g.classes[x], g.classes[y]...)
		g.classes = slices.Delete(g.classes, y, y+1)
	}
}

// rows estimates the join of a set of relations, alike for every order.
func (g *joinGraph) rows(set relationSet) float64 {
	rows := 1.0
	var joined relationSet
	for _, i := range g.bySize {
		switch r, own := g.relations[i], relationSet(1)<<i; {
		case set&own == 0:
		case r.attachment != nil:
			rows *= r.growth
		default:
			rows *= r.size.Rows / g.keyValues(own, joined)
			joined |= own
		}
	}
	for _, c := range g.conditions {
		if set.covers(c.needs) {
			rows *= c.selectivity
		}
	}
	return max(rows, 1)
}

// keyValues estimates how many values the key has by which one relation joins some larger ones.
func (g *joinGraph) keyValues(own, joined relationSet) float64 {
	// Keys that one partner shares are a composite key.
	composite, largest, independent, partners := 1.0, 1.0, 1.0, joined
	for _, class := range g.classes {
		var ours, theirs float64
		var holders relationSet
		for _, m := range class {
			if m.relation == own {
				ours = m.distinct
			} else if joined.covers(m.relation) {
				theirs, holders = min(cmp.Or(theirs, m.distinct), m.distinct), holders|m.relation
			}
		}
		switch values := max(ours, theirs); {
		case ours == 0 || theirs == 0:
		case partners&holders != 0:
			composite, largest, partners = composite*values, max(largest, values), partners&holders
		default:
			independent *= values
		}
	}
	return independent * estimate.CompositeKeys(composite, largest, g.relations[own.first()].size.Unfiltered)
}
