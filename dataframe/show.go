package dataframe

import (
	"context"
	"io"
	"math"
	"os"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/vector"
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
	if 0 < options.Rows && options.Rows < math.MaxInt32 {
		df = df.Limit(options.Rows + 1) // One more tells whether any are left out.
	}
	query, err := df.analyze(ctx)
	if err != nil {
		return public(err)
	}
	var heading []string
	for _, field := range query.Schema() {
		heading = append(heading, field.Name)
	}
	table := [][]string{heading}
	printer := function.Printer{Style: function.ShowStyle, Zone: query.Zone()}
	err = query.Run(ctx, func(batch *vector.Batch) error {
		for row := range batch.Len {
			cells := make([]string, len(batch.Columns))
			for i, column := range batch.Columns {
				cells[i] = string(printer.Append(nil, column, row))
			}
			table = append(table, cells)
		}
		return nil
	})
	if err != nil {
		return public(err)
	}
	_, err = io.WriteString(w, layOut(table, options))
	return err
}
