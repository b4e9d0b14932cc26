package textfile

import (
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
)

// Output is how lines are stored. It is plain data.
type Output struct{ Compression, LineEnd string }

// OutputOf reads the options compression and lineSep.
func OutputOf(options *format.Options) Output {
	choices := []string{"none", "uncompressed", "gzip", "zstd", "deflate"}
	return Output{
		Compression: options.Choice("compression", options.Choice("codec", "none", choices...), choices...),
		LineEnd:     options.Text("lineSep", "\n"),
	}
}

// Suffix adds that of the compression to a format's.
func (o Output) Suffix(plain string) string {
	return plain + map[string]string{"gzip": ".gz", "zstd": ".zst", "deflate": ".deflate"}[o.Compression]
}

// NewWriter returns a writer of a head and then what appendRows makes of each batch.
func (o Output) NewWriter(file io.Writer, head []byte, appendRows func([]byte, *vector.Batch) ([]byte, error)) (_ format.Writer, err error) {
	w := &writer{file: file, text: head, appendRows: appendRows}
	switch o.Compression {
	case "gzip":
		w.compressor = gzip.NewWriter(file)
	case "deflate":
		w.compressor = zlib.NewWriter(file)
	case "zstd":
		w.compressor, err = zstd.NewWriter(file, zstd.WithEncoderConcurrency(1))
	}
	if w.compressor != nil {
		w.file = w.compressor
	}
	return w, err
}

type writer struct {
	file       io.Writer
	compressor io.WriteCloser
	text       []byte
	appendRows func([]byte, *vector.Batch) ([]byte, error)
	flattener  vector.Flattener
}

func (w *writer) Write(rows *vector.Batch) (err error) {
	flat := &vector.Batch{Len: rows.Len, Columns: w.flattener.Flatten(rows.Columns)}
	if w.text, err = w.appendRows(w.text, flat); err == nil && len(w.text) >= fullBlock {
		_, err = w.file.Write(w.text)
		w.text = w.text[:0]
	}
	return err
}

func (w *writer) Finish() error {
	if _, err := w.file.Write(w.text); err != nil || w.compressor == nil {
		return err
	}
	return w.compressor.Close()
}
