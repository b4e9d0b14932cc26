// Package snappy decodes Snappy blocks.
package snappy

import (
	"errors"

	"github.com/klauspost/compress/s2"
)

var errCorrupt = errors.New("invalid Snappy data")

// Decode fills dst with the block in src, which must be exactly as long.
func Decode(dst, src []byte) error {
	if n, err := s2.DecodedLen(src); err != nil || n != len(dst) {
		return errCorrupt
	}
	if _, err := s2.Decode(dst, src); err != nil {
		return errCorrupt
	}
	return nil
}
