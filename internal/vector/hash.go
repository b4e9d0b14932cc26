package vector

import (
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/gosql/gosql/internal/memory"
)

const (
	hashSeed = 0x243f6a8885a308d3
	nullWord = 0x5851f42d4c957f2d
)

// Mix folds one more word into a hash.
func Mix(hash, word uint64) uint64 {
	hi, lo := bits.Mul64(hash^word, 0x9e3779b97f4a7c15)
	return hi ^ lo
}

// Hash sets hashes[i] from row i of the flat vectors. Rows that Compare finds
// equal hash alike, in every process and whatever a decimal's width.
func Hash(columns []*Vector, hashes []uint64) {
	memory.Fill(hashes, hashSeed)
	for _, v := range columns {
		switch v.Layout {
		case Bools, Int8s:
			mixIntegers(hashes, v.Values[int8](), v.Valid)
		case Int16s:
			mixIntegers(hashes, v.Values[int16](), v.Valid)
		case Int32s:
			mixIntegers(hashes, v.Values[int32](), v.Valid)
		case Int64s:
			mixIntegers(hashes, v.Values[int64](), v.Valid)
		case Views:
			mixViews(hashes, v.Values[View](), v.Buffers, v.Valid)
		case Structs:
			words := make([]uint64, len(hashes))
			Hash(v.Children, words)
			mixIntegers(hashes, words, v.Valid)
		default:
			for i := range hashes {
				hashes[i] = Mix(hashes[i], v.word(i))
			}
		}
	}
}

func mixIntegers[T Integer | uint64](hashes []uint64, values []T, valid Bitmap) {
	if valid == nil {
		for i, value := range values[:len(hashes)] {
			hashes[i] = Mix(hashes[i], uint64(value))
		}
		return
	}
	for i, value := range values[:len(hashes)] {
		word := uint64(value)
		if !valid.Has(i) {
			word = nullWord
		}
		hashes[i] = Mix(hashes[i], word)
	}
}

func mixViews(hashes []uint64, views []View, buffers [][]byte, valid Bitmap) {
	views = views[:len(hashes)]
	for i := range views {
		var word uint64
		if view := &views[i]; view.Len() <= MaxInline {
			word = Mix(hashSeed, view.Head) + view.Tail
		} else {
			word = xxh3.Hash(view.Bytes(buffers))
		}
		if valid != nil && !valid.Has(i) {
			word = nullWord
		}
		hashes[i] = Mix(hashes[i], word)
	}
}

// word reduces row i to 64 bits.
func (v *Vector) word(i int) uint64 {
	if v.IsNull(i) {
		return nullWord
	}
	hash := uint64(hashSeed)
	switch v.Layout {
	case Bools:
		return uint64(v.Data[i])
	case Int128s:
		value := v.Decimal(i)
		if n, fits := value.Int64(); fits {
			return uint64(n)
		}
		return Mix(hash, uint64(value.Hi)) + value.Lo
	case Float32s, Float64s:
		return OrderedBits(v.Float(i))
	case Views:
		one := [1]uint64{hash}
		mixViews(one[:], v.Values[View]()[i:], v.Buffers, nil)
		return one[0]
	case Spans:
		span := v.Values[Span]()[i]
		for element := range span.Len {
			hash = Mix(hash, v.Children[0].word(int(span.Start+element)))
		}
		return hash
	case Structs:
		for _, child := range v.Children {
			hash = Mix(hash, child.word(i))
		}
		return hash
	}
	return uint64(v.Int(i))
}

// Float returns row i of a flat vector with a floating-point layout.
func (v *Vector) Float(i int) float64 {
	if v.Layout == Float32s {
		return float64(v.Values[float32]()[i])
	}
	return v.Values[float64]()[i]
}

// OrderedBits maps doubles to words in SQL's order: -0 equals 0, and NaN equals itself and exceeds all else.
func OrderedBits(f float64) uint64 {
	if math.IsNaN(f) {
		return math.MaxUint64
	}
	word := math.Float64bits(f + 0)
	return word ^ (uint64(int64(word)>>63) | 1<<63)
}

// FromOrderedBits returns a number that has the given OrderedBits.
func FromOrderedBits(bits uint64) float64 {
	return math.Float64frombits(bits ^ (^uint64(int64(bits)>>63) | 1<<63))
}
