package exec

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/memory"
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
func (d direction) fillWords(entries []sortEntry, v *vector.Vector, depth int) {
	flip := -uint64(vector.Bit(d.descending))
	switch v.Layout {
	case vector.Int32s:
		integerWords(entries, v.Values[int32](), flip)
	case vector.Int64s:
		integerWords(entries, v.Values[int64](), flip)
	case vector.Views:
		views := v.Values[vector.View]()
		for i, entry := range entries {
			entries[i].word = textWord(views[entry.row].Bytes(v.Buffers)[depth*wordBytes:]) ^ flip
		}
	default:
		for i, entry := range entries {
			entries[i].word = otherWord(v, int(entry.row)) ^ flip
		}
	}
	for i := 0; v.Valid != nil && i < len(entries); i++ {
		if !v.Valid.Has(int(entries[i].row)) {
			entries[i].word = uint64(vector.Bit(d.nullsFirst) - 1)
		}
	}
}

// firstWords returns an entry for each row of a flat key, in buffer.
func (d direction) firstWords(buffer *[]sortEntry, v *vector.Vector) []sortEntry {
	*buffer = memory.Resize(*buffer, v.Len)
	for i := range *buffer {
		(*buffer)[i].row = int32(i)
	}
	d.fillWords(*buffer, v, 0)
	return *buffer
}

func integerWords[T vector.Integer](entries []sortEntry, values []T, flip uint64) {
	for i, entry := range entries {
		entries[i].word = uint64(values[entry.row]) ^ 1<<63 ^ flip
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

type sortEntry struct {
	word uint64
	row  int32
}

// sorter sorts by a word at a time, and then each run of equal words by the next.
type sorter struct {
	ordering       ordering
	batch          *vector.Batch
	entries, spare []sortEntry
	rows           []int32
}

// sort returns the rows of a batch in order, and equal ones as they came. They are valid until the next call.
func (s *sorter) sort(batch *vector.Batch) []int32 {
	s.batch, s.rows = batch, memory.Resize(s.rows, batch.Len)
	s.entries, s.spare = memory.Resize(s.entries, batch.Len), memory.Resize(s.spare, batch.Len)
	for i := range s.entries {
		s.entries[i].row = int32(i)
	}
	s.sortRun(s.entries, 0, 0)
	for i, entry := range s.entries {
		s.rows[i] = entry.row
	}
	s.batch = nil
	return s.rows
}

func (s *sorter) sortRun(run []sortEntry, key, depth int) {
	const deepest = 32
	if len(run) < 2 || key == len(s.ordering) {
		return
	}
	v := s.batch.Columns[key]
	if depth > deepest || v.Layout == vector.Int128s || v.Type.IsNested() {
		slices.SortFunc(run, func(a, b sortEntry) int {
			return cmp.Or(s.ordering.compare(key, s.batch, int(a.row), s.batch, int(b.row)), int(a.row-b.row))
		})
		return
	}
	if v.Valid != nil && depth == 0 {
		run = s.sortNulls(run, key)
	}
	s.ordering[key].fillWords(run, v, depth)
	s.sortWords(run)
	for len(run) > 1 {
		n := 1
		for n < len(run) && run[n].word == run[0].word {
			n++
		}
		if n > 1 && v.Layout == vector.Views && len(v.Bytes(int(run[0].row))) > (depth+1)*wordBytes {
			s.sortRun(run[:n], key, depth+1)
		} else if n > 1 {
			s.sortRun(run[:n], key+1, 0)
		}
		run = run[n:]
	}
}

// sortNulls puts the NULLs in their place and order, and returns the other entries.
func (s *sorter) sortNulls(run []sortEntry, key int) []sortEntry {
	nullsFirst, v := s.ordering[key].nullsFirst, s.batch.Columns[key]
	first, last := run[:0], s.spare[:0]
	for _, entry := range run {
		if v.Valid.Has(int(entry.row)) != nullsFirst {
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

// sortWords is a stable radix sort on just enough of the leading bits in which the words differ to part most of them.
func (s *sorter) sortWords(run []sortEntry) {
	const fewestForRadix = 48
	if len(run) < fewestForRadix {
		for i, entry := range run {
			for ; i > 0 && run[i-1].word > entry.word; i-- {
				run[i] = run[i-1]
			}
			run[i] = entry
		}
		return
	}
	least, greatest, descents := run[0].word, run[0].word, 0
	for i, entry := range run[1:] {
		least, greatest, descents = min(least, entry.word), max(greatest, entry.word), descents+vector.Bit(run[i].word > entry.word)
	}
	if descents == 0 {
		return
	}
	width := bits.Len64(greatest - least)
	ignored := max(width-(bits.Len(uint(len(run)))+8)&^7, 0)
	from, to := run, s.spare[:len(run)]
	for shift := ignored; shift < width; shift += 8 {
		if scatterByByte(to, from, least, shift) {
			from, to = to, from
		}
	}
	if &from[0] != &run[0] {
		copy(run, from)
	}
	// Only neighbors that agree in those bits can be out of order.
	prefix := func(i int) uint64 { return (run[i].word - least) >> ignored }
	for i := 1; ignored > 0 && i < len(run); i++ {
		if run[i-1].word > run[i].word {
			start, shared := i-1, prefix(i)
			for start > 0 && prefix(start-1) == shared {
				start--
			}
			for i+1 < len(run) && prefix(i+1) == shared {
				i++
			}
			s.sortWords(run[start : i+1])
		}
	}
}

// scatterByByte orders entries by one byte of their words' distance from least, unless they all have the same.
func scatterByByte(to, from []sortEntry, least uint64, shift int) (moved bool) {
	var starts [256]int32
	for _, entry := range from {
		starts[byte((entry.word-least)>>(shift&63))]++
	}
	var total int32
	for i, count := range starts {
		if int(count) == len(from) {
			return false
		}
		starts[i], total = total, total+count
	}
	for _, entry := range from {
		at := &starts[byte((entry.word-least)>>(shift&63))]
		to[*at] = entry
		*at++
	}
	return true
}
