package dataframe

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
)

// Describe gives the count, mean, standard deviation, least and greatest value of the columns that are numbers or strings.
func (df *DataFrame) Describe() *DataFrame {
	return df.Summary("count", "mean", "stddev", "min", "max")
}

// Summary gives a row of text for each of some statistics of the columns that are numbers or strings: count,
// count_distinct, mean, stddev, min, max, or an approximate percentile such as 75%. The default adds the quartiles to Describe's.
func (df *DataFrame) Summary(statistics ...string) *DataFrame {
	if statistics = slices.Clone(statistics); len(statistics) == 0 {
		statistics = []string{"count", "mean", "stddev", "min", "25%", "50%", "75%", "max"}
	}
	return df.withInput(func(at sqlerr.Span, input analyzer.Input) (spec.Relation, error) {
		columns := slices.DeleteFunc(input.Columns, func(c inputColumn) bool { return !c.Type.IsNumeric() && c.Type.Kind != types.KindString })
		cells, names := []spec.Expr{&spec.Literal{At: at, Type: types.Int, Int: int64(len(statistics))}}, []string{"summary"}
		for _, statistic := range statistics {
			cells = append(cells, spec.NewString(at, statistic))
			for _, column := range columns {
				value, err := summarize(at, strings.ToLower(statistic), column)
				if err != nil {
					return nil, err
				}
				cells = append(cells, &spec.Cast{At: at, Expr: value, Type: types.String})
			}
		}
		for _, column := range columns {
			names = append(names, column.Name)
		}
		rows := &spec.Aggregate{At: at, Input: input.Relation, Exprs: []spec.Expr{spec.NewCall(at, "stack", cells...)}}
		return &spec.Alias{At: at, Input: rows, Columns: names}, nil
	})
}

func summarize(at sqlerr.Span, statistic string, column inputColumn) (spec.Expr, error) {
	number := column.Expr
	if !column.Type.IsNumeric() {
		number = &spec.Cast{At: at, Expr: number, Type: types.Double, Try: true}
	}
	switch statistic {
	case "count", "min", "max":
		return spec.NewCall(at, statistic, column.Expr), nil
	case "count_distinct":
		return &spec.Call{At: at, Name: "count", Args: []spec.Expr{column.Expr}, Distinct: true}, nil
	case "mean", "stddev":
		return spec.NewCall(at, statistic, number), nil
	}
	digits, ok := strings.CutSuffix(statistic, "%")
	percent, err := strconv.ParseFloat(digits, 64)
	if !ok || err != nil {
		return nil, sqlerr.New("UNRECOGNIZED_STATISTIC", "%q is no statistic.", statistic)
	}
	return spec.NewCall(at, "percentile_approx", number, &spec.Literal{At: at, Type: types.Double, Float: percent / 100}), nil
}

// Corr returns Pearson's correlation of two columns, or NaN if there are fewer than two pairs.
func (df *DataFrame) Corr(ctx context.Context, a, b string) (float64, error) {
	return df.statistic(ctx, "corr", a, b)
}

// Cov returns the sample covariance of two columns, or NaN if there are fewer than two pairs.
func (df *DataFrame) Cov(ctx context.Context, a, b string) (float64, error) {
	return df.statistic(ctx, "covar_samp", a, b)
}

func (df *DataFrame) statistic(ctx context.Context, name, a, b string) (float64, error) {
	value := term.Call("coalesce", term.Call(name, term.Of(a), term.Of(b)), term.Operand(math.NaN()))
	return df.Agg(Column(value)).First[float64](ctx)
}

// ApproxQuantile returns a column's value at each of some fractions, or nil if it has no values.
// Each one's rank is off by at most relativeError times the number of rows.
func (df *DataFrame) ApproxQuantile(ctx context.Context, column string, relativeError float64, fractions ...float64) ([]float64, error) {
	accuracy := int(min(math.Ceil(1/relativeError), math.MaxInt32))
	if !(relativeError >= 0) {
		return nil, public(term.Misuse("ApproxQuantile takes no error of %s.", fmt.Sprint(relativeError)))
	}
	values := term.Call("percentile_approx", Column(term.Of(column)).Cast("double").term(), term.Constant(fractions), term.Operand(max(accuracy, 1)))
	return df.Agg(Column(values)).First[[]float64](ctx)
}

// Crosstab counts the rows for each value of a, down the first column, and of b, across the others.
func (df *DataFrame) Crosstab(a, b string) *DataFrame {
	text := func(name string) Column {
		return Column(term.Call("coalesce", Column(term.Of(name)).Cast("string").term(), term.Operand("null")))
	}
	return df.GroupBy(text(a).As(a + "_" + b)).Pivot(text(b)).Agg(Column(term.Call("count", term.Of("*")))).FillNulls(0)
}
