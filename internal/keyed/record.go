// Package keyed combines, groups, joins and sorts by key across a shuffle, within a memory budget.
//
// Keys become strings of bytes, hashed with XXH3, which is the same in every
// process. A writer leaves records in Buckets, pages that hold no pointers.
// There are many more buckets than partitions, so that the table for one bucket
// stays in cache; a bucket that is too large is split again. Reading a record
// decodes its value anew, so a function that works in place cannot harm a map output.
package keyed

import (
	"encoding/binary"
	"unsafe"

	"github.com/gosql/gosql/internal/codec"
)

// Entry has the layout of a key and value pair.
type Entry[K, V any] struct {
	Key   K
	Value V
}

// Page is whole records of one bucket.
type Page struct {
	Records []byte
	// Lasting tells that the bytes never change. Otherwise they are valid only while the page is being passed on.
	Lasting bool
}

// A record is a tag, the lengths of a key and a value, and then those two. The
// tag is the low half of the key's hash, or in a sort the partition that it came from.
type record struct {
	tag   uint32
	key   string
	value []byte
}

const maxHeader = 4 + 2*binary.MaxVarintLen64

func appendRecord(page []byte, tag uint32, key string, value []byte) []byte {
	page = binary.LittleEndian.AppendUint32(page, tag)
	if len(key)|len(value) < 0x80 {
		page = append(page, byte(len(key)), byte(len(value)))
	} else {
		page = binary.AppendUvarint(binary.AppendUvarint(page, uint64(len(key))), uint64(len(value)))
	}
	return append(append(page, key...), value...)
}

// read takes the first record of a page, and returns its size, or 0 if it is damaged.
func (r *record) read(page []byte) int {
	if len(page) < 6 {
		return 0
	}
	keySize, valueSize, start := uint64(page[4]), uint64(page[5]), 6
	if keySize|valueSize >= 0x80 {
		var n, m int
		if keySize, n = binary.Uvarint(page[4:]); n > 0 {
			valueSize, m = binary.Uvarint(page[4+n:])
		}
		if start = 4 + n + m; m <= 0 {
			return 0
		}
	}
	rest := page[start:]
	if keySize > uint64(len(rest)) || valueSize > uint64(len(rest))-keySize {
		return 0
	}
	end := keySize + valueSize
	r.tag, r.key, r.value = binary.LittleEndian.Uint32(page), view(rest[:keySize]), rest[keySize:end:end]
	return start + int(end)
}

// each passes on the records of a page.
func (p Page) each(use func(record) error) error {
	for rest := p.Records; len(rest) > 0; {
		var r record
		size := r.read(rest)
		if size == 0 {
			return codec.ErrDamaged
		}
		if err := use(r); err != nil {
			return err
		}
		rest = rest[size:]
	}
	return nil
}

// valueCodec turns values into bytes and back. It belongs to one goroutine.
type valueCodec[V any] struct {
	codec   codec.Codec[V]
	flat    bool
	encoder codec.Encoder
	decoder codec.Decoder
}

func newValueCodec[V any]() valueCodec[V] {
	c := codec.For[V]()
	return valueCodec[V]{codec: c, flat: c.Flat()}
}

// encode returns bytes that are valid until the next call, and while *value stays as it is.
func (c *valueCodec[V]) encode(value *V) ([]byte, error) {
	if c.flat {
		return memoryOf(value), nil
	}
	c.encoder.Bytes = c.encoder.Bytes[:0]
	err := c.codec.Append(&c.encoder, value)
	return c.encoder.Bytes, err
}

func (c *valueCodec[V]) decode(data []byte, value *V) error {
	if c.flat && uintptr(len(data)) == unsafe.Sizeof(*value) {
		*value = *(*V)(unsafe.Pointer(unsafe.SliceData(data)))
		return nil
	}
	c.decoder.Rest = data
	return c.codec.Read(&c.decoder, value)
}

// heldBytes guesses what a decoded value adds to a table: combining may keep all of it, in a slice with room to grow.
func heldBytes(encoded int) int64 { return 2*int64(encoded) + 16 }
