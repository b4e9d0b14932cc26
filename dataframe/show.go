package dataframe

import (
	"context"
	"io"
	"math"
	"os"
)

// ShowOptions say how much of a DataFrame to print. A zero sets no limit.
type ShowOptions struct {
	Rows     int
	Truncate int // the most characters of a value
}

// Show prints the first 20 rows to standard output as Spark does, cutting values at 20 characters.
func (df *DataFrame) Show(ctx context.Context) error {
	return df.ShowTo(ctx, os.Stdout, ShowOptions{Rows: 20, Truncate: 20})
}

// ShowTo is Show with another writer and other limits.
func (df *DataFrame) ShowTo(ctx context.Context, w io.Writer, options ShowOptions) error {
	if df.err != nil {
		return df.Err()
	}
	if options.Rows <= 0 {
		options.Rows = math.MaxInt
	}
	excerpt, err := df.here().Excerpt(atCallSite(ctx), df.engine, options.Rows, options.Truncate)
	if err != nil {
		return public(err)
	}
	_, err = io.WriteString(w, excerpt.Table()+"\n")
	return err
}
