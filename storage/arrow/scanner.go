package arrow

import (
	"context"
	"errors"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/gosql/gosql/internal/arrowconv"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
)

type scanner struct {
	ctx     context.Context
	table   *table
	reader  batchReader
	path    string
	sources []int // the file's column for each of the table's, or -1

	batch      arrow.Record
	start, end int // of the window in batch
	rows       []int
	columns    []vector.Vector
}

func (t *table) Open(ctx context.Context) format.Scanner {
	return &scanner{ctx: ctx, table: t, sources: make([]int, len(t.schema)), columns: make([]vector.Vector, len(t.schema))}
}

func (s *scanner) Seek(index int) error {
	split := s.table.splits[index]
	s.path, s.batch = s.table.files[split.file].Path, nil
	return guard(s.path, func() error {
		err := s.reader.open(s.ctx, s.table.files[split.file])
		for i := 0; i < len(s.sources) && err == nil; i++ {
			s.sources[i], err = arrowconv.Find(s.reader.fields, s.table.schema[i].Name)
		}
		if err == nil {
			s.reader.narrow(split.part, split.parts)
		}
		return err
	})
}

func (s *scanner) Next() (n int, err error) {
	err = guard(s.path, func() (err error) {
		for s.batch == nil || int64(s.end) >= s.batch.NumRows() {
			if s.batch, err = s.reader.next(); s.batch == nil || err != nil {
				return err
			}
			for _, column := range s.batch.Columns() {
				if int64(column.Len()) != s.batch.NumRows() {
					return errors.New("a column has more or fewer rows than its record batch")
				}
			}
			s.end = 0
		}
		n = min(vector.BatchRows, int(s.batch.NumRows())-s.end)
		s.start, s.end = s.end, s.end+n
		return s.ctx.Err()
	})
	return n, err
}

func (s *scanner) Column(column int, rows []int32) (*vector.Vector, error) {
	if rows == nil {
		rows = vector.AllRows(s.end - s.start)
	}
	s.rows = s.rows[:0]
	for _, row := range rows {
		s.rows = append(s.rows, s.start+int(row))
	}
	var values arrow.Array
	if source := s.sources[column]; source >= 0 {
		values = s.batch.Column(source)
	}
	field, out := s.table.schema[column], &s.columns[column]
	return out, guard(s.path+", column `"+field.Name+"`", func() error { return arrowconv.Import(out, field.Type, values, s.rows) })
}

func (s *scanner) Close() error {
	s.reader.close()
	return nil
}
