package exec

import (
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/rdd"
)

// Sorter orders any number of rows by their first column within one task, and keeps the order of those that tie.
type Sorter struct {
	task    *rdd.Task
	columns []types.Type
	rows    *copier // nil while it is empty
}

// NewSorter returns an empty Sorter.
func NewSorter(task *rdd.Task, columns []types.Type) *Sorter {
	return &Sorter{task: task, columns: columns}
}

// Add copies a batch.
func (s *Sorter) Add(batch *vector.Batch) error {
	if s.rows == nil {
		s.rows = &copier{staging: newStaging(s.task.Budget(), s.columns), out: newSpool(s.task.Budget())}
	}
	return s.rows.write(0, batch)
}

// Drain gives emit all rows in order, and leaves the Sorter empty.
func (s *Sorter) Drain(emit func(*vector.Batch) error) error {
	if s.rows == nil {
		return nil
	}
	defer s.Release()
	if err := s.rows.flush(); err != nil {
		return err
	}
	op := sorting{ordering: ordering{{}}, limit: unlimited}
	for i := range s.columns {
		op.output = append(op.output, i)
	}
	const mostBytes = 32 << 20
	p, err := piecing{columns: s.columns, op: op, keys: op.ordering, share: min(s.task.Budget().Limit()/32, mostBytes)}.newPiecer(s.task)
	if err != nil {
		return err
	}
	return p.run(s.rows.out.seal().source(0), false, emit)
}

// Release drops the rows.
func (s *Sorter) Release() {
	if s.rows != nil {
		s.rows.release()
		s.rows.out.Release()
		s.rows = nil
	}
}
