package storage

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/pierrec/lz4/v4"
)

// Hadoop frames Snappy and LZ4 in blocks. A block has its plain length, and then pieces that each begin with their own.
const (
	hadoopBlock        = 128 << 10 // Hadoop's reader takes up to 256 KiB.
	largestHadoopPiece = 64 << 20
)

var errHadoopBlock = errors.New("the compressed data is damaged, or is not in Hadoop's blocks")

type hadoopReader struct {
	source        *bufio.Reader
	isLZ4         bool
	owed          int // plain bytes of the block
	piece, buffer []byte
	plain         []byte // within buffer
}

// readHadoopBlocks also reads the frames that the codec's own tools write.
func readHadoopBlocks(isLZ4 bool) decompressor {
	return func(r io.Reader) (io.ReadCloser, error) {
		source := bufio.NewReader(r)
		switch head, _ := source.Peek(4); string(head) { // The first Read gives any error again.
		case "\x04\x22\x4d\x18":
			return io.NopCloser(lz4.NewReader(source)), nil
		case "\xff\x06\x00\x00":
			return io.NopCloser(s2.NewReader(source)), nil
		}
		return io.NopCloser(&hadoopReader{source: source, isLZ4: isLZ4}), nil
	}
}

func (h *hadoopReader) length() (int, error) {
	var n uint32
	err := binary.Read(h.source, binary.BigEndian, &n)
	return int(n), err
}

func (h *hadoopReader) Read(p []byte) (n int, err error) {
	for len(h.plain) == 0 && err == nil {
		if h.owed == 0 {
			h.owed, err = h.length()
		} else if err = h.readPiece(); errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
	}
	n = copy(p, h.plain)
	h.plain = h.plain[n:]
	return n, err
}

func (h *hadoopReader) readPiece() error {
	size, err := h.length()
	if err != nil {
		return err
	} else if size > largestHadoopPiece {
		return errHadoopBlock
	}
	h.piece = slices.Grow(h.piece[:0], size)[:size]
	if _, err := io.ReadFull(h.source, h.piece); err != nil {
		return err
	}
	room := min(h.owed, largestHadoopPiece)
	if h.buffer = slices.Grow(h.buffer[:0], room)[:room]; h.isLZ4 {
		size, err = lz4.UncompressBlock(h.piece, h.buffer)
	} else if size, err = s2.DecodedLen(h.piece); err == nil && size <= room {
		_, err = s2.Decode(h.buffer, h.piece)
	}
	if err != nil || size > room {
		return errHadoopBlock
	}
	h.plain, h.owed = h.buffer[:size], h.owed-size
	return nil
}

// HadoopWriter compresses text as Hadoop's Snappy or LZ4 codec does. Each Write ends a block.
type HadoopWriter struct {
	File  io.Writer
	IsLZ4 bool

	lz4   lz4.Compressor
	block []byte
}

func (h *HadoopWriter) Write(text []byte) (written int, err error) {
	const head = 8
	if h.block == nil {
		h.block = make([]byte, head+2*hadoopBlock)
	}
	for plain := range slices.Chunk(text, hadoopBlock) {
		var size int
		if !h.IsLZ4 {
			size = len(s2.EncodeSnappy(h.block[head:], plain))
		} else if size, err = h.lz4.CompressBlock(plain, h.block[head:]); err != nil {
			return written, err
		}
		binary.BigEndian.PutUint64(h.block, uint64(len(plain))<<32|uint64(size))
		if _, err := h.File.Write(h.block[:head+size]); err != nil {
			return written, err
		}
		written += len(plain)
	}
	return written, nil
}

// Close leaves the file open.
func (*HadoopWriter) Close() error { return nil }
