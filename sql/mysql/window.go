package mysql

import (
	"strings"

	"vitess.io/vitess/go/vt/sqlparser"

	"github.com/gosql/gosql/planner/spec"
)

// windowFunction lowers a function that only has a meaning with OVER.
func (l *lowerer) windowFunction(e sqlparser.WindowFunc) spec.Expr {
	var c *spec.Call
	var nulls *sqlparser.NullTreatmentClause
	switch e := e.(type) {
	case *sqlparser.ArgumentLessWindowExpr:
		c = call(e.Type.ToString())
	case *sqlparser.NtileExpr:
		c = call("ntile", l.expr(e.N))
	case *sqlparser.FirstOrLastValueExpr:
		c, nulls = call(e.Type.ToString(), l.expr(e.Expr)), e.NullTreatmentClause
	case *sqlparser.LagLeadExpr:
		c, nulls = call(e.Type.ToString(), l.exprs(e.Expr, e.N, e.Default)...), e.NullTreatmentClause
	case *sqlparser.NTHValueExpr:
		l.refuseIf(e.FromFirstLastClause != nil && e.FromFirstLastClause.Type == sqlparser.FromLastType, "NTH_VALUE FROM LAST")
		c, nulls = call("nth_value", l.exprs(e.Expr, e.N)...), e.NullTreatmentClause
	default:
		l.refuse(outline(e))
		return &spec.Literal{}
	}
	c.IgnoreNulls = nulls != nil && nulls.Type == sqlparser.IgnoreNullsType
	return l.over(c, e.GetOverClause())
}

func (l *lowerer) over(c *spec.Call, over *sqlparser.OverClause) spec.Expr {
	if over == nil {
		return c
	}
	if over.WindowSpec == nil {
		return &spec.Over{Call: c, Window: l.window(&sqlparser.WindowSpecification{Name: over.WindowName})}
	}
	return &spec.Over{Call: c, Window: l.window(over.WindowSpec)}
}

// window lowers a window, which may add to a named one.
func (l *lowerer) window(written *sqlparser.WindowSpecification) *spec.Window {
	defer l.ascend()
	w := &spec.Window{}
	if name := written.Name.Lowered(); l.descend() && name != "" {
		if w.Undefined = name; l.windows[name] != nil {
			w = l.window(l.windows[name])
		}
	}
	if written.PartitionClause != nil {
		l.refuseIf(!written.Name.IsEmpty(), "PARTITION BY in a window that adds to a named one")
		w.PartitionBy = l.exprs(written.PartitionClause...)
	}
	l.refuseIf(w.OrderBy != nil && written.OrderClause != nil, "a second ORDER BY for a named window")
	for _, order := range written.OrderClause {
		descending := order.Direction == sqlparser.DescOrder
		w.OrderBy = append(w.OrderBy, spec.SortKey{Expr: l.expr(order.Expr), Descending: descending, NullsFirst: !descending})
	}
	if frame := written.FrameClause; frame != nil {
		w.Frame = &spec.Frame{Range: frame.Unit == sqlparser.FrameRangeType, Bounds: [2]spec.Bound{l.bound(frame.Start), l.bound(frame.End)}}
	}
	return w
}

func (l *lowerer) bound(point *sqlparser.FramePoint) spec.Bound {
	if point == nil {
		return spec.Bound{Kind: spec.CurrentRow}
	}
	bound := spec.Bound{Kind: map[sqlparser.FramePointType]spec.BoundKind{
		sqlparser.UnboundedPrecedingType: spec.UnboundedPreceding, sqlparser.ExprPrecedingType: spec.Preceding, sqlparser.CurrentRowType: spec.CurrentRow,
		sqlparser.ExprFollowingType: spec.Following, sqlparser.UnboundedFollowingType: spec.UnboundedFollowing,
	}[point.Type]}
	if point.Unit != sqlparser.IntervalNone {
		bound.Offset = l.interval(point.Expr, point.Unit.ToString())
	} else if point.Expr != nil {
		bound.Offset = l.expr(point.Expr)
	}
	return bound
}

func namedWindows(clauses sqlparser.NamedWindows) map[string]*sqlparser.WindowSpecification {
	windows := map[string]*sqlparser.WindowSpecification{}
	for _, clause := range clauses {
		for _, definition := range clause.Windows {
			windows[strings.ToLower(definition.Name.String())] = definition.WindowSpec
		}
	}
	return windows
}
