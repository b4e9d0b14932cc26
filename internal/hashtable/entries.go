package hashtable

import "github.com/gosql/gosql/internal/vector"

// entryMemo tells when enough rows with one lasting dictionary have come to pay for searching each of its entries in a target.
type entryMemo[T any] struct {
	target     *T
	dictionary uint64
	rowsSeen   int
	known      bool
	slice      vector.Vector
}

// knows reports whether the entries of a key's dictionary have been searched. Once they are at most
// entriesPerRow times the rows, it gives them to search in order.
func (m *entryMemo[T]) knows(target *T, key *vector.Vector, entriesPerRow int, search func(start int, entries *vector.Vector)) bool {
	dict := key.Dict
	if len(key.Codes) == 0 || dict.ID == 0 {
		return false
	}
	if target != m.target || dict.ID != m.dictionary {
		m.target, m.dictionary, m.rowsSeen, m.known = target, dict.ID, 0, false
	}
	if m.rowsSeen += key.Len; !m.known && entriesPerRow*m.rowsSeen >= dict.Len {
		for start := 0; start < dict.Len; start += vector.BatchRows {
			search(start, m.slice.Slice(dict, start, min(start+vector.BatchRows, dict.Len)))
		}
		m.known = true
	}
	return m.known
}
