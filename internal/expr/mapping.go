package expr

import (
	"github.com/gosql/gosql/internal/hashtable"
	"github.com/gosql/gosql/internal/vector"
)

// mapping is a CASE that turns constants into constants, so that each row takes one lookup.
type mapping struct {
	value, otherwise evaluator
	index            *hashtable.Index // of distinct constants
	results          *vector.Vector   // one for each of those
	prober           hashtable.Prober
	rest             remainder
	piece            vector.Vector
	mosaic           mosaic
}

// compileMapping returns nil unless many of the first branches of a CASE make a mapping.
func (c compiler) compileMapping(e *Call) (_ evaluator, err error) {
	const leastBranches = 6
	var conditions []Expr
	for args := e.Args; len(args) > 1; args = args[2:] {
		if _, constant := args[1].(*Literal); !constant {
			break
		}
		conditions = append(conditions, args[0])
	}
	run := LeadingMemberships(conditions)
	if len(run) < leastBranches {
		return nil, nil
	}
	m := &mapping{results: vector.New(e.Type(), 0), mosaic: mosaic{result: e.Type()}}
	keys := hashtable.NewGrouper(Types([]Expr{run[0].Value}))
	for i, in := range run {
		_ = vector.BatchOf(in.Set).Chunks(func(constants *vector.Batch) error {
			// A constant that comes again keeps its first result.
			for keys.Assign(constants.Columns); m.results.Len < keys.Keys().Len; {
				m.results.Append(e.Args[2*i+1].(*Literal).Value, nil)
			}
			return nil
		})
	}
	m.index = hashtable.NewIndex(keys.Keys(), []bool{false}, vector.BatchRows, 1)
	if m.value, err = c.compile(run[0].Value); err == nil {
		m.otherwise, err = c.compileCase(&Call{Function: e.Function, Args: e.Args[2*len(run):]})
	}
	return m, err
}

func (m *mapping) eval(in selection) (*vector.Vector, error) {
	value, err := m.value.eval(in)
	if err != nil {
		return nil, err
	}
	m.rest.reset(in)
	m.mosaic.reset(in.count())
	if len(m.prober.Find(m.index, vector.BatchOf(value))) > 0 {
		rows, keys := m.prober.Next()
		m.mosaic.set(rows, m.piece.SetDictionary(m.results, keys))
		m.rest.drop(rows)
	}
	return m.mosaic.finish(&m.rest, m.otherwise)
}
