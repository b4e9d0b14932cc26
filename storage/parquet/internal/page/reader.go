// Package page walks the pages of a column chunk. It reads the body of a page,
// checks its sum and decompresses it only on request.
package page

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/gosql/gosql/storage/parquet/internal/buffer"
	"github.com/gosql/gosql/storage/parquet/internal/compression"
)

const (
	readAhead     = 16 << 10
	maxHeaderSize = 16 << 20 // Some writers put whole values in a header, as its bounds.
)

var (
	errPastEnd  = errors.New("a page lies past the end of its column chunk")
	errChecksum = errors.New("a page does not match its checksum")
	errSize     = errors.New("an uncompressed page has two sizes")
)

// Source is a file, and the scratch space that the readers of one goroutine share.
type Source struct {
	File io.ReaderAt
	// End is where the footer begins.
	End int64

	stored       []byte
	decompressor compression.Decompressor
}

// Release gives up the scratch space.
func (s *Source) Release() {
	buffer.Release(s.stored)
	s.stored = nil
	s.decompressor.Close()
}

// Reader reads one column chunk at a time.
type Reader struct {
	// Header is that of the current page.
	Header Header

	source          *Source
	codec           compression.Codec
	body, next, end int64
	ahead           []byte // the file's bytes from aheadAt
	aheadAt         int64
}

// Reset puts r before the first page of a chunk. It reads nothing.
func (r *Reader) Reset(source *Source, codec compression.Codec, offset, length int64) {
	*r = Reader{source: source, codec: codec, next: offset, end: offset + length, ahead: r.ahead[:0]}
}

// Release gives up the reader's buffer.
func (r *Reader) Release() {
	buffer.Release(r.ahead)
	r.ahead = nil
}

// Next moves to the next page, which must exist.
func (r *Reader) Next() error {
	// A page only has to begin within its chunk: early writers understated chunks' lengths.
	if r.next < 0 || r.next >= min(r.end, r.source.End) {
		return errPastEnd
	}
	known := r.buffered(r.next)
	length, err := r.Header.parse(known)
	for errors.Is(err, io.ErrUnexpectedEOF) {
		size := min(max(readAhead, 4*int64(len(known))), maxHeaderSize, r.source.End-r.next)
		if size <= int64(len(known)) {
			break
		}
		r.ahead, r.aheadAt = buffer.Resize(r.ahead, int(size)), r.next
		if err := r.readAt(r.ahead, r.next); err != nil {
			r.ahead = r.ahead[:0]
			return err
		}
		known = r.ahead
		length, err = r.Header.parse(known)
	}
	if err != nil {
		return fmt.Errorf("a page header is corrupt: %w", err)
	}
	r.body = r.next + int64(length)
	if r.next = r.body + int64(r.Header.storedSize); r.next > r.source.End {
		return errPastEnd
	}
	return nil
}

// Load returns the current page, decompressed. It takes over old, as buffer.Resize does, even if it fails.
func (r *Reader) Load(old []byte) ([]byte, error) {
	h, source := &r.Header, r.source
	if r.codec == compression.None || h.uncompressed {
		if h.size != h.storedSize {
			return old, errSize
		}
		old = buffer.Resize(old, h.size)
		return old, r.readBody(old)
	}
	source.stored = buffer.Resize(source.stored, h.storedSize)
	if err := r.readBody(source.stored); err != nil {
		return old, err
	}
	levels := h.RepetitionBytes + h.DefinitionBytes
	page, err := source.decompressor.Decompress(r.codec, old, levels, source.stored[levels:], h.size-levels)
	copy(page, source.stored[:levels])
	return page, err
}

func (r *Reader) readBody(body []byte) error {
	if n := copy(body, r.buffered(r.body)); n < len(body) {
		if err := r.readAt(body[n:], r.body+int64(n)); err != nil {
			return err
		}
	}
	if r.Header.hasChecksum && crc32.ChecksumIEEE(body) != r.Header.checksum {
		return errChecksum
	}
	return nil
}

func (r *Reader) readAt(p []byte, offset int64) error {
	if n, err := r.source.File.ReadAt(p, offset); n < len(p) {
		return err
	}
	return nil
}

// buffered returns what has been read already of the bytes from offset on.
func (r *Reader) buffered(offset int64) []byte {
	return r.ahead[min(offset-r.aheadAt, int64(len(r.ahead))):]
}
