package textfile

import (
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/format"
)

// Output is how lines are stored. It is plain data.
type Output struct{ Compression, LineEnd string }

// OutputOf reads the options compression and lineSep.
func OutputOf(options *format.Options) Output {
	choices := []string{"none", "uncompressed", "gzip", "zstd", "deflate", "snappy", "lz4"}
	return Output{
		Compression: options.Choice("compression", options.Choice("codec", "none", choices...), choices...),
		LineEnd:     options.Text("lineSep", "\n"),
	}
}

// Suffix adds that of the compression to a format's.
func (o Output) Suffix(plain string) string {
	return plain + map[string]string{"gzip": ".gz", "zstd": ".zst", "deflate": ".deflate", "snappy": ".snappy", "lz4": ".lz4"}[o.Compression]
}

// NewWriter returns a writer of lines.
func (o Output) NewWriter(file io.Writer, layout Layout) (_ format.Writer, err error) {
	w := &writer{Layout: layout, file: file, text: layout.Head, lineEnd: layout.Close + o.LineEnd, columns: make([]cells, len(layout.Cells))}
	switch o.Compression {
	case "gzip":
		w.compressor = gzip.NewWriter(file)
	case "deflate":
		w.compressor = zlib.NewWriter(file)
	case "snappy", "lz4":
		w.compressor = &storage.HadoopWriter{File: file, IsLZ4: o.Compression == "lz4"}
	case "zstd":
		w.compressor, err = zstd.NewWriter(file, zstd.WithEncoderConcurrency(1))
	}
	if w.compressor != nil {
		w.file = w.compressor
	}
	return w, err
}

type writer struct {
	Layout
	file       io.Writer
	compressor io.WriteCloser
	lineEnd    string
	columns    []cells
	text       []byte
}

func (w *writer) Write(rows *vector.Batch) error {
	for first := 0; first < rows.Len; first += chunkRows {
		n := min(chunkRows, rows.Len-first)
		for i, column := range rows.Columns {
			if err := w.columns[i].fill(w.Cells[i], column, first, n); err != nil {
				return err
			}
		}
		if w.text = w.appendLines(w.text, w.columns, n, w.lineEnd); len(w.text) >= fullBlock {
			if _, err := w.file.Write(w.text); err != nil {
				return err
			}
			w.text = w.text[:0]
		}
	}
	if w.Err == nil {
		return nil
	}
	return w.Err()
}

func (w *writer) Finish() error {
	if _, err := w.file.Write(w.text); err != nil || w.compressor == nil {
		return err
	}
	return w.compressor.Close()
}
