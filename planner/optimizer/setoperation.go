package optimizer

import "github.com/gosql/gosql/planner/plan"

// lowerSetOperation gives the distinct left rows that have, or lack, an equal on the right. Here NULL equals NULL.
func (o *optimizer) lowerSetOperation(n *plan.SetOperation) plan.Node {
	if n.All {
		o.refuse("INTERSECT ALL and EXCEPT ALL")
	}
	kind := plan.LeftSemi
	if n.Except {
		kind = plan.LeftAnti
	}
	kept := join(kind, n.Left, n.Right, equate("<=>", n.Left.Output(), n.Right.Output())...)
	return &plan.Aggregate{Input: kept, Keys: plan.Rename(n.Columns, n.Left.Output())}
}
