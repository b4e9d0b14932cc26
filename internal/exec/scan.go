package exec

import (
	"context"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/hashtable"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
	"github.com/gosql/gosql/storage/format"
)

// Scan reads some splits of a table, a partition each. It decodes a column
// only for the rows that have passed the tests so far. It is plain data.
type Scan struct {
	Table   format.Table
	Columns []*expr.Column // those that the tests and the output may name
	Fields  []int          // for each column, its place in the table's schema
	Splits  []int

	Conditions []expr.Expr // none of them volatile
	KeyFilters []KeyFilter
	Output     []*expr.Column
}

// KeyFilter says that a join will drop the rows whose value of Key is not in Set. A scan may drop them first.
type KeyFilter struct {
	Key expr.Expr // it cannot fail
	Set *rdd.Broadcast[*hashtable.KeySet]
}

// Scan returns the rows of a scan.
func (q *Query) Scan(s *Scan) Rows {
	if len(s.Splits) == 0 {
		return q.Local(vector.NewBatch(expr.Types(s.Output)), s.Output)
	}
	return q.rows(s, s.Output)
}

func (s *Scan) NumPartitions() int           { return len(s.Splits) }
func (*Scan) Dependencies() []rdd.Dependency { return nil }

// PreferredLocations names the hosts that hold a split, if its table knows them.
func (s *Scan) PreferredLocations(partition int) []string {
	if located, ok := s.Table.(interface{ SplitHosts(split int) []string }); ok {
		return located.SplitHosts(s.Splits[partition])
	}
	return nil
}

func (s *Scan) Open(task *rdd.Task) (reader, error) { return s.open(task.Context()) }

func (s *Scan) open(ctx context.Context) (*scanReader, error) {
	r := &scanReader{scan: s, ctx: ctx, output: positionsOf(s.Output, s.Columns)}
	var err error
	if r.tests, err = s.compileTests(); err != nil {
		return nil, err
	}
	r.scanner = s.Table.Open(ctx)
	r.columns = make([]scanColumn, len(s.Columns))
	r.out.Columns = make([]*vector.Vector, len(s.Output))
	r.schedule()
	return r, nil
}

// Sample tests the first rows of each split, here and now. It returns how many it read, and how many passed.
func (s *Scan) Sample(ctx context.Context) (read, passed int, err error) {
	r, err := s.open(ctx)
	if err != nil {
		return 0, 0, err
	}
	defer r.Close()
	for _, split := range s.Splits {
		if err := r.scanner.Seek(split); err != nil {
			return 0, 0, err
		}
		n, err := r.scanner.Next()
		if read += n; err == nil && n > 0 {
			n, err = r.applyTests(n, false)
		}
		if passed += n; err != nil {
			return 0, 0, err
		}
	}
	return read, passed, nil
}

type scanReader struct {
	scan    *Scan
	ctx     context.Context
	scanner format.Scanner
	tests   []*scanTest
	active  []*scanTest // in the order in which they run
	output  []int
	splits  int // how many it has begun

	columns    []scanColumn
	rows       []int32 // of the window, that have passed so far; nil for all
	rowsBuffer []int32
	out        vector.Batch
}

type scanColumn struct {
	values   *vector.Vector // of the rows that have passed so far; nil until needed
	lastTest int            // the last active test that reads it, or past all if the output does
	scratch  [2]vector.Vector
}

func (r *scanReader) Compute(partition int, emit func([]*vector.Batch) error) error {
	if err := r.scanner.Seek(r.scan.Splits[partition]); err != nil {
		return err
	}
	r.splits++
	// Ever more rarely, one window shows how each test does by itself.
	trial := r.splits&(r.splits-1) == 0 && (len(r.tests) > 1 || len(r.scan.KeyFilters) > 0)
	for next := one(emit); ; trial = false {
		n, err := r.scanner.Next()
		if err != nil || n == 0 {
			return err
		}
		if n, err = r.applyTests(n, trial); err == nil && n > 0 {
			if err = r.load(&r.out, r.output, n); err == nil {
				err = next(&r.out)
			}
		} else if err == nil {
			err = r.ctx.Err()
		}
		if err != nil {
			return err
		}
	}
}

// applyTests begins a window of n rows, and returns how many pass.
func (r *scanReader) applyTests(n int, trial bool) (int, error) {
	r.rows = nil
	for i := range r.columns {
		r.columns[i].values = nil
	}
	if trial {
		if err := r.tryTests(n); err != nil {
			return 0, err
		}
	}
	for step, test := range r.active {
		kept, err := r.apply(test, n)
		if err != nil || len(kept) == 0 {
			return 0, err
		}
		if len(kept) < n {
			r.narrow(kept, step)
			n = len(kept)
		}
	}
	return n, nil
}

func (r *scanReader) apply(test *scanTest, n int) ([]int32, error) {
	if err := r.load(&test.input, test.columns, n); err != nil {
		return nil, err
	}
	return test.selectRows(&test.input)
}

func (r *scanReader) load(into *vector.Batch, positions []int, n int) (err error) {
	into.Len = n
	for i, position := range positions {
		column := &r.columns[position]
		if column.values == nil {
			if column.values, err = r.scanner.Column(r.scan.Fields[position], r.rows); err != nil {
				return err
			}
		}
		into.Columns[i] = column.values
	}
	return nil
}

func (r *scanReader) narrow(kept []int32, step int) {
	r.rows = vector.Compose(&r.rowsBuffer, r.rows, kept)
	for i := range r.columns {
		if column := &r.columns[i]; column.values != nil && column.lastTest > step {
			column.values = column.scratch[vector.Bit(column.values == &column.scratch[0])].Gather(column.values, kept)
		}
	}
}

func (r *scanReader) tryTests(n int) error {
	for _, test := range r.tests {
		if !test.inOrder {
			kept, err := r.apply(test, n)
			if err != nil {
				return err
			}
			test.record(len(kept))
		}
	}
	r.schedule()
	return nil
}

// schedule puts first the tests that drop the most rows for their cost.
func (r *scanReader) schedule() {
	r.active = slices.DeleteFunc(append(r.active[:0], r.tests...), (*scanTest).useless)
	slices.SortStableFunc(r.active, compareTests)
	for i := range r.columns {
		r.columns[i].lastTest = -1
	}
	for step, test := range r.active {
		for _, position := range test.columns {
			r.columns[position].lastTest = step
		}
	}
	for _, position := range r.output {
		r.columns[position].lastTest = len(r.active)
	}
}

func (r *scanReader) Close() error { return r.scanner.Close() }
