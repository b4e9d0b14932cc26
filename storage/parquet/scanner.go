package parquet

import (
	"context"

	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/parquet/internal/column"
	"github.com/gosql/gosql/storage/parquet/internal/page"
)

// scanner does all its work in Column: until then it has not even opened a file.
type scanner struct {
	ctx     context.Context
	table   *table
	split   split
	window  column.Window
	columns []columnState

	opened storage.File // that of split, or nil
	source page.Source
}

type columnState struct {
	reader *column.Reader
	// Whether reader has been told of the current file, and of the current row group.
	bound, placed bool
}

func (t *table) Open(ctx context.Context) format.Scanner {
	return &scanner{ctx: ctx, table: t, columns: make([]columnState, len(t.schema))}
}

func (s *scanner) Seek(index int) error {
	next := s.table.splits[index]
	sameFile := next.file == s.split.file
	// Readers go on from where they are to a later part of their row group.
	onward := sameFile && next.group == s.split.group && next.start >= s.split.end
	for i := range s.columns {
		state := &s.columns[i]
		state.bound, state.placed = state.bound && sameFile, state.placed && onward
	}
	s.split, s.window = next, column.Window{Start: next.start}
	if !sameFile {
		return s.closeFile()
	}
	return nil
}

func (s *scanner) Next() (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	s.window.Start += int64(s.window.Len)
	s.window.Len = int(min(s.split.end-s.window.Start, s.split.windowRows))
	return s.window.Len, nil
}

func (s *scanner) Column(index int, rows []int32) (v *vector.Vector, err error) {
	state := &s.columns[index]
	if !state.placed {
		err = s.place(index)
	}
	if err == nil {
		v, err = state.reader.Read(column.Window{Start: s.window.Start, Len: s.window.Len, Rows: rows})
	}
	if state.placed = err == nil; err != nil {
		return nil, errColumn(s.table.files[s.split.file].info.Path, s.table.topName(index), err)
	}
	return v, nil
}

// place puts a column's reader at the start of the current row group.
func (s *scanner) place(index int) error {
	state, field, f := &s.columns[index], s.table.schema[index], &s.table.files[s.split.file]
	if s.opened == nil {
		opened, err := storage.Open(s.ctx, f.info)
		if err != nil {
			return err
		}
		s.opened, s.source.File, s.source.End = opened, opened, f.footer.Offset
	}
	if state.reader == nil {
		state.reader = column.NewReader(field.Type)
	}
	if !state.bound {
		node, err := s.table.find(f.footer, index)
		if err != nil {
			return err
		}
		if err := state.reader.Bind(node); err != nil {
			return err
		}
		state.bound = true
	}
	state.reader.Seek(&s.source, &f.footer.Groups[s.split.group])
	return nil
}

func (s *scanner) closeFile() error {
	opened := s.opened
	if s.opened = nil; opened == nil {
		return nil
	}
	return opened.Close()
}

// Close hands the scanner's buffers on to other scanners, so none of its vectors may be used afterwards.
func (s *scanner) Close() error {
	for _, state := range s.columns {
		if state.reader != nil {
			state.reader.Release()
		}
	}
	clear(s.columns)
	s.source.Release()
	return s.closeFile()
}
