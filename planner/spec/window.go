package spec

// Over applies a window function, or an aggregate function to a window.
type Over struct {
	Node
	Call   *Call
	Window *Window
}

// Window is what follows OVER.
type Window struct {
	// Undefined is the name that was given in place of a window, if no WINDOW clause defines it.
	Undefined   string
	PartitionBy []Expr
	OrderBy     []SortKey
	Frame       *Frame // nil for the default
}

// Frame says which rows around the current one a function sees.
type Frame struct {
	Range  bool // by the values of the sort key, not by counting rows
	Bounds [2]Bound
}

// Bound is the start or the end of a frame.
type Bound struct {
	Kind   BoundKind
	Offset Expr // of Preceding and Following
}

// BoundKind says where a bound lies.
type BoundKind uint8

// The kinds of bound, in the order of the rows.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

func (*Over) isExpr() {}
