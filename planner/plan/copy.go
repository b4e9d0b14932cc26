package plan

import "github.com/gosql/gosql/internal/expr"

// Copy returns the same plan with new columns, so that both can stand in one tree. Outer columns stay.
func Copy(n Node) Node { return copier{}.node(n) }

// copier maps each column that has been defined so far to its replacement.
type copier map[expr.ID]expr.Expr

func (c copier) node(n Node) Node {
	switch n := MapExprs(MapInputs(n, c.node), c.expr).(type) {
	case *Scan:
		return &Scan{Table: n.Table, Columns: mapSlice(n.Columns, c.column), Fields: n.Fields}
	case *Local:
		return &Local{Columns: mapSlice(n.Columns, c.column), Rows: n.Rows}
	case *Range:
		return &Range{Column: c.column(n.Column), Start: n.Start, End: n.End, Step: n.Step, Partitions: n.Partitions}
	case *Shared:
		return &Shared{Source: n.Source, Columns: mapSlice(n.Columns, c.column)}
	case *Project:
		return &Project{Input: n.Input, Items: mapSlice(n.Items, c.named)}
	case *Chain:
		n.Items = mapSlice(n.Items, func(item Named) Named { return Named{c.column(item.Column), c.expr(item.Expr)} })
		return n
	case *Expand:
		return &Expand{Input: n.Input, Columns: mapSlice(n.Columns, c.column), Rows: n.Rows}
	case *Aggregate:
		return &Aggregate{Input: n.Input, Keys: mapSlice(n.Keys, c.named), Calls: mapSlice(n.Calls, c.named)}
	case *Union:
		return &Union{Branches: n.Branches, Columns: mapSlice(n.Columns, c.column)}
	case *Window:
		return &Window{Input: n.Input, Calls: mapSlice(n.Calls, c.named)}
	case *Generate:
		n.Position, n.Element = c.column(n.Position), c.column(n.Element)
		return n
	case *Recursive:
		n.Columns = mapSlice(n.Columns, c.column)
		return n
	case *Computed:
		return &Computed{Source: n.Source, Columns: mapSlice(n.Columns, c.column)}
	case *LastLevel:
		return &LastLevel{Of: n.Of, Columns: mapSlice(n.Columns, c.column)}
	case *SetOperation:
		n.Columns = mapSlice(n.Columns, c.column)
		return n
	case *Join:
		if n.Mark != nil {
			n.Mark = c.column(n.Mark)
		}
		return n
	default:
		return n
	}
}

func (c copier) column(old *expr.Column) *expr.Column {
	if c[old.ID] == nil {
		c[old.ID] = expr.NewColumn(old.Name, old.Type())
	}
	return c[old.ID].(*expr.Column)
}

func (c copier) named(item Named) Named { return Named{c.column(item.Column), item.Expr} }

func (c copier) expr(e expr.Expr) expr.Expr { return MapSubqueryPlans(expr.Substitute(e, c), c.node) }
