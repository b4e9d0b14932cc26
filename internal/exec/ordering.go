package exec

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/radix"
	"github.com/gosql/gosql/internal/vector"
)

// ordering sorts flat batches by their leading columns, one for each direction.
type ordering []direction

type direction struct{ descending, nullsFirst bool }

func directionOf(key expr.SortKey) direction {
	return direction{descending: key.Descending, nullsFirst: key.NullsFirst}
}

func (d direction) compare(a *vector.Vector, i int, b *vector.Vector, j int) int {
	reversed := d.descending
	if a.IsNull(i) || b.IsNull(j) {
		reversed = !d.nullsFirst
	}
	return vector.Compare(a, i, b, j) * (1 - 2*vector.Bit(reversed))
}

// compare orders row i of a and row j of b by the keys from the given one on.
func (o ordering) compare(key int, a *vector.Batch, i int, b *vector.Batch, j int) int {
	for ; key < len(o); key++ {
		if order := o[key].compare(a.Columns[key], i, b.Columns[key], j); order != 0 {
			return order
		}
	}
	return 0
}

// wordBytes is how many bytes of a string one word holds. Its last byte counts them, and one more if others follow.
const wordBytes = 7

// fillWords reduces each entry's row of a key, or of a string the part at the given depth, to a
// number. Of two rows with different words, that with the lower one comes first.
func (d direction) fillWords(entries []radix.Entry, v *vector.Vector, depth int) {
	flip := -uint64(vector.Bit(d.descending))
	switch v.Layout {
	case vector.Int32s:
		integerWords(entries, v.Values[int32](), flip)
	case vector.Int64s:
		integerWords(entries, v.Values[int64](), flip)
	case vector.Views:
		views := v.Values[vector.View]()
		for i, entry := range entries {
			entries[i].Word = textWord(views[entry.Row].Bytes(v.Buffers)[depth*wordBytes:]) ^ flip
		}
	default:
		for i, entry := range entries {
			entries[i].Word = otherWord(v, int(entry.Row)) ^ flip
		}
	}
	for i := 0; v.Valid != nil && i < len(entries); i++ {
		if !v.Valid.Has(int(entries[i].Row)) {
			entries[i].Word = uint64(vector.Bit(d.nullsFirst) - 1)
		}
	}
}

// firstWords returns an entry for each row of a flat key, in buffer.
func (d direction) firstWords(buffer *[]radix.Entry, v *vector.Vector) []radix.Entry {
	*buffer = memory.Resize(*buffer, v.Len)
	for i := range *buffer {
		(*buffer)[i].Row = int32(i)
	}
	d.fillWords(*buffer, v, 0)
	return *buffer
}

func integerWords[T vector.Integer](entries []radix.Entry, values []T, flip uint64) {
	for i, entry := range entries {
		entries[i].Word = uint64(values[entry.Row]) ^ 1<<63 ^ flip
	}
}

func textWord(text []byte) uint64 {
	if len(text) > wordBytes {
		return binary.BigEndian.Uint64(text)&^0xff | (wordBytes + 1)
	}
	word := uint64(len(text))
	for i, b := range text {
		word |= uint64(b) << (56 - 8*i)
	}
	return word
}

func otherWord(v *vector.Vector, row int) uint64 {
	switch v.Layout {
	case vector.Bools:
		return uint64(v.Data[row])
	case vector.Int8s, vector.Int16s:
		return uint64(v.Int(row)) ^ 1<<63
	case vector.Int128s:
		value := v.Decimal(row)
		n, fits := value.Int64()
		if !fits {
			n = math.MaxInt64 ^ value.Hi>>63
		}
		return uint64(n) ^ 1<<63
	case vector.Float32s, vector.Float64s:
		return vector.OrderedBits(v.Float(row))
	}
	return 0
}

// sorter sorts by a word at a time, and then each run of equal words by the next.
type sorter struct {
	ordering       ordering
	batch          *vector.Batch
	entries, spare []radix.Entry
	rows           []int32
}

// sort returns the rows of a batch in order, and equal ones as they came. They are valid until the next call.
func (s *sorter) sort(batch *vector.Batch) []int32 {
	s.batch, s.rows = batch, memory.Resize(s.rows, batch.Len)
	s.entries, s.spare = memory.Resize(s.entries, batch.Len), memory.Resize(s.spare, batch.Len)
	for i := range s.entries {
		s.entries[i].Row = int32(i)
	}
	s.sortRun(s.entries, 0, 0)
	for i, entry := range s.entries {
		s.rows[i] = entry.Row
	}
	s.batch = nil
	return s.rows
}

func (s *sorter) sortRun(run []radix.Entry, key, depth int) {
	const deepest = 32
	if len(run) < 2 || key == len(s.ordering) {
		return
	}
	v := s.batch.Columns[key]
	if depth > deepest || v.Layout == vector.Int128s || v.Type.IsNested() {
		slices.SortFunc(run, func(a, b radix.Entry) int {
			return cmp.Or(s.ordering.compare(key, s.batch, int(a.Row), s.batch, int(b.Row)), int(a.Row-b.Row))
		})
		return
	}
	if v.Valid != nil && depth == 0 {
		run = s.sortNulls(run, key)
	}
	s.ordering[key].fillWords(run, v, depth)
	radix.Sort(run, s.spare)
	for len(run) > 1 {
		n := 1
		for n < len(run) && run[n].Word == run[0].Word {
			n++
		}
		if n > 1 && v.Layout == vector.Views && len(v.Bytes(int(run[0].Row))) > (depth+1)*wordBytes {
			s.sortRun(run[:n], key, depth+1)
		} else if n > 1 {
			s.sortRun(run[:n], key+1, 0)
		}
		run = run[n:]
	}
}

// sortNulls puts the NULLs in their place and order, and returns the other entries.
func (s *sorter) sortNulls(run []radix.Entry, key int) []radix.Entry {
	nullsFirst, v := s.ordering[key].nullsFirst, s.batch.Columns[key]
	first, last := run[:0], s.spare[:0]
	for _, entry := range run {
		if v.Valid.Has(int(entry.Row)) != nullsFirst {
			first = append(first, entry)
		} else {
			last = append(last, entry)
		}
	}
	copy(run[len(first):], last)
	if last = run[len(first):]; !nullsFirst {
		first, last = last, first
	}
	s.sortRun(first, key+1, 0)
	return last
}
