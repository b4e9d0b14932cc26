// Package writing encodes vectors as a Parquet file.
//
// Arrow writes the page headers and the footer. The pages are encoded here, since
// Arrow's column writers are slow and keep statistics that point into reused vectors.
package writing

import (
	"encoding/binary"
	"io"

	"github.com/apache/arrow/go/v15/parquet"
	"github.com/apache/arrow/go/v15/parquet/compress"
	"github.com/apache/arrow/go/v15/parquet/metadata"
	"github.com/apache/arrow/go/v15/parquet/schema"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage/format"
)

const (
	// CreatedBy names the writer in a footer.
	CreatedBy = "gosql version 1.0.0"

	magic      = "PAR1"
	groupRows  = 32 * vector.BatchRows
	groupBytes = 64 << 20
)

// Writer writes one file.
type Writer struct {
	out      *format.Sink
	pages    pageWriter
	footer   *metadata.FileMetaDataBuilder
	columns  []*column
	leaves   []*leaf
	rows     int // in the current row group
	finished int16
}

// NewWriter begins a file with columns that it CanStore.
func NewWriter(file io.Writer, columns types.Schema, codec compress.Compression) (*Writer, error) {
	root, err := schema.NewGroupNode("spark_schema", parquet.Repetitions.Required, nodesOf(columns), noFieldID)
	if err != nil {
		return nil, err
	}
	properties := parquet.NewWriterProperties(parquet.WithCompression(codec), parquet.WithCreatedBy(CreatedBy))
	w := &Writer{out: format.NewSink(file)}
	w.pages = pageWriter{out: w.out, codec: codec}
	w.footer = metadata.NewFileMetadataBuilder(schema.NewSchema(root), properties, nil)
	for _, field := range columns {
		w.columns = append(w.columns, newColumn(field.Type, 1, 0, &w.leaves))
	}
	note, err := sparkSchema(columns)
	if err == nil {
		err = w.footer.AppendKeyValueMetadata("org.apache.spark.sql.parquet.row.metadata", note)
	}
	if err == nil {
		_, err = io.WriteString(w.out, magic)
	}
	return w, err
}

func (w *Writer) Write(rows *vector.Batch) error {
	for i, c := range w.columns {
		c.add(rows.Columns[i])
	}
	size := 0
	for _, l := range w.leaves {
		size += l.size()
	}
	if w.rows += rows.Len; w.rows >= groupRows || size >= groupBytes {
		return w.writeGroup()
	}
	return nil
}

func (w *Writer) writeGroup() error {
	group := w.footer.AppendRowGroup()
	group.SetNumRows(w.rows)
	var size int64
	for _, l := range w.leaves {
		chunk := group.NextColumnChunk()
		if err := w.pages.writeChunk(l, chunk); err != nil {
			return err
		}
		size += chunk.Contents().MetaData.TotalUncompressedSize
		l.reset()
	}
	w.rows, w.finished = 0, w.finished+1
	return group.Finish(size, w.finished-1)
}

// Finish writes the last row group and the footer.
func (w *Writer) Finish() error {
	if w.rows > 0 {
		if err := w.writeGroup(); err != nil {
			return err
		}
	}
	footer, err := w.footer.Finish()
	if err != nil {
		return err
	}
	start := w.out.Tell()
	if _, err := footer.WriteTo(w.out, nil); err != nil {
		return err
	}
	if _, err := w.out.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(w.out.Tell()-start)), magic...)); err != nil {
		return err
	}
	return w.out.Flush()
}
