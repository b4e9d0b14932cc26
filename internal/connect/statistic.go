package connect

import (
	"math/rand/v2"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/frame"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
)

// statistic translates the relations of df.na and df.stat, and refuses any other.
func (t *translator) statistic(r *pb.Relation) spec.Relation {
	switch kind := r.GetRelType().(type) {
	case *pb.Relation_DropNa:
		return t.of(kind.DropNa.Input).DropNulls(int(or(kind.DropNa.MinNonNulls, frame.AllPresent)), kind.DropNa.Cols)
	case *pb.Relation_FillNa:
		fill := kind.FillNa
		if len(fill.Values) == 1 {
			return t.of(fill.Input).FillNulls(t.simpleLiteral(fill.Values[0]), fill.Cols)
		} else if len(fill.Values) != len(fill.Cols) {
			t.fail(errInvalidPlan("There are %d values to fill %d columns.", len(fill.Values), len(fill.Cols)))
		}
		return t.of(fill.Input).FillEach(each(fill.Values, t.literal), fill.Cols)
	case *pb.Relation_Replace:
		return t.of(kind.Replace.Input).Replace(each(kind.Replace.Replacements, func(r *pb.NAReplace_Replacement) frame.Replacement {
			return frame.Replacement{From: t.simpleLiteral(r.OldValue), To: t.literal(r.NewValue)}
		}), kind.Replace.Cols)
	case *pb.Relation_Summary:
		return t.of(kind.Summary.Input).Summary(kind.Summary.Statistics...)
	case *pb.Relation_Describe:
		input := t.of(kind.Describe.Input)
		if len(kind.Describe.Cols) > 0 {
			input.Input = input.Select(each(kind.Describe.Cols, t.named)...)
		}
		return input.Describe()
	case *pb.Relation_Crosstab:
		c := kind.Crosstab
		return t.of(c.Input).Crosstab(t.engine, t.named(c.Col1), t.named(c.Col2), c.Col1+"_"+c.Col2)
	case *pb.Relation_Cov:
		return t.of(kind.Cov.Input).Relate("covar_samp", t.named(kind.Cov.Col1), t.named(kind.Cov.Col2))
	case *pb.Relation_Corr:
		if method := or(kind.Corr.Method, "pearson"); method != "pearson" {
			t.fail(sqlerr.Unsupported("the correlation %s", method))
		}
		return t.of(kind.Corr.Input).Relate("corr", t.named(kind.Corr.Col1), t.named(kind.Corr.Col2))
	case *pb.Relation_ApproxQuantile:
		q := kind.ApproxQuantile
		return t.built(t.of(q.Input).Quantiles(each(q.Cols, t.named), q.RelativeError, q.Probabilities))
	case *pb.Relation_FreqItems:
		f := kind.FreqItems
		return t.built(t.of(f.Input).FrequentItems(each(f.Cols, t.named), f.Cols, or(f.Support, 0.01)))
	case *pb.Relation_SampleBy:
		s := kind.SampleBy
		strata := each(s.Fractions, func(f *pb.StatSampleBy_Fraction) frame.Stratum {
			return frame.Stratum{Value: t.literal(f.Stratum), Fraction: f.Fraction}
		})
		return t.built(t.of(s.Input).SampleBy(t.expr(s.Col), strata, or(s.Seed, rand.Int64())))
	}
	return t.built(nil, refusal(r))
}
