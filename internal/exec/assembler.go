package exec

import (
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/vector"
)

// assembler makes batches of chosen columns from chosen rows of a streamed batch and of a held table.
type assembler struct {
	columns        []*expr.Column
	streamed, held []int // each column's position there, or -1
	scratch        []vector.Vector
	nulls          []*vector.Vector
	out            vector.Batch
}

func newAssembler(columns, streamed, held []*expr.Column) *assembler {
	a := &assembler{columns: columns, streamed: positionsOf(columns, streamed), held: positionsOf(columns, held)}
	a.scratch, a.nulls = make([]vector.Vector, len(columns)), make([]*vector.Vector, len(columns))
	a.out.Columns = make([]*vector.Vector, len(columns))
	return a
}

// subset returns ascending rows of a batch. Any other column is NULL.
func (a *assembler) subset(batch *vector.Batch, rows []int32) *vector.Batch {
	if len(rows) == batch.Len {
		return a.assemble(batch.Len, batch, nil, nil, nil)
	}
	return a.assemble(len(rows), batch, rows, nil, nil)
}

// assemble returns n rows. Nil rows are all of the batch, and the columns of a nil batch or table are NULL.
// The table's columns become dictionaries, so that only the values that are still wanted later get copied.
func (a *assembler) assemble(n int, batch *vector.Batch, rows []int32, table *vector.Batch, tableRows []int32) *vector.Batch {
	a.out.Len = n
	for i := range a.columns {
		switch streamed, held, scratch := a.streamed[i], a.held[i], &a.scratch[i]; {
		case streamed >= 0 && batch != nil && rows == nil:
			a.out.Columns[i] = batch.Columns[streamed]
		case streamed >= 0 && batch != nil:
			a.out.Columns[i] = a.gather(i, batch, rows)
		case held >= 0 && table != nil:
			a.out.Columns[i] = scratch.SetDictionary(table.Columns[held], tableRows)
		default:
			if a.nulls[i] == nil {
				a.nulls[i] = vector.Nulls(a.columns[i].Type(), 1)
			}
			a.out.Columns[i] = scratch.SetConstant(a.nulls[i], n)
		}
	}
	return &a.out
}

// gather keeps columns that share their codes sharing them.
func (a *assembler) gather(i int, batch *vector.Batch, rows []int32) *vector.Vector {
	const lookBack = 16
	column := batch.Columns[a.streamed[i]]
	for earlier := max(i-lookBack, 0); earlier < i; earlier++ {
		if a.streamed[earlier] >= 0 && column.SharesCodes(batch.Columns[a.streamed[earlier]]) {
			return a.scratch[i].SetDictionary(column.Dict, a.out.Columns[earlier].Codes)
		}
	}
	return a.scratch[i].Gather(column, rows)
}
