// Package snappy decodes Snappy blocks.
//
// A block is a series of tags, each a literal or a copy of earlier output. Pages
// of numbers have two tags a value, and a usual decoder spends its time waiting:
// for one tag to learn where the next is, and for bytes that it has just stored.
// With AVX2, this one first works out what would begin at every byte of a stretch
// of input. It then moves two sequences (a literal and a copy) for each load that
// it waits for, and writes a sequence with one store, from which the processor
// can serve a later load directly.
package snappy

import (
	"errors"

	"github.com/klauspost/compress/s2"
)

var errCorrupt = errors.New("invalid Snappy data")

func decodePortable(dst, src []byte) error {
	if n, err := s2.DecodedLen(src); err != nil || n != len(dst) {
		return errCorrupt
	}
	if _, err := s2.Decode(dst, src); err != nil {
		return errCorrupt
	}
	return nil
}
