package keyed

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// Order turns keys into sort keys: bytes that compare as the keys do. Structs and
// arrays compare part by part, and strings by their bytes. As in Spark, -0.0 is
// less than 0.0, and NaN is the greatest number. It belongs to one goroutine.
type Order[K any] struct {
	parts      []keyPart
	descending bool
	key        K
	encoded    []byte
}

// NewOrder returns the order of a type that has passed CheckKey.
func NewOrder[K any](descending bool) *Order[K] {
	o := &Order[K]{descending: descending}
	walkKey(reflect.TypeFor[K](), 0, func(part keyPart) { o.parts = append(o.parts, part) })
	return o
}

// SortKey returns bytes that are valid until the next call.
func (o *Order[K]) SortKey(key K) string {
	o.key = key
	b := o.encoded[:0]
	for _, part := range o.parts {
		b = part.appendOrdered(b, unsafe.Add(unsafe.Pointer(&o.key), part.offset))
	}
	if o.descending { // No sort key begins with another, so this reverses the order.
		for i := range b {
			b[i] = ^b[i]
		}
	}
	o.encoded = b
	return view(b)
}

func (part keyPart) appendOrdered(b []byte, p unsafe.Pointer) []byte {
	const sign = 1 << 63
	var bits uint64 // in the highest bytes
	switch part.size {
	case 1:
		bits = uint64(*(*uint8)(p)) << 56
	case 2:
		bits = uint64(*(*uint16)(p)) << 48
	case 4:
		bits = uint64(*(*uint32)(p)) << 32
	case 8:
		bits = *(*uint64)(p)
	}
	switch part.kind {
	case reflect.String: // A zero byte becomes 0 1, and 0 0 is the end.
		return append(append(b, strings.ReplaceAll(*(*string)(p), "\x00", "\x00\x01")...), 0, 0)
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		bits ^= sign
	case reflect.Float32, reflect.Float64:
		switch {
		case part.size == 4 && math.IsNaN(float64(*(*float32)(p))), part.size == 8 && math.IsNaN(*(*float64)(p)):
			bits = math.MaxUint64
		case bits&sign != 0:
			bits = ^bits
		default:
			bits |= sign
		}
	}
	return binary.BigEndian.AppendUint64(b, bits)[:len(b)+int(part.size)]
}

// prefixOf returns the first 8 bytes of a sort key as a number.
func prefixOf(key string) uint64 {
	if len(key) >= 8 {
		return binary.BigEndian.Uint64([]byte(key[:8]))
	}
	var padded [8]byte
	copy(padded[:], key)
	return binary.BigEndian.Uint64(padded[:])
}

// Sample is sort keys that stand for the Count elements of a partition.
type Sample struct {
	Keys  []string
	Count int64
}

// Ranges cuts the sort keys into ranges.
type Ranges struct {
	ends     []string // the greatest key of each range but the last
	prefixes []uint64 // of ends
}

// NewRanges returns count ranges that hold about equally many elements.
func NewRanges(samples []Sample, count int) Ranges {
	var keys []Entry[string, float64] // with their weights
	var total float64
	for _, sample := range samples {
		total += float64(sample.Count)
		for _, key := range sample.Keys {
			keys = append(keys, Entry[string, float64]{key, float64(sample.Count) / float64(len(sample.Keys))})
		}
	}
	slices.SortFunc(keys, func(a, b Entry[string, float64]) int { return strings.Compare(a.Key, b.Key) })
	var r Ranges
	var passed float64
	for _, key := range keys {
		for passed += key.Value; len(r.ends) < count-1 && passed*float64(count) >= total*float64(len(r.ends)+1); {
			r.ends, r.prefixes = append(r.ends, key.Key), append(r.prefixes, prefixOf(key.Key))
		}
	}
	return r
}

// Find returns the range of a sort key.
func (r *Ranges) Find(key string) int {
	prefix := prefixOf(key)
	low, high := 0, len(r.ends)
	for low < high {
		middle := (low + high) / 2
		if end := r.prefixes[middle]; end < prefix || end == prefix && r.ends[middle] < key {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}
