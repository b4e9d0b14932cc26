package arrow

import (
	"errors"
	"io"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"

	"github.com/gosql/gosql/internal/arrowconv"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
)

type encoding struct {
	schema      types.Schema
	compression string
}

func compressionOf(options *format.Options) string {
	return options.Choice("compression", "none", "none", "uncompressed", "lz4", "zstd")
}

func encode(schema types.Schema, options *format.Options) (format.Encoding, error) {
	for _, column := range schema {
		if !canStore(column.Type, 1) {
			return nil, format.ErrType("Arrow", column)
		}
	}
	return &encoding{schema, compressionOf(options)}, options.Err()
}

// canStore counts two levels for each, as a map takes.
func canStore(t types.Type, depth int) bool {
	return depth < maxDepth && t.Opaque == types.Plain && !slices.ContainsFunc(t.Fields, func(f types.Field) bool { return !canStore(f.Type, depth+2) })
}

func (*encoding) Suffix() string { return ".arrow" }

type writer struct {
	out    *format.Sink
	schema *arrow.Schema
	file   *ipc.FileWriter
}

func (e *encoding) NewWriter(file io.Writer) (_ format.Writer, err error) {
	w := &writer{out: format.NewSink(file), schema: arrowconv.Schema(e.schema)}
	options := []ipc.Option{ipc.WithSchema(w.schema)}
	switch e.compression {
	case "lz4":
		options = append(options, ipc.WithLZ4())
	case "zstd":
		options = append(options, ipc.WithZstd())
	}
	w.file, err = ipc.NewFileWriter(seeker{w.out}, options...)
	return w, err
}

func (w *writer) Write(rows *vector.Batch) error {
	record, err := arrowconv.Record(w.schema, rows)
	if err != nil {
		return err
	}
	return w.file.Write(record)
}

func (w *writer) Finish() error { return errors.Join(w.file.Close(), w.out.Flush()) }

// seeker tells its position, which is all that Arrow seeks for.
type seeker struct{ *format.Sink }

func (s seeker) Seek(offset int64, whence int) (int64, error) {
	if offset != 0 || whence != io.SeekCurrent {
		return 0, errors.ErrUnsupported
	}
	return s.Tell(), nil
}
