package dataset

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"

	"github.com/gosql/gosql/internal/hashtable"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/internal/cell"
)

// Job says how the tasks of a job write their rows, whose partition columns come last. It is plain data.
type Job struct {
	Folder   Folder
	Staging  Staging
	Encoding format.Encoding
	// Ordered makes the files, in the order of their names, keep the order of the rows.
	Ordered bool
	// RowsPerFile limits each file, unless it is 0.
	RowsPerFile int
	// OpenFiles is how many partitions a task writes as their rows come. It sorts the rows of any others.
	OpenFiles int
}

// Sorter orders any number of rows by their first column, and keeps the order of those that tie.
type Sorter interface {
	Add(batch *vector.Batch) error
	// Drain leaves the Sorter empty.
	Drain(emit func(*vector.Batch) error) error
	Release()
}

// Writer writes the files of one task attempt.
type Writer struct {
	*Job
	ctx     context.Context
	attempt int64
	codec   *cell.Codec

	grouper     *hashtable.Grouper // of the partition columns
	parts       []*part
	touched     []*part
	open        int
	held        Sorter // of the number of a part, and the data
	heldRows    []int32
	first, last int // the range of the job's partitions that the open files hold
	gathered    vector.Batch
	written     []Move
}

// part is a partition of the table.
type part struct {
	folder string
	rows   []int32 // of the current batch
	held   bool    // its rows go to the sorter
	file   io.WriteCloser
	writer format.Writer
	count  int // of the rows in file
}

// NewWriter returns the writer for an attempt, whose number no other attempt of the job has.
func (j *Job) NewWriter(ctx context.Context, attempt int64, newSorter func(columns []types.Type) Sorter) (w *Writer, err error) {
	w = &Writer{Job: j, ctx: ctx, attempt: attempt, first: -1}
	w.held = newSorter(append([]types.Type{types.Int}, j.Folder.Data.Types()...))
	if len(j.Folder.Partitions) == 0 {
		w.parts = []*part{{}}
	} else {
		w.grouper = hashtable.NewGrouper(j.Folder.Partitions.Types())
	}
	w.codec, err = cell.InZone(j.Folder.TimeZone)
	return w, err
}

// Write takes rows of one of the job's partitions, which come in ascending order.
func (w *Writer) Write(partition int, rows *vector.Batch) error {
	if rows.Len == 0 {
		return nil
	}
	if w.first < 0 || w.Ordered && partition > w.last+1 {
		if _, err := w.Finish(); err != nil {
			return err
		}
		w.first = partition
	}
	w.last = partition
	width := len(w.Folder.Data)
	data := &vector.Batch{Len: rows.Len, Columns: rows.Columns[:width]}
	if w.grouper == nil {
		return w.write(w.parts[0], data)
	}
	ids := w.grouper.Assign(rows.Columns[width:])
	for keys := w.grouper.Keys(); len(w.parts) < keys.Len; {
		w.parts = append(w.parts, &part{folder: w.Folder.nameOf(w.codec, keys.Columns, len(w.parts))})
	}
	w.touched, w.heldRows = w.touched[:0], w.heldRows[:0]
	open := w.open
	for row, id := range ids {
		p := w.parts[id]
		if len(p.rows) == 0 && !p.held {
			if p.held = p.writer == nil && open >= w.OpenFiles; !p.held {
				w.touched, open = append(w.touched, p), open+vector.Bit(p.writer == nil)
			}
		}
		if p.held {
			w.heldRows = append(w.heldRows, int32(row))
		} else {
			p.rows = append(p.rows, int32(row))
		}
	}
	for _, p := range w.touched {
		if err := w.write(p, w.gathered.Gather(data, p.rows)); err != nil {
			return err
		}
		p.rows = p.rows[:0]
	}
	if len(w.heldRows) == 0 {
		return nil
	}
	numbered := vector.BatchOf(append([]*vector.Vector{vector.Of(types.Int, ids...)}, data.Columns...)...)
	return w.held.Add(new(vector.Batch).Gather(numbered, w.heldRows))
}

// writeHeld writes the sorter's rows, a partition at a time.
func (w *Writer) writeHeld() error {
	last := &part{}
	if err := w.held.Drain(func(batch *vector.Batch) error {
		ids, data := batch.Columns[0].Values[int32](), &vector.Batch{Len: batch.Len, Columns: batch.Columns[1:]}
		for start, end := 0, 0; start < batch.Len; start = end {
			for end < batch.Len && ids[end] == ids[start] {
				end++
			}
			if p := w.parts[ids[start]]; p != last {
				if err := w.close(last); err != nil {
					return err
				}
				last, p.held = p, false
			}
			if err := w.write(last, w.gathered.Gather(data, vector.AllRows(end)[start:])); err != nil {
				return err
			}
		}
		return w.ctx.Err()
	}); err != nil {
		return err
	}
	return w.close(last)
}

func (w *Writer) write(p *part, rows *vector.Batch) error {
	var piece vector.Batch
	for done := 0; done < rows.Len; {
		if p.writer == nil {
			if err := w.create(p); err != nil {
				return err
			}
		}
		next := rows
		if room := w.RowsPerFile - p.count; w.RowsPerFile > 0 && (done > 0 || room < rows.Len) {
			next = piece.Gather(rows, vector.AllRows(rows.Len)[done:min(done+room, rows.Len)])
		}
		if err := p.writer.Write(next); err != nil {
			return err
		}
		if done, p.count = done+next.Len, p.count+next.Len; p.count == w.RowsPerFile {
			if err := w.close(p); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *Writer) create(p *part) error {
	files, _, err := storage.Resolve(w.Staging.Path)
	if err != nil {
		return err
	}
	// A staged file has no suffix, so that no glob for the format finds it.
	move := Move{
		From: fmt.Sprintf("%d-%d", w.attempt, len(w.written)),
		To:   path.Join(p.folder, fmt.Sprintf("part-%05d-%s-c%05d%s", max(w.first, 0), w.Staging.job(), len(w.written), w.Encoding.Suffix())),
	}
	if p.file, err = files.Create(w.ctx, join(w.Staging.Path, move.From)); err != nil {
		return err
	}
	w.written, w.open, p.count = append(w.written, move), w.open+1, 0
	p.writer, err = w.Encoding.NewWriter(p.file)
	AfterStep()
	return err
}

func (w *Writer) close(p *part) error {
	if p.writer == nil {
		return nil
	}
	err := errors.Join(p.writer.Finish(), p.file.Close())
	p.file, p.writer, w.open = nil, nil, w.open-1
	AfterStep()
	return err
}

// Finish completes the files, and returns them all.
func (w *Writer) Finish() ([]Move, error) {
	for _, p := range w.parts {
		if err := w.close(p); err != nil {
			return nil, err
		}
	}
	if w.grouper == nil {
		return w.written, nil
	}
	err := w.writeHeld()
	return w.written, err
}

// Abort closes the files. They go with the staging folder.
func (w *Writer) Abort() {
	if w.held != nil {
		w.held.Release()
	}
	for _, p := range w.parts {
		if p.file != nil {
			p.file.Close()
		}
	}
}

// WriteEmpty writes a file with no rows, from which readers learn the columns.
func (j *Job) WriteEmpty(ctx context.Context) ([]Move, error) {
	w := &Writer{Job: j, ctx: ctx, attempt: -1, parts: []*part{{}}}
	if err := w.create(w.parts[0]); err != nil {
		w.Abort()
		return nil, err
	}
	return w.Finish()
}
