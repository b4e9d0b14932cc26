package spec

// Tag identifies a DataFrame, so that a column can say which one it is from. The zero Tag is none.
type Tag int64

// Tagged gives a relation a Tag. One tag may stand in a plan several times, as in a self join.
type Tagged struct {
	Node
	Input Relation
	Tag   Tag
}

func (*Tagged) isRelation() {}
