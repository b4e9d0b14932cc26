package column

import (
	"math/bits"
	"slices"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/vector"
)

// readFlat reads a window of a leaf that is in no list, so that each entry is a row.
func (l *leafReader) readFlat(w Window) (*vector.Vector, error) {
	l.beginWindow()
	rows, wanted := w.Rows, w.wanted()
	if wanted == w.Len {
		rows = nil
	}
	l.valid = allValid(l.valid, wanted)
	// Each turn takes the rows from begin up to end of the window, which lie in one page.
	for done := 0; done < wanted; {
		first := done
		if rows != nil {
			first = int(rows[done])
		}
		if err := l.findPage(w.Start + int64(first)); err != nil {
			return nil, err
		}
		if err := l.skipTo(max(l.next, w.Start)); err != nil {
			return nil, err
		}
		begin, end := int(l.next-w.Start), int(min(l.pageEnd-w.Start, int64(w.Len)))
		count, picks := end-begin, []int32(nil)
		if rows != nil {
			count, _ = slices.BinarySearch(rows[done:], int32(end))
			picks = l.relativeTo(begin, rows[done:][:count])
		} else if count == wanted && l.allDefined && !l.coded && isVerbatim(l.node) {
			return l.lend(count)
		}
		if err := l.takeRows(end-begin, picks, done); err != nil {
			return nil, err
		}
		done += count
	}
	return l.finish(wanted, l.valid), nil
}

func allValid(old vector.Bitmap, n int) vector.Bitmap {
	valid := vector.Bitmap(memory.Resize(old, vector.Words(n)))
	valid.Fill()
	return valid
}

func (l *leafReader) relativeTo(begin int, rows []int32) []int32 {
	if begin == 0 {
		return rows
	}
	l.picks = memory.Resize(l.picks, len(rows))
	for i, row := range rows {
		l.picks[i] = row - int32(begin)
	}
	return l.picks
}

// lend returns the next n rows, none NULL, where they lie in the page.
func (l *leafReader) lend(n int) (*vector.Vector, error) {
	l.next += int64(n)
	data, err := l.decoder.fixed.Read(n)
	l.out = vector.Vector{Type: l.node.Type, Len: n, Layout: layoutOf(l.node), Data: data}
	return &l.out, err
}

// takeRows consumes n rows of the current page. Those at picks, or all for nil, become the vector's rows from at on.
func (l *leafReader) takeRows(n int, picks []int32, at int) (err error) {
	l.next += int64(n)
	count := n
	switch {
	case l.allDefined:
	case picks == nil:
		count, err = l.readValidity(l.valid, at, n)
	default:
		l.pageValid = allValid(l.pageValid, n)
		if count, err = l.readValidity(l.pageValid, 0, n); count < n {
			picks = l.pickValues(picks, at)
		}
	}
	if err != nil {
		return err
	}
	return l.takeValues(count, picks)
}

// readValidity consumes n definition levels, clears the bits from at on of those that are NULL, and counts the others.
func (l *leafReader) readValidity(valid vector.Bitmap, at, n int) (values int, err error) {
	if l.node.Definition == 1 {
		return l.definitions.ReadBits(valid, at, n)
	}
	l.scratch = memory.Resize(l.scratch, n)
	if err := l.definitions.Read(l.scratch); err != nil {
		return 0, err
	}
	for levels, defined := l.scratch, int32(l.node.Definition); len(levels) > 0; {
		var nulls uint64
		step := min(len(levels), 64-at&63)
		for i, level := range levels[:step] {
			nulls |= uint64(vector.Bit(level != defined)) << (i & 63)
		}
		valid[at>>6] &^= nulls << (at & 63)
		levels, at, values = levels[step:], at+step, values+step-bits.OnesCount64(nulls)
	}
	return values, nil
}

// pickValues marks the picked rows that are NULL, and returns where the others are among the values.
func (l *leafReader) pickValues(picks []int32, at int) []int32 {
	var before [vector.BatchRows / 64]int32
	for i, word := range l.pageValid[:len(l.pageValid)-1] {
		before[i+1] = before[i] + int32(bits.OnesCount64(word))
	}
	l.ranks = memory.Resize(l.ranks, len(picks))
	ranks, count, pageValid := l.ranks, 0, l.pageValid
	for len(picks) > 0 {
		var nulls uint64
		step := min(len(picks), 64-at&63)
		for i, pick := range picks[:step] {
			upTo := pageValid[pick>>6] << (^pick & 63)
			ranks[count] = before[pick>>6] + int32(bits.OnesCount64(upTo<<1))
			nulls |= ^upTo >> 63 << (i & 63)
			count += int(upTo >> 63)
		}
		l.valid[at>>6] &^= nulls << (at & 63)
		picks, at = picks[step:], at+step
	}
	return ranks[:count]
}
