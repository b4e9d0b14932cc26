package dataframe

import (
	"cmp"
	"context"
	"slices"

	"github.com/gosql/gosql/dataframe/internal/term"
)

// Describe gives the count, mean, standard deviation, least and greatest value of the columns that are numbers or strings.
func (df *DataFrame) Describe() *DataFrame {
	return df.derive(df.here().Describe())
}

// Summary gives a row of text for each of some statistics of the columns that are numbers or strings: count,
// count_distinct, mean, stddev, min, max, or an approximate percentile such as 75%. The default adds the quartiles to Describe's.
func (df *DataFrame) Summary(statistics ...string) *DataFrame {
	return df.derive(df.here().Summary(slices.Clone(statistics)...))
}

// Corr returns Pearson's correlation of two columns, or NaN if there are fewer than two rows. As in Spark, NULL counts as 0.
func (df *DataFrame) Corr(ctx context.Context, a, b string) (float64, error) {
	return df.statistic(ctx, "corr", a, b)
}

// Cov returns the sample covariance of two columns, with NULLs and few rows as in Corr.
func (df *DataFrame) Cov(ctx context.Context, a, b string) (float64, error) {
	return df.statistic(ctx, "covar_samp", a, b)
}

func (df *DataFrame) statistic(ctx context.Context, name, a, b string) (float64, error) {
	columns, err := term.Exprs(term.List([]Refs{a, b}))
	if err != nil {
		return 0, public(err)
	}
	return df.derive(df.here().Relate(name, columns[0], columns[1])).First[float64](ctx)
}

// ApproxQuantile returns a column's value at each of some fractions, or none if it has no values.
// Each one's rank is off by at most relativeError times the number of rows.
func (df *DataFrame) ApproxQuantile(ctx context.Context, column string, relativeError float64, fractions ...float64) ([]float64, error) {
	columns, err := term.Exprs(term.List([]Refs{column}))
	quantiles, invalid := df.here().Quantiles(columns, relativeError, fractions)
	lists, err := df.placed(quantiles, cmp.Or(err, invalid)).First[[][]float64](ctx)
	if err != nil {
		return nil, err
	}
	return lists[0], nil
}

// Crosstab counts the rows for each value of a, down the first column, and of b, across the others.
func (df *DataFrame) Crosstab(a, b string) *DataFrame {
	columns, err := term.Exprs(term.List([]Refs{a, b}))
	if err != nil {
		return df.derive(nil, err)
	}
	return df.derive(df.here().Crosstab(df.engine, columns[0], columns[1], a+"_"+b))
}
