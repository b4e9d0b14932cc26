package parquet

import (
	"io"

	"github.com/apache/arrow/go/v15/parquet/compress"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/parquet/internal/writing"
)

// maxWrittenDepth keeps levels within a byte, and the schema within what the reader takes.
const maxWrittenDepth = 90

type fileEncoding struct {
	schema types.Schema
	codec  compress.Compression
	infix  string
}

func encode(schema types.Schema, options *format.Options) (format.Encoding, error) {
	for _, column := range schema {
		if !writing.CanStore(column.Type) || depth(column.Type) > maxWrittenDepth {
			return nil, format.ErrType("Parquet", column)
		}
	}
	e := &fileEncoding{schema: schema}
	switch readOptions(options).compression {
	case "snappy":
		e.codec, e.infix = compress.Codecs.Snappy, ".snappy"
	case "zstd":
		e.codec, e.infix = compress.Codecs.Zstd, ".zstd"
	case "gzip":
		e.codec, e.infix = compress.Codecs.Gzip, ".gz"
	}
	return e, options.Err()
}

func depth(t types.Type) (levels int) {
	for _, field := range t.Fields {
		levels = max(levels, 1+depth(field.Type))
	}
	return levels
}

func (e *fileEncoding) Suffix() string { return e.infix + ".parquet" }

func (e *fileEncoding) NewWriter(file io.Writer) (format.Writer, error) {
	return writing.NewWriter(file, e.schema, e.codec)
}
