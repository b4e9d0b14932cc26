// Package compression undoes the codecs of Parquet pages.
package compression

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/storage/parquet/internal/buffer"
	"github.com/gosql/gosql/storage/parquet/internal/snappy"
)

// Codec is a compression format, numbered as in a footer.
type Codec int32

// The codecs.
const (
	None Codec = iota
	Snappy
	Gzip
	LZO
	Brotli
	LZ4 // in Hadoop's frames, or by some writers' mistake bare
	Zstd
	LZ4Raw
)

const (
	// A page that claims to be larger than plausibleSize, and to expand more than
	// plausibleRatio times, is measured before any memory is set aside for it.
	plausibleSize  = 4 << 20
	plausibleRatio = 256 // more than Snappy or LZ4 can reach

	maxZstdWindow = 128 << 20 // that of the highest level
)

var errSize = errors.New("it does not expand to its stated size")

// Decompressor keeps the state of the codecs between pages. It belongs to one goroutine.
type Decompressor struct {
	source bytes.Reader
	gzip   *gzip.Reader
	zstd   *zstd.Decoder
	probe  [1]byte
}

var idleZstd sync.Pool

// Close gives up what is costly to build.
func (d *Decompressor) Close() {
	if d.zstd != nil {
		idleZstd.Put(d.zstd)
	}
	*d = Decompressor{}
}

// Decompress returns the size bytes that src expands to, after a gap for the
// caller to fill. It takes over old, as buffer.Resize does.
func (d *Decompressor) Decompress(codec Codec, old []byte, gap int, src []byte, size int) ([]byte, error) {
	if codec == LZO {
		return old, sqlerr.Unsupported("Parquet files compressed with LZO")
	}
	err := d.checkSize(codec, src, size)
	if err == nil {
		if old = buffer.Resize(old, gap+size); size > 0 {
			err = d.fill(codec, old[gap:], src)
		}
	}
	if err != nil {
		return old, fmt.Errorf("cannot decompress a page: %w", err)
	}
	return old, nil
}

func (d *Decompressor) checkSize(codec Codec, src []byte, size int) error {
	if size <= plausibleSize || size/plausibleRatio <= len(src) {
		return nil
	}
	if codec != Gzip && codec != Brotli && codec != Zstd {
		return errSize
	}
	stream, err := d.stream(codec, src)
	if err == nil {
		_, err = io.CopyN(io.Discard, stream, int64(size))
	}
	return err
}

func (d *Decompressor) fill(codec Codec, dst, src []byte) error {
	switch codec {
	case Snappy:
		return snappy.Decode(dst, src)
	case LZ4:
		if fillHadoopLZ4(dst, src) {
			return nil
		}
		return fillLZ4(dst, src)
	case LZ4Raw:
		return fillLZ4(dst, src)
	case Zstd:
		return d.fillZstd(dst, src)
	}
	stream, err := d.stream(codec, src)
	if err != nil {
		return err
	}
	if _, err := io.ReadFull(stream, dst); err != nil {
		return err
	}
	// Reaching the end makes gzip check its sum.
	if _, err = io.ReadFull(stream, d.probe[:]); errors.Is(err, io.EOF) {
		return nil
	}
	return errors.Join(err, errSize)
}

func (d *Decompressor) stream(codec Codec, src []byte) (io.Reader, error) {
	d.source.Reset(src)
	switch codec {
	case Gzip:
		if d.gzip == nil {
			d.gzip = new(gzip.Reader)
		}
		return d.gzip, d.gzip.Reset(&d.source)
	case Brotli:
		return brotli.NewReader(&d.source), nil
	case Zstd:
		if err := d.needZstd(); err != nil {
			return nil, err
		}
		return d.zstd, d.zstd.Reset(&d.source)
	}
	return nil, fmt.Errorf("unknown codec %d", codec)
}

func (d *Decompressor) needZstd() (err error) {
	if d.zstd == nil {
		d.zstd, _ = idleZstd.Get().(*zstd.Decoder)
	}
	if d.zstd == nil {
		d.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxWindow(maxZstdWindow))
	}
	return err
}

func (d *Decompressor) fillZstd(dst, src []byte) error {
	if err := d.needZstd(); err != nil {
		return err
	}
	if err := d.zstd.Reset(nil); err != nil { // A stream that was measured still holds the block decoder.
		return err
	}
	out, err := d.zstd.DecodeAll(src, dst[:0])
	switch {
	case err != nil:
		return err
	case len(out) != len(dst):
		return errSize
	case &out[0] != &dst[0]:
		copy(dst, out)
	}
	return nil
}

func fillLZ4(dst, src []byte) error {
	n, err := lz4.UncompressBlock(src, dst)
	if err == nil && n != len(dst) {
		return errSize
	}
	return err
}

// fillHadoopLZ4 reads frames of an expanded size and then blocks, each after its own size.
func fillHadoopLZ4(dst, src []byte) bool {
	nextSize := func() (size int64) {
		if len(src) < 4 {
			return -1
		}
		size, src = int64(binary.BigEndian.Uint32(src)), src[4:]
		return size
	}
	for len(dst) > 0 {
		frame := nextSize()
		if frame < 0 || frame > int64(len(dst)) {
			return false
		}
		for frame > 0 {
			block := nextSize()
			if block < 0 || block > int64(len(src)) {
				return false
			}
			n, err := lz4.UncompressBlock(src[:block], dst[:frame])
			if err != nil {
				return false
			}
			dst, src, frame = dst[n:], src[block:], frame-int64(n)
		}
	}
	return true
}
