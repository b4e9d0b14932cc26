package function

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"github.com/gosql/gosql/internal/function/sketch"
	"github.com/gosql/gosql/internal/function/sparkhash"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
)

func summaries() []Aggregate {
	const values, bitmaps = " FROM VALUES (0), (1), (1), (10) AS t(x)", " FROM VALUES (X'30'), (X'11') AS t(x)"
	return []Aggregate{
		{
			Name: "approx_count_distinct", Doc: "Estimates the number of distinct values, with a relative standard deviation of 0.05 or the second argument.",
			Examples: []Example{{"approx_count_distinct(x)" + values, "3"}}, IgnoresDuplicates: true,
			Resolve: checked(1, 2, argument(1, types.Double), constant(1), gives(types.Long)), Prepare: keepDeviation, New: newDistinctCount,
		},
		{
			Name: "percentile_approx", Aliases: []string{"approx_percentile"},
			Doc:      "A value at about a fraction of them, or at each of an array. Its rank is off by at most their number over the third argument, 10000 by default.",
			Examples: []Example{{"percentile_approx(x, 0.75)" + values, "1"}},
			Resolve:  checked(2, 3, measurable, givesFirst, fractions(1), accuracy),
			Prepare:  checked(2, 3, keepFractions(1), keepCount(2, 1)), New: newQuantiles,
		},
		{
			Name: "histogram_numeric", Doc: "The centers and heights of at most some number of uneven bins.",
			Examples: []Example{{"histogram_numeric(x, 2)" + values, `[{"x":0,"y":3.0},{"x":10,"y":1.0}]`}}, OrderSensitive: true,
			Resolve: checked(2, 2, measurable, argument(1, types.Int), constant(1), func(s Site) error {
				s.Result = types.Array(types.Struct(types.Field{Name: "x", Type: s.Args[0]}, types.Field{Name: "y", Type: types.Double}))
				return nil
			}),
			Prepare: keepCount(1, 2), New: newHistogram,
		},
		bitmapAggregate("bitmap_construct_agg", "A bitmap with the bits at some positions set.", Example{"hex(substr(bitmap_construct_agg(x), 1, 2))" + values, "0304"}, types.Long),
		bitmapAggregate("bitmap_or_agg", "The bits that any bitmap has.", Example{"hex(substr(bitmap_or_agg(x), 1, 1))" + bitmaps, "31"}, types.Binary),
		bitmapAggregate("bitmap_and_agg", "The bits that all bitmaps have.", Example{"hex(substr(bitmap_and_agg(x), 1, 1))" + bitmaps, "10"}, types.Binary),
	}
}

// summarizer is an accumulator whose groups each have a summary of their own, which travels as a list of words.
type summarizer[S any] struct {
	result types.Type
	// prepare, if set, sees each batch before add does.
	prepare func(values *vector.Vector)
	add     func(s *S, values *vector.Vector, row int)
	words   func(s *S, list []int64) []int64
	merge   func(s *S, words []int64)
	set     func(s *S, out *vector.Vector, row int)
	size    func(s *S) int64

	groups []S
	held   int64
	err    error
	list   []int64
	out    vector.Vector
}

func (z *summarizer[S]) Resize(n int) {
	if n == 0 {
		clear(z.groups)
		z.held = 0
	}
	z.groups = append(z.groups[:min(n, len(z.groups))], make([]S, max(0, n-len(z.groups)))...)
}

func (z *summarizer[S]) Size() int64 {
	return z.held + int64(cap(z.groups))*int64(unsafe.Sizeof(*new(S)))
}

func (z *summarizer[S]) Update(groups []int32, args []*vector.Vector) {
	if z.prepare != nil {
		z.prepare(args[0])
	}
	for row, group := range groups {
		s := &z.groups[group]
		z.held -= z.size(s)
		z.add(s, args[0], row)
		z.held += z.size(s)
	}
}

func (z *summarizer[S]) Merge(groups []int32, state []*vector.Vector) {
	for row, span := range state[0].Values[vector.Span]() {
		s := &z.groups[groups[row]]
		z.held -= z.size(s)
		z.merge(s, state[0].Children[0].Values[int64]()[span.Start:][:span.Len])
		z.held += z.size(s)
	}
}

func (z *summarizer[S]) State(start, end int) []*vector.Vector {
	z.out.Reset(types.Array(types.Long), end-start)
	for row := range z.out.Len {
		z.list = z.words(&z.groups[start+row], z.list[:0])
		appendList(&z.out, row, func(words *vector.Vector) {
			at := words.Grow(len(z.list))
			copy(words.Values[int64]()[at:], z.list)
		})
	}
	return []*vector.Vector{&z.out}
}

func (z *summarizer[S]) Result(start, end int) (*vector.Vector, error) {
	z.out.Reset(z.result, end-start)
	for row := range z.out.Len {
		z.set(&z.groups[start+row], &z.out, row)
	}
	return &z.out, z.err
}

// measurable is the rule that the first argument is a number, a date, a time or an interval.
func measurable(s Site) error {
	if s.Args[0].IsDatetime() || s.Args[0].IsInterval() {
		return nil
	}
	return s.expectNumber(0)
}

func accuracy(s Site) error {
	if len(s.Args) < 3 {
		return nil
	}
	return cmp.Or(integer(2, types.Int)(s), constant(2)(s))
}

// keepCount is the rule that argument i, if there is one, is an integer of at least some value.
func keepCount(i int, least int64) resolver {
	return func(s Site) error {
		if i >= len(s.Args) {
			return nil
		}
		value := s.Constant(i)
		if s.Constants = append(s.Constants, value); value == nil || value.IsNull(0) {
			return s.mismatch("UNEXPECTED_NULL", "argument %d must not be NULL", i+1)
		} else if value.Int(0) < least || value.Int(0) > math.MaxInt32 {
			return s.mismatch("VALUE_OUT_OF_RANGE", "argument %d must be from %d to %d", i+1, least, math.MaxInt32)
		}
		return nil
	}
}

func newQuantiles(c *Call) Accumulator {
	tolerance, fractions := 1.0/10000, c.wantedFractions()
	if len(c.Constants) > 1 {
		tolerance = 1 / float64(c.Constants[1].Int(0))
	}
	return &summarizer[sketch.Quantiles]{
		result: c.Result, size: (*sketch.Quantiles).Size,
		add:   func(q *sketch.Quantiles, values *vector.Vector, row int) { q.Add(measureAt(values, row), tolerance) },
		words: func(q *sketch.Quantiles, list []int64) []int64 { return q.Append(list, tolerance) },
		merge: func(q *sketch.Quantiles, words []int64) { q.Merge(words, tolerance) },
		set: func(q *sketch.Quantiles, out *vector.Vector, row int) {
			if q.IsEmpty() {
				out.SetNull(row)
			} else {
				setAtFractions(out, row, fractions, func(fraction float64) float64 { return q.At(fraction, tolerance) })
			}
		},
	}
}

func newHistogram(c *Call) Accumulator {
	bins := int(c.Constants[0].Int(0))
	return &summarizer[sketch.Histogram]{
		result: c.Result, words: (*sketch.Histogram).Append,
		size:  func(h *sketch.Histogram) int64 { return 16 * int64(cap(h.Bins)) },
		add:   func(h *sketch.Histogram, values *vector.Vector, row int) { h.Add(measureAt(values, row), bins) },
		merge: func(h *sketch.Histogram, words []int64) { h.Merge(words, bins) },
		set: func(h *sketch.Histogram, out *vector.Vector, row int) {
			appendList(out, row, func(entries *vector.Vector) {
				for _, bin := range h.Bins {
					entries.Grow(1)
					setMeasure(entries.Children[0], entries.Children[0].Grow(1), bin.Center)
					setMeasure(entries.Children[1], entries.Children[1].Grow(1), bin.Count)
				}
			})
			if len(h.Bins) == 0 {
				out.SetNull(row)
			}
		},
	}
}

func registerBits(c *Call) float64 {
	deviation := 0.05
	if len(c.Constants) > 0 {
		deviation = c.Constants[0].Float(0)
	}
	return math.Ceil(2 * math.Log2(1.106/deviation))
}

func keepDeviation(s Site) error {
	if err := keepConstants(1)(s); err != nil {
		return err
	}
	if bits := registerBits(s.Call); len(s.Constants) > 0 && (s.Constants[0].IsNull(0) || !(4 <= bits && bits <= 24)) {
		return s.mismatch("VALUE_OUT_OF_RANGE", "the relative standard deviation must be from 0.0003 to 0.39")
	}
	return nil
}

func newDistinctCount(c *Call) Accumulator {
	precision := int(registerBits(c))
	var hashes []uint64
	return &summarizer[sketch.Distinct]{
		result: types.Long, size: (*sketch.Distinct).Size, words: (*sketch.Distinct).Append, merge: (*sketch.Distinct).Merge,
		prepare: func(values *vector.Vector) {
			hashes = memory.Resize(hashes, values.Len)
			for row := range hashes {
				hashes[row] = sparkhash.Seed
			}
			sparkhash.XXHash64.Update(hashes, values)
		},
		add: func(d *sketch.Distinct, _ *vector.Vector, row int) { d.Add(hashes[row], precision) },
		set: func(d *sketch.Distinct, out *vector.Vector, row int) { out.Values[int64]()[row] = d.Count() },
	}
}

const bitmapBytes = 4096

// bitmap is empty for no rows. A position that is out of range stands in one more word, for Result to report.
type bitmap []int64

func bitmapAggregate(name, doc string, example Example, input types.Type) Aggregate {
	return Aggregate{Name: name, Doc: doc, Examples: []Example{example}, Resolve: takes(types.Binary, input), IgnoresDuplicates: true, New: newBitmaps}
}

func newBitmaps(c *Call) Accumulator {
	const words = bitmapBytes / 8
	z, all := &summarizer[bitmap]{result: types.Binary}, c.Name == "bitmap_and_agg"
	z.size = func(b *bitmap) int64 { return 8 * int64(cap(*b)) }
	z.words = func(b *bitmap, list []int64) []int64 { return append(list, *b...) }
	z.merge = func(b *bitmap, other []int64) {
		if len(*b) == 0 || len(other) > words {
			*b = slices.Clone(other)
			return
		}
		for i, word := range other {
			if all {
				(*b)[i] &= word
			} else {
				(*b)[i] |= word
			}
		}
	}
	var padded [bitmapBytes]byte
	var other [words]int64
	z.add = func(b *bitmap, values *vector.Vector, row int) {
		if values.Layout == vector.Views {
			size := copy(padded[:], values.Bytes(row))
			used := (size + 7) / 8
			clear(padded[size : 8*used])
			for i := range used {
				other[i] = int64(binary.LittleEndian.Uint64(padded[8*i:]))
			}
			if !all && len(*b) > 0 { // The zeros that follow would change nothing.
				z.merge(b, other[:used])
				return
			}
			clear(other[used:])
			z.merge(b, other[:])
			return
		}
		if len(*b) == 0 {
			*b = make(bitmap, words)
		}
		if position := values.Int(row); uint64(position) < 8*bitmapBytes {
			(*b)[position/64] |= 1 << (position % 64)
		} else {
			*b = append((*b)[:words], position)
		}
	}
	z.set = func(b *bitmap, out *vector.Vector, row int) {
		if len(*b) > words {
			z.err = sqlerr.New("INVALID_BITMAP_POSITION", "The position %d is not within a bitmap's %d bits.", (*b)[words], 8*bitmapBytes)
		}
		copy(padded[:], bytes.Repeat([]byte{byte(-vector.Bit(all))}, bitmapBytes))
		_, _ = binary.Encode(padded[:], binary.LittleEndian, []int64((*b)[:min(len(*b), words)]))
		out.SetBytes(row, padded[:])
	}
	return z
}
