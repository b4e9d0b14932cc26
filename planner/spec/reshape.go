package spec

// Pivot groups by all the columns that it does not read, and gives a column for each value and aggregate.
type Pivot struct {
	Node
	Input      Relation
	Aggregates []Expr
	Columns    []Expr // several are compared as a struct
	Values     []Expr // constants, each perhaps named by As
	LastKeys   *int   // if set, it groups by just so many last columns
}

// Unpivot turns each row into one for each group of columns, with the group's name and its values.
type Unpivot struct {
	Node
	Input        Relation
	NameColumn   string
	ValueColumns []string
	Groups       []UnpivotGroup
	KeepNulls    bool // keep a row whose values are all NULL
}

// UnpivotGroup has a column for each of the ValueColumns.
type UnpivotGroup struct {
	Columns []Expr
	Name    string // empty for their own names
}

// Repartition moves rows between partitions: by Keys, or evenly without any.
type Repartition struct {
	Node
	Input    Relation
	Keys     []Expr
	Count    int  // 0 leaves it to the planner
	Coalesce bool // only join neighbours, down to Count
}

// MaxPartitions bounds the Count of a Repartition.
const MaxPartitions = 1 << 16

func (*Pivot) isRelation()       {}
func (*Unpivot) isRelation()     {}
func (*Repartition) isRelation() {}
