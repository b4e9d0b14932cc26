package optimizer

import "github.com/gosql/gosql/planner/plan"

// lowerSetOperation gives the left rows that have, or lack, an equal on the right. Here NULL equals NULL.
// With ALL, numbering the copies of each row makes them all distinct.
func lowerSetOperation(n *plan.SetOperation) plan.Node {
	kind, left, right := plan.LeftSemi, n.Left, n.Right
	if n.Except {
		kind = plan.LeftAnti
	}
	if n.All {
		left, _ = numbered(left, left.Output(), nil)
		right, _ = numbered(right, right.Output(), nil)
	}
	kept, columns := join(kind, left, right, equate("<=>", left.Output(), right.Output())...), plan.Rename(n.Columns, n.Left.Output())
	if n.All {
		return &plan.Project{Input: kept, Items: columns}
	}
	return &plan.Aggregate{Input: kept, Keys: columns}
}
