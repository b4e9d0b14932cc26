package engine

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/exec"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/rdd"
	"github.com/gosql/gosql/storage/dataset"
	"github.com/gosql/gosql/storage/format"
)

// encoding returns how a table's files are written, and the most rows in one.
func (e *Engine) encoding(t *table) (format.Encoding, int, error) {
	kind, err := catalog.FormatOf(t.Table.Format)
	if err != nil {
		return nil, 0, err
	}
	s := e.settings.Load()
	given := map[string]string{"maxrecordsperfile": s.rowsPerFile}
	if kind.Name == "parquet" {
		given["compression"] = s.parquetCodec
	}
	maps.Copy(given, t.Table.Options)
	options := e.options(given)
	options.TimeZone()
	options.Ignore("partitionOverwriteMode", "recursiveFileLookup", "pathGlobFilter", "ignoreCorruptFiles", "ignoreMissingFiles")
	rowsPerFile := options.Count("maxRecordsPerFile")
	encoding, err := kind.Encode(t.folder.Data, options)
	return encoding, rowsPerFile, err
}

type writeCountKey struct{}

// WithWriteCount returns a context whose statement adds to count the rows that it writes.
func WithWriteCount(ctx context.Context, count *int64) context.Context {
	return context.WithValue(ctx, writeCountKey{}, count)
}

// stage runs a query that has a table's columns, and leaves its rows in files that await a commit.
// A fresh folder gets a file even for no rows.
func (e *Engine) stage(ctx context.Context, t *table, query *Query, fresh bool) (staging dataset.Staging, files []dataset.Move, err error) {
	job := &writeJob{Folder: t.folder, Columns: t.Columns}
	if job.Encoding, job.RowsPerFile, err = e.encoding(t); err != nil {
		return staging, nil, err
	}
	optimized, err := query.planner.Optimize(ctx, query.analyzed)
	if err != nil {
		return staging, nil, query.nameOverflow(err)
	}
	existed, err := t.folder.Exists(ctx)
	if err != nil {
		return staging, nil, err
	}
	job.Ordered = isSorted(optimized)
	// An open file may buffer a row group, outside the budget.
	const bytesPerOpenFile, mostOpenFiles = 256 << 20, 4
	c := query.planner.Context
	job.OpenFiles = int(min(c.Budget().Limit()/int64(c.DefaultParallelism())/bytesPerOpenFile+1, mostOpenFiles))
	if job.Staging, err = dataset.NewStaging(ctx, t.folder.Path); err != nil {
		return staging, nil, err
	}
	err = query.planner.WithRDD(ctx, optimized, func(ctx context.Context, rows *rdd.RDD[*vector.Batch]) error {
		parts, err := rows.Consume[written](ctx, nil, job)
		count, _ := ctx.Value(writeCountKey{}).(*int64)
		for _, part := range parts {
			if files = append(files, part.Files...); count != nil {
				*count += part.Rows
			}
		}
		return err
	})
	if err == nil && fresh && len(files) == 0 && len(t.folder.Partitions) == 0 {
		files, err = job.WriteEmpty(ctx)
	}
	if err != nil {
		_ = job.Staging.Abort(ctx, !existed) // The first fault matters, and no reader sees what is left.
	}
	return job.Staging, files, query.nameOverflow(err)
}

// nameOverflow gives the overflow of a cast that assign added the condition that Spark has for it.
func (q *Query) nameOverflow(err error) error {
	failure, ok := errors.AsType[*sqlerr.Error](err)
	if ok && failure.At == q.assignedAt && slices.Contains([]string{"CAST_OVERFLOW", "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION"}, failure.Condition) {
		return sqlerr.New("CAST_OVERFLOW_IN_TABLE_INSERT", "%s", failure.Message)
	}
	return err
}

func isSorted(node plan.Node) bool {
	switch node.(type) {
	case *plan.Sort:
		return true
	case *plan.Project, *plan.Filter, *plan.Limit:
		return isSorted(node.Inputs()[0])
	}
	return false
}

// writeJob is the consumer of a write. It is plain data.
type writeJob struct {
	dataset.Job
	Columns []catalog.Column
}

func (j *writeJob) Start(task *rdd.Task) (rdd.Sink[*vector.Batch, written], error) {
	writer, err := j.NewWriter(task.Context(), task.ID(), func(columns []types.Type) dataset.Sorter { return exec.NewSorter(task, columns) })
	return &writeSink{Writer: writer, columns: j.Columns, scratch: make([]vector.Vector, len(j.Columns))}, err
}

// written is what one task wrote.
type written struct {
	Files []dataset.Move
	Rows  int64
}

type writeSink struct {
	*dataset.Writer
	rows    int64
	columns []catalog.Column
	fitted  vector.Batch
	scratch []vector.Vector
}

func (s *writeSink) Write(partition int, batches []*vector.Batch) (err error) {
	for _, batch := range batches {
		s.fitted.Len, s.fitted.Columns = batch.Len, append(s.fitted.Columns[:0], batch.Columns...)
		for i, column := range s.columns {
			if s.fitted.Columns[i], err = fitLength(batch.Columns[i], column, &s.scratch[i]); err != nil {
				return err
			}
		}
		if err := s.Writer.Write(partition, &s.fitted); err != nil {
			return err
		}
		s.rows += int64(batch.Len)
	}
	return nil
}

func (s *writeSink) Finish() (written, error) {
	files, err := s.Writer.Finish()
	return written{files, s.rows}, err
}

// fitLength holds values to CHAR(n) or VARCHAR(n): it drops spaces past the limit, and pads a CHAR.
func fitLength(values *vector.Vector, column catalog.Column, out *vector.Vector) (*vector.Vector, error) {
	if column.MaxLength == 0 {
		return values, nil
	}
	var padded []byte
	out.Reset(values.Type, values.Len)
	for i := range values.Len {
		if values.IsNull(i) {
			out.SetNull(i)
			continue
		}
		flat, row := values.At(i)
		text := flat.Bytes(row)
		switch excess := utf8.RuneCount(text) - column.MaxLength; {
		case excess > len(text)-len(bytes.TrimRight(text, " ")):
			return nil, sqlerr.New("EXCEED_LIMIT_LENGTH", "A value for the column `%s` is longer than its limit of %d characters.", column.Name, column.MaxLength)
		case excess > 0:
			text = text[:len(text)-excess]
		case column.Padded:
			for padded = append(padded[:0], text...); excess < 0; excess++ {
				padded = append(padded, ' ')
			}
			text = padded
		}
		out.SetBytes(i, text)
	}
	return out, nil
}
