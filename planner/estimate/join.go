package estimate

import "github.com/gosql/gosql/planner/plan"

// Matches estimates how many right rows match each left row of a join, on average.
func (e *Estimator) Matches(n *plan.Join) float64 {
	left, right := e.Size(n.Left), e.Size(n.Right)
	keys, rest := n.Keys()
	combinations, largest := 1.0, 1.0
	for _, key := range keys {
		distinct := e.Joined(Member{key.Left, left}, Member{key.Right, right})
		combinations *= max(distinct[0], distinct[1])
		largest = max(largest, distinct[0], distinct[1])
	}
	return right.Rows / CompositeKeys(combinations, largest, min(left.Unfiltered, right.Unfiltered)) *
		e.Selectivity(rest, Size{Unfiltered: max(left.Unfiltered, right.Unfiltered)})
}

// CompositeKeys estimates how many values a join key of several columns has, from the product and the largest
// of their own counts. Such columns are seldom independent: they are usually the key of the smaller table.
func CompositeKeys(product, largest, smallerRows float64) float64 {
	return max(min(product, smallerRows), largest)
}

// Growth estimates by what factor a join changes the number of its left rows, given their matches.
func Growth(kind plan.JoinKind, matches float64) float64 {
	const fewestUnmatched = 0.1
	switch kind {
	case plan.LeftSemi:
		return min(matches, 1)
	case plan.LeftAnti:
		return max(1-matches, fewestUnmatched)
	case plan.LeftMark, plan.LeftSingle:
		return 1
	case plan.LeftOuter, plan.FullOuter:
		return max(matches, 1)
	}
	return matches
}

func (e *Estimator) joined(n *plan.Join) Size {
	if n.Kind == plan.RightOuter || !n.Kind.GivesLeft() {
		n, _ = n.Mirrored()
	}
	left, right := e.Size(n.Left), e.Size(n.Right)
	size := Size{Rows: left.Rows * Growth(n.Kind, e.Matches(n)), Unfiltered: left.Unfiltered}
	if n.Kind == plan.FullOuter {
		size.Rows = max(size.Rows, right.Rows)
	}
	if n.Kind.GivesRight() {
		size.Unfiltered = max(size.Unfiltered, right.Unfiltered)
	}
	return size
}
