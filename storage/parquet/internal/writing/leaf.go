package writing

import (
	"slices"

	"github.com/gosql/gosql/internal/hashtable"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

const (
	pageBytes       = 512 << 10
	pageEntries     = 8 * vector.BatchRows
	dictionaryBytes = 1 << 20
	// A dictionary is given up when it has more entries than this.
	dictionaryEntries = 1 << 14
	// retryEvery is how many row groups go without a dictionary after one overflowed.
	retryEvery = 8
)

// leaf holds a column chunk until its row group is complete.
type leaf struct {
	typ                          types.Type
	maxDefinition, maxRepetition uint8
	definitions, repetitions     []uint8
	values                       int
	ends                         []mark // of the pages so far

	// The values are codes while coded is true, and otherwise plain.
	coded      bool
	dictionary *hashtable.Grouper
	codes      []int32
	plain      plainValues
	retryIn    int

	flat vector.Vector
}

// mark is a place between two rows.
type mark struct{ entries, values, bytes int }

func newLeaf(t types.Type, definition, repetition uint8) *leaf {
	l := &leaf{typ: t, maxDefinition: definition, maxRepetition: repetition, plain: newPlainValues(t)}
	if vector.LayoutOf(t) != vector.Bools {
		l.dictionary = hashtable.NewGrouper([]types.Type{keyType(t)})
	}
	l.reset()
	return l
}

// keyType is an integer for a float, so that -0 and 0 stay apart.
func keyType(t types.Type) types.Type {
	switch t.Kind {
	case types.KindFloat:
		return types.Int
	case types.KindDouble:
		return types.Long
	}
	return t
}

// retyped returns a flat vector's bits as another type of the same width.
func retyped(v *vector.Vector, t types.Type) *vector.Vector {
	if v.Type.Kind == t.Kind {
		return v
	}
	return &vector.Vector{Type: t, Len: v.Len, Layout: vector.LayoutOf(t), Data: v.Data}
}

func (l *leaf) reset() {
	l.definitions, l.repetitions, l.codes, l.ends, l.values = l.definitions[:0], l.repetitions[:0], l.codes[:0], l.ends[:0], 0
	l.plain.reset()
	l.retryIn--
	if l.coded = l.dictionary != nil && l.retryIn <= 0; l.coded {
		l.dictionary.Clear()
	}
}

func (l *leaf) size() int { return 2*len(l.definitions) + 4*len(l.codes) + len(l.plain.data) }

func (l *leaf) end() mark { return mark{len(l.definitions), l.values, len(l.plain.data)} }

func (l *leaf) addDefined(n int) {
	at := len(l.definitions)
	l.definitions = slices.Grow(l.definitions, n)[:at+n]
	for added, done := append(l.definitions[:at], 1)[at:at+n], 1; done < n; {
		done += copy(added[done:], added[:done])
	}
}

// addValues ends some whole rows, whose levels have been added. No value is NULL.
func (l *leaf) addValues(v *vector.Vector) {
	l.values += v.Len
	switch {
	case v.Len == 0:
	case !l.coded:
		l.plain.add(v.Flat(&l.flat))
	default:
		if l.typ.IsFloating() {
			v = retyped(v.Flat(&l.flat), keyType(l.typ))
		}
		l.codes = append(l.codes, l.dictionary.Assign([]*vector.Vector{v})...)
		if keys := l.dictionary.Keys(); keys.Len > dictionaryEntries || keys.Filled() > dictionaryBytes {
			l.retryIn = retryEvery
			l.decode()
		}
	}
	var start mark
	if len(l.ends) > 0 {
		start = l.ends[len(l.ends)-1]
	}
	if end := l.end(); end.entries-start.entries >= pageEntries || end.bytes-start.bytes >= pageBytes {
		l.ends = append(l.ends, end)
	}
}

func (l *leaf) entries() *vector.Vector { return retyped(l.dictionary.Keys().Columns[0], l.typ) }

// decode turns the codes into plain values.
func (l *leaf) decode() {
	done := 0
	for i, end := range l.ends {
		l.plain.add(l.flat.Gather(l.entries(), l.codes[done:end.values]))
		l.ends[i].bytes, done = len(l.plain.data), end.values
	}
	l.plain.add(l.flat.Gather(l.entries(), l.codes[done:]))
	l.coded, l.codes = false, l.codes[:0]
}
