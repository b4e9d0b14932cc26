package hashtable

import "github.com/gosql/gosql/internal/vector"

// ascent follows an integer key that comes in order, as those of a sorted file do. Such a key is new whenever it changes.
type ascent struct {
	keys int // how many of the table's keys came so
	last int64
}

func (g *Grouper) assignAscending(key *vector.Vector, values []int64) bool {
	known, a := g.table.keys, &g.ascent
	if a.keys != known.Len || key.Base().Valid != nil || known.Len > 0 && values[0] < a.last {
		return false
	}
	ids, starts := g.ids[:len(values)], g.missed
	before, previous, fresh := int32(known.Len-1), values[0], int32(vector.Bit(known.Len == 0 || values[0] != a.last))
	ids[0], starts[0] = before+fresh, 0
	for row := 1; row < len(values); row++ {
		value := values[row]
		if value < previous {
			return false
		}
		starts[fresh] = int32(row)
		fresh += int32(vector.Bit(value != previous))
		ids[row], previous = before+fresh, value
	}
	known.Append(vector.BatchOf(key), starts[:fresh])
	*a = ascent{keys: known.Len, last: previous}
	g.window.see(values[0], previous, len(values))
	return true
}
