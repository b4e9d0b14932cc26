package exec

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/rdd"
)

// These are the steps that give the same rows whatever the order of their input: see rdd.Orderless.
// Leaving one out only makes the recovery from a lost executor slower.

func (s shuffler) IgnoresOrder() bool         { return rdd.IgnoresOrder(s.filler) }
func (t *transformed) IgnoresOrder() bool     { return rdd.IgnoresOrder(t.op) }
func (w *wholePartitions) IgnoresOrder() bool { return rdd.IgnoresOrder(w.op) }

func (storing) IgnoresOrder() bool   { return true }
func (hashing) IgnoresOrder() bool   { return true }
func (ranging) IgnoresOrder() bool   { return true }
func (*metered) IgnoresOrder() bool  { return true }
func (coalesced) IgnoresOrder() bool { return true }
func (*closing) IgnoresOrder() bool  { return true }
func (allBlocks) IgnoresOrder() bool { return true }
func (asStored) IgnoresOrder() bool  { return true }

func (s sorting) IgnoresOrder() bool           { return s.limit == unlimited }
func (f *filter) IgnoresOrder() bool           { return isSteady(f.condition) }
func (b broadcastJoin) IgnoresOrder() bool     { return isSteady(b.join.Residual) }
func (j *replicatedJoin) IgnoresOrder() bool   { return isSteady(j.join.Residual) }
func (p *partitioned) IgnoresOrder() bool      { return isSteady(p.join.Residual) }
func (p *partialAggregate) IgnoresOrder() bool { return isSteady(p.values...) }
func (p *project) IgnoresOrder() bool          { return isSteady(slices.Concat(p.lists...)...) }

func (f *finalAggregate) IgnoresOrder() bool {
	return !slices.ContainsFunc(f.aggregation.calls, func(call *function.Call) bool {
		return (&expr.Aggregation{Function: call}).DependsOnOrder()
	})
}

func isSteady(all ...expr.Expr) bool {
	return !slices.ContainsFunc(all, func(e expr.Expr) bool { return e != nil && expr.IsVolatile(e) })
}
