package rdd

import (
	"cmp"
	"reflect"
	"unsafe"

	"github.com/gosql/gosql/internal/keyed"
	"github.com/gosql/gosql/internal/memory"
)

// Distinct returns each element once, in no set order. The elements must be fit to be keys.
func (r *RDD[T]) Distinct(numPartitions ...int) *RDD[T] {
	return restore[T](setOf("Distinct", reflect.TypeFor[T](), keyed.Rows{}, numPartitions, erase(r)))
}

// Intersection returns once each element that is in both RDDs, in no set order. The elements must be fit to be keys.
func (r *RDD[T]) Intersection(other *RDD[T], numPartitions ...int) *RDD[T] {
	return restore[T](setOf("Intersection", reflect.TypeFor[T](), keyed.Rows{FirstMatch: true}, numPartitions, erase(r), erase(other)))
}

// Subtract returns the elements that are not in other, repeats too, in no set order. They must be fit to be keys.
func (r *RDD[T]) Subtract(other *RDD[T], numPartitions ...int) *RDD[T] {
	return restore[T](setOf("Subtract", reflect.TypeFor[T](), keyed.Rows{LeftOnly: true}, numPartitions, erase(r), erase(other)))
}

// setOf returns the distinct elements of one input, or some rows of a join of two.
func setOf(operation string, element reflect.Type, rows keyed.Rows, numPartitions []int, inputs ...*RDD[span]) *RDD[span] {
	by := newExchange[string](operation, numPartitions, inputs[0], inputs[len(inputs)-1])
	by.partitioner.err = cmp.Or(by.partitioner.err, keyed.CheckKey(element))
	var sides []side
	for i, input := range inputs {
		sides = append(sides, by.side(input, elementWriter{element: element, repeats: i == 0 && rows.LeftOnly}))
	}
	return by.merge(inputs[0].context, elementMerger{element, rows}, sides...)
}

// none is the value of an element that is a key.
type none = struct{}

func keepNone(none, none) none { return none{} }

// encoded is an element as a string of bytes.
type encoded = keyed.Entry[string, none]

// elementWriter writes elements as keys.
type elementWriter struct {
	element reflect.Type
	repeats bool // whether they matter
}

func (w elementWriter) start(layout keyed.Layout[string], budget *memory.Budget) recordSink[span] {
	if w.repeats {
		return keySink(w.element, keyed.NewWriter[string, none](layout, budget))
	}
	return keySink(w.element, keyed.NewCombiner(layout, nil, keepNone, budget))
}

// keySink writes the key with which each element begins.
func keySink(key reflect.Type, writer entryWriter[string, none]) recordSink[span] {
	keys := keyed.NewKeyCodec(key)
	var scratch []byte
	return &encodingSink{
		bucketWriter: writer,
		write:        func(_ int, entries []encoded) error { return writer.Write(entries) },
		encode: func(b []byte, element unsafe.Pointer) ([]byte, error) {
			return append(b, keys.Encode(element, &scratch)...), nil
		},
	}
}

type elementMerger struct {
	element reflect.Type
	rows    keyed.Rows
}

func (m elementMerger) merge(p keyed.Partition, emit func([]span) error) error {
	keys := keyed.NewKeyCodec(m.element)
	emitKeys := decodingEach(m.element, emit, func(e *encoded, element unsafe.Pointer) error {
		keys.Decode(e.Key, element)
		return nil
	})
	if len(p.Sides) == 1 {
		return keyed.Reduce(p, keepNone, emitKeys)
	}
	return keyed.Join(p, m.rows, converting(emitKeys, func(row *keyed.Match[string, none, none]) encoded { return encoded{Key: row.Key} }))
}

// encodingSink writes each element as a string of bytes.
type encodingSink struct {
	bucketWriter
	encode  func(b []byte, element unsafe.Pointer) ([]byte, error)
	write   func(partition int, entries []encoded) error
	bytes   []byte
	entries []encoded
}

func (s *encodingSink) Write(partition int, one []span) (err error) {
	s.bytes, s.entries = s.bytes[:0], s.entries[:0]
	for element := range addresses(one[0]) {
		start := len(s.bytes)
		if s.bytes, err = s.encode(s.bytes, element); err != nil {
			return err
		}
		s.entries = append(s.entries, encoded{Key: unsafe.String(unsafe.SliceData(s.bytes[start:]), len(s.bytes)-start)})
	}
	return s.write(partition, s.entries)
}

// decodingEach returns an emit that has decode fill an element, which is zero, from each string.
func decodingEach(element reflect.Type, emit func([]span) error, decode func(e *encoded, element unsafe.Pointer) error) func([]encoded) error {
	out, emitSpan := newSpan(element), oneByOne(emit)
	return func(entries []encoded) error {
		resize(out, len(entries))
		out.Clear()
		for element := range addresses(out) {
			if err := decode(&entries[0], element); err != nil {
				return err
			}
			entries = entries[1:]
		}
		return emitSpan(out)
	}
}
