// Package footer reads a Parquet file's schema, as Spark understands it, and the index of its row groups.
//
// A Footer is immutable, plain data, with none of the Arrow types that it was parsed into.
package footer

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/apache/arrow/go/v15/parquet/metadata"
	"github.com/apache/thrift/lib/go/thrift"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/storage/parquet/internal/compression"
)

// Footer describes one file.
type Footer struct {
	Columns []*Node
	Groups  []Group
	// Offset is where the footer begins, and so where the pages end.
	Offset int64
}

// Group is a row group.
type Group struct {
	Rows   int64
	Chunks []Chunk // by Leaf.Chunk
	// Widest is the size of the largest chunk, decompressed.
	Widest int64
}

// Chunk is the pages of one leaf in one row group.
type Chunk struct {
	Offset, Length int64
	Entries        int64 // values, NULLs and empty lists
	Codec          compression.Codec
	// Pages estimates the number of data pages, and is 0 if the footer gives no hint.
	Pages int32
	// Min and Max bound the values in SQL's order. They are plain values, strings
	// without their length, or nil where the file's word cannot be relied on.
	Min, Max []byte
	// Nulls and Distinct are -1 where unknown.
	Nulls, Distinct int64
}

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	trailerSize    = 8 // the footer's length and the magic

	// offsetIndexEntry is about how many bytes a page takes in an offset index.
	offsetIndexEntry = 12
)

var errEncrypted = sqlerr.Unsupported("encrypted Parquet files")

// Read reads the footer of a file of the given size.
func Read(ctx context.Context, file io.ReaderAt, size int64) (*Footer, error) {
	var trailer [trailerSize]byte
	if size < int64(len(magic)+trailerSize) {
		return nil, fmt.Errorf("it is not a Parquet file: it has only %d bytes", size)
	}
	if n, err := file.ReadAt(trailer[:], size-trailerSize); n < trailerSize {
		return nil, err
	}
	length := int64(binary.LittleEndian.Uint32(trailer[:]))
	offset := size - trailerSize - length
	switch end := string(trailer[4:]); {
	case end == encryptedMagic:
		return nil, errEncrypted
	case end != magic:
		return nil, fmt.Errorf("it is not a Parquet file, or is cut short: it ends in %q, not %q", end, magic)
	case offset < int64(len(magic)):
		return nil, errors.New("the footer is longer than the file")
	case length > thrift.DEFAULT_MAX_MESSAGE_SIZE:
		return nil, fmt.Errorf("the footer has %d bytes, and the limit is %d", length, thrift.DEFAULT_MAX_MESSAGE_SIZE)
	}
	data := make([]byte, length)
	if n, err := file.ReadAt(data, offset); n < len(data) {
		return nil, err
	}
	// Arrow's own constructor also builds its schema, which panics on types that it does not know.
	var meta metadata.FileMetaData
	protocol := thrift.NewTCompactProtocolConf(&thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(data)}, &thrift.TConfiguration{})
	if err := allocate(&meta.FileMetaData).Read(ctx, protocol); err != nil {
		return nil, fmt.Errorf("the footer is corrupt: %w", err)
	}
	return convert(&meta, offset)
}

// allocate fills in a pointer to a type that has no public name.
func allocate[T any](pointer **T) *T {
	*pointer = new(T)
	return *pointer
}

func convert(meta *metadata.FileMetaData, offset int64) (*Footer, error) {
	if meta.IsSetEncryptionAlgorithm() {
		return nil, errEncrypted
	}
	root, leaves, err := parseElements(meta)
	if err != nil {
		return nil, err
	}
	f := &Footer{Offset: offset, Groups: make([]Group, len(meta.RowGroups)), Columns: mapColumns(root, writerOf(meta))}
	trust := make([]boundsTrust, len(leaves))
	for i, leaf := range leaves {
		trust[i] = trustIn(meta, leaf)
	}
	for g, group := range meta.RowGroups {
		if group.NumRows < 0 || group.NumRows > math.MaxInt32 || len(group.Columns) != len(leaves) {
			return nil, fmt.Errorf("row group %d states %d rows and %d of %d columns", g, group.NumRows, len(group.Columns), len(leaves))
		}
		f.Groups[g] = Group{Rows: group.NumRows, Chunks: make([]Chunk, len(leaves))}
		for c, leaf := range leaves {
			if f.Groups[g].Chunks[c], err = convertChunk(meta, g, leaf, trust[c]); err != nil {
				return nil, err
			}
			f.Groups[g].Widest = max(f.Groups[g].Widest, group.Columns[leaf.chunk].MetaData.TotalUncompressedSize)
		}
	}
	return f, nil
}

func convertChunk(meta *metadata.FileMetaData, g int, leaf *element, trust boundsTrust) (Chunk, error) {
	rows, column := meta.RowGroups[g].NumRows, meta.RowGroups[g].Columns[leaf.chunk]
	m := column.MetaData
	switch {
	case column.GetFilePath() != "":
		return Chunk{}, sqlerr.Unsupported("Parquet columns that lie in another file, %s", column.GetFilePath())
	case m == nil, Physical(m.Type) != leaf.physical, m.NumValues < rows, leaf.repetition == 0 && m.NumValues != rows:
		return Chunk{}, fmt.Errorf("the column %s of row group %d does not agree with the rest of the footer", leaf.name, g)
	}
	chunk := Chunk{
		Offset: m.DataPageOffset, Length: m.TotalCompressedSize, Entries: m.NumValues, Codec: compression.Codec(m.Codec),
		Pages: column.GetOffsetIndexLength() / offsetIndexEntry, Nulls: -1, Distinct: -1,
	}
	if dictionary := m.GetDictionaryPageOffset(); dictionary > 0 && (dictionary < chunk.Offset || chunk.Offset == 0) {
		chunk.Offset = dictionary
	}
	for _, pages := range m.EncodingStats {
		chunk.Pages = max(chunk.Pages, pages.Count)
	}
	if stats := m.Statistics; stats != nil {
		if stats.NullCount != nil && *stats.NullCount >= 0 && *stats.NullCount <= m.NumValues {
			chunk.Nulls = *stats.NullCount
		}
		if stats.GetDistinctCount() > 0 { // Some writers put 0 for unknown.
			chunk.Distinct = min(stats.GetDistinctCount(), rows)
		}
		chunk.Min, chunk.Max = trust.bounds(stats.MinValue, stats.MaxValue, stats.Min, stats.Max)
	}
	if leaf.definition == 0 {
		chunk.Nulls = 0
	}
	return chunk, nil
}
