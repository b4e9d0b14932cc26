package exec

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/hashtable"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/simd"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

// prober joins batches that begin with their keys to one table.
type prober struct {
	join     *hashJoin
	table    *joinTable
	lookup   hashtable.Prober
	band     bandProber
	semi     semiSearch
	residual *expr.Predicate // nil if the keys are the whole condition
	tested   *assembler
	output   *assembler

	matchedBuild vector.Bitmap // nil unless the join gives build rows by themselves
	matched      []bool        // for each row of the batch
	mark         vector.Vector
	rows, others []int32
}

func (j *hashJoin) newProber() (p *prober, err error) {
	p = &prober{join: j, output: newAssembler(j.Output, j.probe, j.payload)}
	if j.Residual != nil {
		tested := expr.ColumnsOf(j.Residual).Sorted()
		p.tested = newAssembler(tested, j.probe, j.payload)
		if p.residual, err = expr.CompilePredicate(tested, j.Residual); err == nil {
			p.band.edges, err = newEdges(j.Band, j.probe, true)
		}
	}
	return p, err
}

func (p *prober) use(table *joinTable) {
	if p.table = table; p.join.Build != None {
		p.matchedBuild = memory.Extend(p.matchedBuild[:0], vector.Words(table.rows.Len)+1)
		p.semi.marks, p.semi.hops, p.semi.places = p.matchedBuild, p.semi.hops[:0], table.rows.Len
	}
}

// probe joins a batch to a table that holds the whole build side.
func (p *prober) probe(batch *vector.Batch, emit emitter) error {
	p.matched = memory.Extend(p.matched[:0], batch.Len)
	if err := p.match(batch, p.matched, emit); err != nil {
		return err
	}
	return p.emitProbeRows(batch, p.matched, emit)
}

// match gives the matching pairs, if the join wants them, and marks their rows.
func (p *prober) match(batch *vector.Batch, matched []bool, emit emitter) error {
	j := p.join
	var candidates interface {
		Next() (rows, tableRows []int32)
	} = &p.lookup
	if p.table.band != nil {
		candidates = &p.band
		p.band.find(p.table.band, batch)
	} else if found := p.lookup.Find(p.table.index, leading(batch, len(j.NullSafe))); j.onlyFindsKeys() {
		for _, row := range found {
			matched[row] = true
		}
		return nil
	}
	if !j.Pairs && (p.table.band != nil || !p.table.index.Unique()) {
		if candidates, p.semi.matched, p.semi.pending = &p.semi, matched, p.semi.pending[:0]; p.table.band != nil {
			p.semi.list = p.band.ranges(p.semi.add)
		} else {
			p.semi.list = p.lookup.Ranges(p.semi.add)
		}
	}
	for {
		rows, tableRows := candidates.Next()
		if len(rows) == 0 {
			return nil
		}
		if p.residual != nil {
			kept, err := p.residual.Select(p.assemble(p.tested, batch, rows, tableRows))
			if err != nil {
				return err
			}
			p.rows, p.others = memory.Resize(p.rows, len(kept)), memory.Resize(p.others, len(kept))
			vector.Take(p.rows, rows, kept)
			vector.Take(p.others, tableRows, kept)
			rows, tableRows = p.rows, p.others
		}
		if err := p.markRows(rows, tableRows, matched); err != nil {
			return err
		}
		if j.Pairs && len(rows) > 0 {
			if err := emit(p.assemble(p.output, batch, rows, tableRows)); err != nil {
				return err
			}
		}
	}
}

func (p *prober) assemble(a *assembler, batch *vector.Batch, rows, tableRows []int32) *vector.Batch {
	n := len(rows)
	if n == batch.Len && (p.table.index.Unique() && p.table.band == nil || slices.Equal(rows, vector.AllRows(n))) {
		rows = nil
	}
	return a.assemble(n, batch, rows, p.table.rows, tableRows)
}

func (p *prober) markRows(rows, tableRows []int32, matched []bool) error {
	if p.join.Probe != None {
		for _, row := range rows {
			if p.join.Single && matched[row] {
				return ErrTooManyRows()
			}
			matched[row] = true
		}
	}
	if p.join.Build != None {
		for _, row := range tableRows {
			p.matchedBuild.Set(int(row))
		}
	}
	return nil
}

// ErrTooManyRows is the error of a scalar subquery with more than one row.
func ErrTooManyRows() error {
	return sqlerr.New("SCALAR_SUBQUERY_TOO_MANY_ROWS", "More than one row returned by a subquery used as an expression.")
}

// emitProbeRows gives the rows of a batch that the join wants by themselves.
func (p *prober) emitProbeRows(batch *vector.Batch, matched []bool, emit emitter) error {
	switch p.join.Probe {
	case None:
		return nil
	case Marked:
		out := p.output.subset(batch, vector.AllRows(batch.Len))
		copy(p.mark.Reset(types.Boolean, batch.Len).Values[bool](), matched)
		for i, column := range p.join.Output {
			if column.ID == p.join.Mark.ID {
				out.Columns[i] = &p.mark
			}
		}
		return emit(out)
	case Unmatched:
		for i := range matched {
			matched[i] = !matched[i]
		}
	}
	p.rows = memory.Resize(p.rows, batch.Len)
	if rows := simd.SelectTrue(p.rows, matched); len(rows) > 0 {
		return emit(p.output.subset(batch, rows))
	}
	return nil
}

// emitBuildRows gives those of the table's rows from start up to end that the join wants by themselves.
func (p *prober) emitBuildRows(start, end int, emit emitter) error {
	p.rows = memory.Resize(p.rows, vector.BatchRows)
	for p.join.Build != None && start < end {
		n := 0
		for ; start < end && n < len(p.rows); start++ {
			p.rows[n] = int32(start)
			n += vector.Bit(p.matchedBuild.Has(start) == (p.join.Build == Matched))
		}
		if n > 0 {
			if err := emit(p.output.assemble(n, nil, nil, p.table.rows, p.rows[:n])); err != nil {
				return err
			}
		}
	}
	return nil
}
