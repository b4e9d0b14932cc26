package function

import (
	"cmp"
	"slices"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/radix"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func listingAggregates() []Aggregate {
	const repeats = " FROM VALUES (1), (2), (NULL), (1) AS t(x)"
	listOf := checked(1, 1, func(s Site) error {
		s.Result = types.Array(s.Args[0])
		return nil
	})
	return []Aggregate{
		{
			Name: "collect_list", Aliases: []string{"array_agg"}, Doc: "The values that are not NULL, in the order of their rows.",
			Examples: []Example{{"collect_list(x)" + repeats, "[1,2,1]"}}, Resolve: listOf, OrderSensitive: true, Keeps: KeepsRows,
			New: func(c *Call) Accumulator {
				var sorter memberSorter
				return newCollector(c, func(out *vector.Vector, row int, pool []*vector.Vector, members []int32) error {
					sorter.sort(members, pool[1:], nil)
					return listMembers(out, row, pool, members)
				}, 0, 1)
			},
		},
		{
			Name: "collect_set", Doc: "The distinct values that are not NULL, in ascending order.",
			Examples: []Example{{"collect_set(x)" + repeats, "[1,2]"}}, IgnoresDuplicates: true, Keeps: KeepsValues,
			Resolve: checked(1, 1, listOf, func(s Site) error {
				if s.Args[0].Contains(types.KindMap) {
					return s.mismatch("UNSUPPORTED_INPUT_TYPE", "maps cannot be compared")
				}
				return nil
			}),
			New: func(c *Call) Accumulator {
				return newTally(c, func(out *vector.Vector, row int, pool []*vector.Vector, members []int32) error {
					slices.SortFunc(members, func(a, b int32) int { return vector.Compare(pool[0], int(a), pool[0], int(b)) })
					return listMembers(out, row, pool, members)
				})
			},
		},
		{
			Name: "listagg", Aliases: []string{"string_agg"}, Doc: "Joins the strings that are not NULL, with an optional separator, in the order of WITHIN GROUP.",
			Examples: []Example{{"listagg(x, '-') WITHIN GROUP (ORDER BY x DESC)" + repeats, "2-1-1"}},
			Resolve:  resolveListagg, Prepare: keepConstants(1), New: newListagg, OrderSensitive: true, SeesNulls: true, TakesOrder: true, Keeps: KeepsRows,
		},
		{
			Name: "mode", Doc: "The commonest value. Of several it gives the least, or the first in the order of WITHIN GROUP.",
			Examples: []Example{{"mode(x)" + repeats, "1"}}, Resolve: resolveMode, New: newMode, TakesOrder: true, Keeps: KeepsValues,
		},
	}
}

// memberSorter is scratch space for sorting the rows of groups.
type memberSorter struct{ entries []radix.Entry }

// sort orders rows by some keys, and then by the position in the column after those.
func (s *memberSorter) sort(members []int32, columns []*vector.Vector, order []Ordering) {
	positions := columns[len(order)].Values[int64]()
	if len(order) == 0 {
		s.entries = memory.Resize(s.entries, 2*len(members))
		for i, member := range members {
			s.entries[i] = radix.Entry{Word: uint64(positions[member]), Row: member}
		}
		radix.Sort(s.entries[:len(members)], s.entries[len(members):])
		for i := range members {
			members[i] = s.entries[i].Row
		}
		return
	}
	slices.SortFunc(members, func(a, b int32) int {
		for i, key := range order {
			if sign := key.compare(columns[i], int(a), int(b)); sign != 0 {
				return sign
			}
		}
		return cmp.Compare(positions[a], positions[b])
	})
}

func listMembers(out *vector.Vector, row int, pool []*vector.Vector, members []int32) error {
	if out.Children[0].Len+len(members) > largestList {
		return sqlerr.New("COLLECTION_SIZE_LIMIT_EXCEEDED.UNKNOWN", "The collected arrays of a batch of groups have more than %d elements.", largestList)
	}
	appendList(out, row, func(elements *vector.Vector) { appendRows(elements, pool[0], members) })
	return nil
}

func resolveListagg(s Site) error {
	if err := s.writtenArity(1, 2); err != nil {
		return err
	}
	if s.Result = types.String; s.Args[0].Kind == types.KindBinary {
		s.Result = types.Binary
	}
	if err := s.expect(0, s.Result); err != nil || s.written() == 1 {
		return err
	}
	if t := s.Args[1]; t.Kind != types.KindNull && (t.Kind == types.KindBinary) != (s.Result.Kind == types.KindBinary) {
		return s.mismatch("DATA_DIFF_TYPES", "the separator must be %q like the values", s.Result.SQL())
	}
	return cmp.Or(s.expect(1, s.Result), constant(1)(s))
}

func newListagg(c *Call) Accumulator {
	var separator, text []byte
	var sorter memberSorter
	if len(c.Constants) > 0 && !c.Constants[0].IsNull(0) {
		separator = c.Constants[0].Bytes(0)
	}
	return newCollector(c, func(out *vector.Vector, row int, pool []*vector.Vector, members []int32) error {
		if members = vector.SelectValid(members, pool[0]); len(members) == 0 {
			out.SetNull(row)
			return nil
		}
		sorter.sort(members, pool[1:], c.Order)
		text = text[:0]
		for _, member := range members {
			if text = append(append(text, separator...), pool[0].Bytes(int(member))...); len(text) > largestText {
				return sqlerr.New("EXCEED_LIMIT_LENGTH", "The result of `listagg` is past the limit of %d bytes.", largestText)
			}
		}
		out.SetBytes(row, text[len(separator):])
		return nil
	}, slices.Concat([]int{0}, c.every(c.written(), 1), []int{len(c.Args)})...)
}

func resolveMode(s Site) error {
	if len(s.Order) > 0 {
		if s.Result = s.Args[0]; s.written() > 0 || len(s.Order) > 1 {
			return errOrderings(s.Name)
		}
		return nil
	}
	if err := checked(1, 2, givesFirst)(s); err != nil || len(s.Args) == 1 {
		return err
	}
	switch flag := s.Constant(1); {
	case flag == nil:
		return sqlerr.New("NON_FOLDABLE_ARGUMENT", "The second argument of `mode` must be a constant.")
	case flag.IsNull(0):
		return s.mismatch("UNEXPECTED_NULL", "the second argument must not be NULL")
	case flag.Type.Kind != types.KindBoolean:
		return sqlerr.New("UNEXPECTED_INPUT_TYPE", "The second argument of `mode` must be a BOOLEAN, but is %q.", flag.Type.SQL())
	}
	return nil
}

func errOrderings(name string) error {
	return sqlerr.New("INVALID_WITHIN_GROUP_EXPRESSION.WRONG_NUM_ORDERINGS", "`%s` takes its values from one key in WITHIN GROUP.", name)
}

type modeFinder struct {
	*collector
	winners []int32
	missing []int32
	values  vector.Vector
}

func newMode(c *Call) Accumulator {
	m, order := &modeFinder{}, append(slices.Clip(c.Order), Ordering{})[0]
	m.collector = newTally(c, func(_ *vector.Vector, _ int, pool []*vector.Vector, members []int32) error {
		best, counts := int32(-1), pool[1].Values[int64]()
		if len(members) > 0 {
			best = slices.MinFunc(members, func(a, b int32) int {
				return cmp.Or(cmp.Compare(counts[b], counts[a]), order.compare(pool[0], int(a), int(b)))
			})
		}
		m.winners = append(m.winners, best)
		return nil
	})
	return m
}

func (m *modeFinder) Result(start, end int) (*vector.Vector, error) {
	m.winners = m.winners[:0]
	_, err := m.collector.Result(start, end)
	gatherOrNull(&m.values, m.pool.Columns[0], m.winners, &m.missing)
	return &m.values, err
}
