package dataframe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gosql/gosql/dataframe/internal/callsite"
	"github.com/gosql/gosql/dataframe/internal/term"
	"github.com/gosql/gosql/planner/spec"
)

// SaveMode says what a Writer does where there is something already.
type SaveMode uint8

// The save modes.
const (
	ErrorIfExists = SaveMode(spec.SaveErrorIfExists) // fails; the default
	Append        = SaveMode(spec.SaveAppend)        // adds the rows
	Overwrite     = SaveMode(spec.SaveOverwrite)     // replaces the old rows once the new ones are complete
	Ignore        = SaveMode(spec.SaveIgnore)        // does nothing
)

// Writer stores a DataFrame's rows in a folder or a table: all of them or, after an error, none.
// It never changes: each method that is no action returns another.
type Writer struct {
	df          *DataFrame
	format      string
	mode        SaveMode
	options     options
	partitionBy []string
}

// Write returns a writer of the rows.
func (df *DataFrame) Write() Writer { return Writer{df: df} }

// Format chooses "parquet", which is the default, "csv", "json", "text" or "arrow".
func (w Writer) Format(name string) Writer {
	w.format = strings.ToLower(name)
	return w
}

// Mode chooses what happens if the folder or the table exists.
func (w Writer) Mode(mode SaveMode) Writer {
	w.mode = mode
	return w
}

// Option sets one of the format's options, by its name in Spark.
func (w Writer) Option[V OptionValue](key string, value V) Writer {
	w.options = w.options.with(key, fmt.Sprint(value))
	return w
}

// PartitionBy stores some columns in the names of folders, as in year=2026/month=3.
func (w Writer) PartitionBy(columns ...string) Writer {
	w.partitionBy = slices.Clone(columns)
	return w
}

// Save writes files to a folder.
func (w Writer) Save(ctx context.Context, folder string) error {
	path, options, err := w.options.takePath(folder != "")
	return w.execute(ctx, w.save(nil, cmp.Or(folder, path), options), err)
}

// Parquet is Save for Parquet files.
func (w Writer) Parquet(ctx context.Context, folder string) error {
	return w.Format("parquet").Save(ctx, folder)
}

// CSV is Save for delimited text.
func (w Writer) CSV(ctx context.Context, folder string) error {
	return w.Format("csv").Save(ctx, folder)
}

// JSON is Save for JSON Lines.
func (w Writer) JSON(ctx context.Context, folder string) error {
	return w.Format("json").Save(ctx, folder)
}

// Text is Save for one STRING column, with a line for each row.
func (w Writer) Text(ctx context.Context, folder string) error {
	return w.Format("text").Save(ctx, folder)
}

// Arrow is Save for Arrow IPC files.
func (w Writer) Arrow(ctx context.Context, folder string) error {
	return w.Format("arrow").Save(ctx, folder)
}

// SaveAsTable writes to a table, which it makes if there is none: an external one with the option path.
// Append matches columns by name, and Overwrite gives the table the DataFrame's columns.
func (w Writer) SaveAsTable(ctx context.Context, name string) error {
	table, err := parseTableName(w.df.engine, name)
	path, options, _ := w.options.takePath(false)
	return w.execute(ctx, w.save(table, path, options), err)
}

// InsertInto adds the rows to a table that exists or, with Overwrite, replaces the table's, as INSERT does.
// Columns match by position.
func (w Writer) InsertInto(ctx context.Context, name string) error {
	table, err := parseTableName(w.df.engine, name)
	if w.partitionBy != nil {
		err = term.Misuse("The table has its own partition columns. Leave PartitionBy out before InsertInto.")
	}
	query := w.df.engine.Bind(w.df.relation) // or a column named default would be taken for the keyword
	return w.execute(ctx, &spec.Insert{At: callsite.Here(), Table: table, Options: w.options, Query: query, Overwrite: w.mode == Overwrite}, err)
}

func (w Writer) save(table spec.Name, path string, options options) *spec.Save {
	return &spec.Save{
		At: callsite.Here(), Table: table, Path: path, Format: w.format, Options: options,
		PartitionBy: w.partitionBy, Mode: spec.SaveMode(w.mode), Query: w.df.relation,
	}
}

func (w Writer) execute(ctx context.Context, statement spec.Statement, err error) error {
	if w.mode > Ignore {
		err = term.Misuse("The save mode is none of ErrorIfExists, Append, Overwrite and Ignore.")
	}
	if err = cmp.Or(w.df.err, err); err == nil {
		_, err = w.df.engine.Execute(atCallSite(ctx), statement)
	}
	return public(err)
}
