package estimate

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
)

func storedDomain(table format.Table, field int, rows float64) domain {
	stats, d := table.Stats(field), domain{distinct: max(rows, 1)}
	if stats.Min != nil && stats.Max != nil && stats.Min.Layout.IsInteger() && stats.Max.Layout.IsInteger() {
		least, _ := extremes(stats.Min)
		if _, greatest := extremes(stats.Max); !expr.IsNull(least) && !expr.IsNull(greatest) {
			d.span = max(float64(greatest.Value.Int(0))-float64(least.Value.Int(0)), 0) + 1
			d.distinct = min(d.distinct, d.span)
		}
	}
	if len(stats.Distinct) > 0 && slices.Min(stats.Distinct) >= 0 {
		var sum float64
		for _, distinct := range stats.Distinct {
			sum += float64(distinct)
		}
		// Splits that repeat their values often probably share them.
		const oftenRepeated = 16
		if sum*oftenRepeated < rows && d.span == 0 {
			sum = float64(slices.Max(stats.Distinct))
		}
		d.distinct = max(min(d.distinct, sum), 1)
	}
	return d
}

// Member is an expression on a relation.
type Member struct {
	Value expr.Expr
	Of    Size
}

// Joined estimates how many values each of some expressions has, given that a join equates them.
func (e *Estimator) Joined(members ...Member) []float64 {
	// A range of integers overstates a sparse key. Its partner that covers the same range tells by how much.
	const sameRange, mostOverstated = 1.25, 8
	distinct := make([]float64, len(members))
	for i, member := range members {
		own := e.domain(member.Value, member.Of)
		distinct[i] = own.distinct
		for _, partner := range members {
			if other := e.domain(partner.Value, partner.Of); own.span > 0 && own.span <= sameRange*other.span {
				distinct[i] = min(distinct[i], max(other.distinct, own.distinct/mostOverstated))
			}
		}
	}
	return distinct
}

// extremes returns the least and the greatest of a flat vector's values, or NULLs if it has none.
func extremes(values *vector.Vector) (least, greatest *expr.Literal) {
	low, high := -1, -1
	for i := range values.Len {
		if values.IsNull(i) {
			continue
		}
		if low < 0 || vector.Compare(values, i, values, low) < 0 {
			low = i
		}
		if high < 0 || vector.Compare(values, i, values, high) > 0 {
			high = i
		}
	}
	if low < 0 {
		return expr.Null(values.Type), expr.Null(values.Type)
	}
	return &expr.Literal{Value: values.Clone([]int32{int32(low)})}, &expr.Literal{Value: values.Clone([]int32{int32(high)})}
}
