package analyzer

import (
	"hash/maphash"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/vector"
)

// exprIndex numbers distinct expressions, and finds one without comparing it to them all.
type exprIndex struct {
	list    []expr.Expr
	buckets map[uint64][]int
	hashes  map[expr.Expr]uint64 // so that looking up each part of an expression stays linear
	seed    maphash.Seed
}

// add returns the position of e, or of its equal.
func (x *exprIndex) add(e expr.Expr) (position int, added bool) {
	if position = x.find(e); position >= 0 {
		return position, false
	}
	if x.buckets == nil {
		x.buckets, x.hashes, x.seed = map[uint64][]int{}, map[expr.Expr]uint64{}, maphash.MakeSeed()
	}
	hash := x.hash(e)
	x.buckets[hash], x.list = append(x.buckets[hash], len(x.list)), append(x.list, e)
	return len(x.list) - 1, true
}

// find returns the position of e's equal, or -1.
func (x *exprIndex) find(e expr.Expr) int {
	if len(x.list) == 0 {
		return -1
	}
	for _, i := range x.buckets[x.hash(e)] {
		if expr.Equal(x.list[i], e) || commutes(e) && expr.Equal(x.list[i], swapped(e)) {
			return i
		}
	}
	return -1
}

func (x *exprIndex) hash(e expr.Expr) uint64 {
	hash, known := x.hashes[e]
	if known {
		return hash
	}
	switch e := e.(type) {
	case *expr.Column:
		return maphash.Comparable(x.seed, e.ID)
	case *expr.Literal:
		hash = hashFirstRow(e.Value)
	case *expr.InSet:
		hash = hashFirstRow(e.Set)
	case *expr.Call:
		hash = maphash.String(x.seed, e.Function.Name)
	case *expr.Aggregation:
		hash = maphash.String(x.seed, e.Function.Name)
	default:
		hash = maphash.Comparable(x.seed, e)
	}
	if children := e.Children(); commutes(e) {
		hash = vector.Mix(hash, x.hash(children[0])+x.hash(children[1]))
	} else {
		for _, child := range children {
			hash = vector.Mix(hash, x.hash(child))
		}
	}
	x.hashes[e] = hash
	return hash
}

func hashFirstRow(v *vector.Vector) uint64 {
	var hash [1]uint64
	vector.Hash([]*vector.Vector{v.Clone([]int32{0})}, hash[:])
	return hash[0]
}

// commutes reports whether e has two operands that can trade places.
func commutes(e expr.Expr) bool {
	call, ok := e.(*expr.Call)
	if !ok || len(call.Args) != 2 || !call.Args[0].Type().Equal(call.Args[1].Type()) {
		return false
	}
	switch call.Function.Name {
	case "+", "*", "=", "<=>", "and", "or", "&", "|", "^":
		return true
	}
	return false
}

func swapped(e expr.Expr) expr.Expr {
	args := e.Children()
	return e.WithChildren([]expr.Expr{args[1], args[0]})
}
