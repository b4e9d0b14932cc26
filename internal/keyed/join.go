package keyed

import (
	"reflect"
	"unsafe"

	"github.com/gosql/gosql/internal/memory"
)

// Grouped is a key's values in two sides.
type Grouped[K, V, W any] struct {
	Key   K
	Left  []V
	Right []W
}

// Group emits each key of one or two sides with all its values, which must fit in memory.
func Group[K, V, W any](p Partition, emit func([]Grouped[K, V, W]) error) error {
	keys, left, right := NewKeyCodec(reflect.TypeFor[K]()), newValueCodec[V](), newValueCodec[W]()
	out := output[Grouped[K, V, W]]{emit: emit}
	groups := indexer{indexed: len(p.Sides), use: func(x *index, _ []Side, _ int) (err error) {
		for i, entry := range x.table.entries {
			group, chains := out.next(), entry.value
			keys.Decode(x.table.keys[i], unsafe.Pointer(&group.Key))
			var leftSize, rightSize int
			if group.Left, leftSize, err = left.decodeAll(x, chains[0]); err != nil {
				return err
			}
			if group.Right, rightSize, err = right.decodeAll(x, chains[1]); err != nil {
				return err
			}
			if err := out.done(len(x.table.keys[i]) + leftSize + rightSize); err != nil {
				return err
			}
		}
		return nil
	}}
	if err := groups.run(p); err != nil {
		return err
	}
	return out.flush()
}

// Match is a row of a join.
type Match[K, V, W any] struct {
	Key               K
	Left              V
	Right             W
	HasLeft, HasRight bool
}

// Rows says which rows a join emits.
type Rows struct {
	Matches    bool // each left value with each right value of its key
	FirstMatch bool // just one such row for a key
	LeftOnly   bool // the left values that have no match
	RightOnly  bool
}

// Join matches two sides. The left one streams, once for each part of the right one that fits in memory.
func Join[K, V, W any](p Partition, rows Rows, emit func([]Match[K, V, W]) error) error {
	j := &joiner[K, V, W]{rows: rows, keys: NewKeyCodec(reflect.TypeFor[K]()), left: newValueCodec[V](), right: newValueCodec[W]()}
	j.out.emit, p.Sides = emit, []Side{p.Sides[1], p.Sides[0]}
	if err := (&indexer{indexed: 1, inParts: true, use: j.joinBucket}).run(p); err != nil {
		return err
	}
	return j.out.flush()
}

type joiner[K, V, W any] struct {
	rows   Rows
	keys   KeyCodec
	left   valueCodec[V]
	right  valueCodec[W]
	out    output[Match[K, V, W]]
	rights [][]byte
}

func (j *joiner[K, V, W]) joinBucket(x *index, left []Side, bucket int) error {
	// The index's second chain only counts the left values that it has met.
	probe := func(r record) error {
		chains, _ := x.table.find(r.key, r.probe())
		if chains == nil {
			if j.rows.LeftOnly {
				return j.add(r.key, &r.value, nil)
			}
			return nil
		}
		switch chains[1].count++; {
		case j.rows.Matches:
			return j.addEach(x, r.key, &r.value, chains[0])
		case j.rows.FirstMatch && chains[1].count == 1 && !x.continued:
			return j.add(r.key, &r.value, &x.links[chains[0].last].value)
		}
		return nil
	}
	if err := left[0].each(bucket, func(page Page) error { return page.lasting().each(probe) }); err != nil || !j.rows.RightOnly {
		return err
	}
	for i, entry := range x.table.entries {
		if chains := entry.value; chains[1].count == 0 {
			if err := j.addEach(x, x.table.keys[i], nil, chains[0]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *joiner[K, V, W]) addEach(x *index, key string, left *[]byte, right chain) error {
	j.rights = memory.Resize(j.rights, right.count)
	for i, at := right.count-1, right.last; i >= 0; i, at = i-1, x.links[at].previous {
		j.rights[i] = x.links[at].value
	}
	for i := range j.rights {
		if err := j.add(key, left, &j.rights[i]); err != nil {
			return err
		}
	}
	return nil
}

// add decodes a row, whose values then share nothing with any other's. Nil is an absent value.
func (j *joiner[K, V, W]) add(key string, left, right *[]byte) (err error) {
	row, size := j.out.next(), len(key)
	j.keys.Decode(key, unsafe.Pointer(&row.Key))
	if row.HasLeft = left != nil; row.HasLeft {
		size, err = size+len(*left), j.left.decode(*left, &row.Left)
	}
	if row.HasRight = right != nil; row.HasRight && err == nil {
		size, err = size+len(*right), j.right.decode(*right, &row.Right)
	}
	if err != nil {
		return err
	}
	return j.out.done(size)
}
