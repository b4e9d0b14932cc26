package writing

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/apache/arrow/go/v15/arrow/memory"
	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/compress"
	"github.com/apache/arrow/go/v15/parquet/file"
	"github.com/apache/arrow/go/v15/parquet/metadata"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"

	"github.com/gosql/gosql/storage/format"
)

var zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderCRC(false)) // The option is valid.
	return encoder
})

type pageWriter struct {
	out              *format.Sink
	codec            compress.Compression
	page, compressed []byte
}

func (w *pageWriter) writeChunk(l *leaf, chunk *metadata.ColumnChunkMetaDataBuilder) error {
	pages, err := file.NewPageWriter(w.out, w.codec, compress.DefaultCompressionLevel, chunk, -1, -1, memory.DefaultAllocator, false, nil, nil)
	if err != nil {
		return err
	}
	if l.coded && 2*l.entries().Len >= l.values {
		l.decode()
	}
	encoding, distinct := parquet.Encodings.Plain, 0
	if l.coded {
		encoding, distinct = parquet.Encodings.RLEDict, l.entries().Len
		l.plain.add(l.entries())
		if _, err := pages.WriteDictionaryPage(file.NewDictionaryPage(memory.NewBufferBytes(l.plain.data), int32(distinct), parquet.Encodings.Plain)); err != nil {
			return err
		}
	}
	var start mark
	for _, end := range append(l.ends, l.end()) {
		if end.entries == start.entries {
			continue
		}
		if w.page = l.appendPage(w.page[:0], start, end); len(w.page) > math.MaxInt32/2 {
			return errors.New("some rows take more than the 1 GiB that a Parquet page holds")
		}
		data := memory.NewBufferBytes(w.compress(pages))
		page := file.NewDataPageV1(data, int32(end.entries-start.entries), encoding, parquet.Encodings.RLE, parquet.Encodings.RLE, int32(len(w.page)))
		if _, err := pages.WriteDataPage(page); err != nil {
			return err
		}
		start = end
	}
	stats := l.plain.statistics()
	stats.SetNullCount(int64(len(l.definitions) - l.values))
	if l.coded {
		stats.SetDistinctCount(int64(distinct))
	}
	chunk.SetStats(stats)
	// Calling plain pages a fallback is what makes Arrow list their encoding.
	return pages.Close(l.coded, !l.coded)
}

func (w *pageWriter) compress(pages file.PageWriter) []byte {
	switch w.codec {
	case compress.Codecs.Uncompressed:
		return w.page
	case compress.Codecs.Snappy:
		w.compressed = s2.EncodeSnappy(w.compressed[:cap(w.compressed)], w.page)
	case compress.Codecs.Zstd:
		w.compressed = zstdEncoder().EncodeAll(w.page, w.compressed[:0])
	default:
		return pages.Compress(new(bytes.Buffer), w.page)
	}
	return w.compressed
}

func (l *leaf) appendPage(dst []byte, start, end mark) []byte {
	if l.maxRepetition > 0 {
		dst = appendLevels(dst, l.repetitions[start.entries:end.entries], l.maxRepetition)
	}
	dst = appendLevels(dst, l.definitions[start.entries:end.entries], l.maxDefinition)
	switch {
	case l.coded:
		width := max(1, bits.Len(uint(l.entries().Len-1)))
		return appendHybrid(append(dst, byte(width)), l.codes[start.values:end.values], width)
	case l.plain.physical == parquet.Types.Boolean:
		return appendPacked(dst, l.plain.data[start.bytes:end.bytes], 1)
	}
	return append(dst, l.plain.data[start.bytes:end.bytes]...)
}

func appendLevels(dst []byte, levels []uint8, greatest uint8) []byte {
	at := len(dst)
	dst = append(dst, 0, 0, 0, 0)
	if bytes.Count(levels, levels[:1]) == len(levels) {
		dst = append(binary.AppendUvarint(dst, uint64(len(levels))<<1), levels[0])
	} else {
		dst = appendHybrid(dst, levels, bits.Len8(greatest))
	}
	binary.LittleEndian.PutUint32(dst[at:], uint32(len(dst)-at-4))
	return dst
}

// appendHybrid writes long runs as such, and packs the bits of what lies between them in groups of 8.
func appendHybrid[T uint8 | int32](dst []byte, values []T, width int) []byte {
	const shortestRun = 32
	packed := 0 // where the values begin that wait to be packed
	flush := func(end int) {
		if end > packed {
			dst = appendPacked(binary.AppendUvarint(dst, uint64(end-packed+7)/8<<1|1), values[packed:end], width)
		}
	}
	for at := 0; at+shortestRun <= len(values); {
		end := at + 1
		for values[at] == values[at+shortestRun-1] && end < len(values) && values[end] == values[at] {
			end++
		}
		if end-at < shortestRun {
			at += 16
			continue
		}
		flush(at)
		dst = binary.AppendUvarint(dst, uint64(end-at)<<1)
		dst = binary.LittleEndian.AppendUint32(dst, uint32(values[at]))[:len(dst)+(width+7)/8]
		at, packed = end, end
	}
	flush(len(values))
	return dst
}

// appendPacked pads the values with zeros to a multiple of 8.
func appendPacked[T uint8 | int32](dst []byte, values []T, width int) []byte {
	at, end := len(dst), len(dst)+(len(values)+7)/8*width
	dst = slices.Grow(dst, end-at+8)[:end+8]
	var word uint64
	var filled uint
	for _, value := range values {
		word |= uint64(value) << (filled & 63)
		if filled += uint(width); filled >= 32 {
			binary.LittleEndian.PutUint32(dst[at:], uint32(word))
			at, word, filled = at+4, word>>32, filled-32
		}
	}
	clear(dst[at:])
	binary.LittleEndian.PutUint32(dst[at:], uint32(word))
	return dst[:end]
}
