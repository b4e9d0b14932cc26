package expr

import "github.com/gosql/gosql/internal/vector"

// largestDictionary bounds the results that are kept outside the memory budget.
const largestDictionary = 1 << 18

// manyColumns is the source of an expression that no single column determines.
var manyColumns = &Column{}

// soleColumn returns the one column that determines e, or nil.
func (c compiler) soleColumn(e Expr) *Column {
	if c.sources == nil || c.source(e) == manyColumns {
		return nil
	}
	return c.source(e)
}

func (c compiler) source(e Expr) *Column {
	if column, ok := e.(*Column); ok {
		return column
	}
	source, known := c.sources[e]
	if known {
		return source
	}
	if varies(e) {
		source = manyColumns
	}
	for _, child := range e.Children() {
		if other := c.source(child); source == nil {
			source = other
		} else if other != nil && other.ID != source.ID {
			source = manyColumns
		}
	}
	c.sources[e] = source
	return source
}

// perEntry computes an expression of one column for the entries of its dictionary instead of its rows.
type perEntry struct {
	column, body evaluator
	input        vector.Batch

	dictionary uint64 // the ID of the dictionary that the fields below are about
	rowsSeen   int
	state      entriesState
	entries    vector.Vector
	out        vector.Vector
}

type entriesState uint8

const (
	notComputed entriesState = iota
	computed
	failed // perhaps only for entries that no selected row has
)

func (c compiler) compilePerEntry(e Expr, column *Column) (evaluator, error) {
	reader, err := c.compile(column)
	if err != nil {
		return nil, err
	}
	body, err := compiler{positions: map[ID]int{column.ID: 0}}.compileOperation(e)
	p := &perEntry{column: reader, body: body, input: vector.Batch{Columns: make([]*vector.Vector, 1)}}
	p.entries.Type = e.Type()
	return p, err
}

func (p *perEntry) eval(in selection) (*vector.Vector, error) {
	column, err := p.column.eval(in)
	switch {
	case err != nil:
		return nil, err
	case column.Dict == nil || !p.computeEntries(column):
		p.input.Len, p.input.Columns[0] = column.Len, column
		return p.body.eval(selection{batch: &p.input})
	case column.IsConstant():
		return p.out.SetConstant(&p.entries, column.Len), nil
	}
	return p.out.SetDictionary(&p.entries, column.Codes), nil
}

// computeEntries waits until the rows have cost as much as all the entries will.
func (p *perEntry) computeEntries(column *vector.Vector) bool {
	dict := column.Dict
	if dict.ID == 0 || dict.ID != p.dictionary {
		p.dictionary, p.rowsSeen, p.state = dict.ID, 0, notComputed
	}
	if p.rowsSeen += column.Len; p.state == notComputed && dict.Len <= min(p.rowsSeen, largestDictionary) {
		p.state = computed
		p.entries.Reset(p.entries.Type, 0)
		if vector.BatchOf(dict).Chunks(p.appendEntries) != nil {
			p.state = failed
		} else if dict.ID != 0 {
			p.entries.ID = vector.NewID()
		}
	}
	return p.state == computed
}

func (p *perEntry) appendEntries(chunk *vector.Batch) error {
	results, err := p.body.eval(selection{batch: chunk})
	if err == nil {
		p.entries.Append(results, nil)
	}
	return err
}
