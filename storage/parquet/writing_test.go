package parquet

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	pq "github.com/apache/arrow/go/v15/parquet"
	pqfile "github.com/apache/arrow/go/v15/parquet/file"
	"github.com/apache/arrow/go/v15/parquet/metadata"
	"github.com/apache/arrow/go/v15/parquet/schema"
)

var (
	required = pq.Repetitions.Required
	optional = pq.Repetitions.Optional
	repeated = pq.Repetitions.Repeated
)

// entries are the levels and physical values of one leaf in one row group.
type entries struct {
	repetitions, definitions []int16
	values                   []any
}

func primitive(name string, repetition pq.Repetition, physical pq.Type, logical schema.LogicalType, length int) schema.Node {
	return schema.Must(schema.NewPrimitiveNodeLogical(name, repetition, logical, physical, length, -1))
}

func long(name string, repetition pq.Repetition) schema.Node {
	return schema.NewInt64Node(name, repetition, -1)
}

func group(name string, repetition pq.Repetition, logical schema.LogicalType, fields ...schema.Node) *schema.GroupNode {
	return schema.MustGroup(schema.NewGroupNodeLogical(name, repetition, fields, logical, -1))
}

// testFile is a file for Arrow's writer to write.
type testFile struct {
	columns    []schema.Node
	groups     [][]*entries
	properties []pq.WriterProperty
	notes      map[string]string
}

// fileOf returns a file of required columns that each hold the given values.
func fileOf(columns []schema.Node, values ...[]any) testFile {
	var leaves []*entries
	for _, column := range values {
		leaves = append(leaves, &entries{values: column})
	}
	return testFile{columns: columns, groups: [][]*entries{leaves}}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f testFile) bytes(t testing.TB) []byte {
	var out bytes.Buffer
	notes := metadata.NewKeyValueMetadata()
	for key, value := range f.notes {
		must(t, notes.Append(key, value))
	}
	w := pqfile.NewParquetWriter(&out, group("root", required, nil, f.columns...),
		pqfile.WithWriterProps(pq.NewWriterProperties(f.properties...)), pqfile.WithWriteMetadata(notes))
	for _, leaves := range f.groups {
		rows := w.AppendRowGroup()
		for _, leaf := range leaves {
			column, err := rows.NextColumn()
			must(t, err)
			must(t, leaf.writeTo(column))
			must(t, column.Close())
		}
		must(t, rows.Close())
	}
	must(t, w.Close())
	return out.Bytes()
}

func (f testFile) write(t testing.TB) string { return save(t, t.TempDir(), "data.parquet", f.bytes(t)) }

func save(t testing.TB, folder, name string, data []byte) string {
	path := filepath.Join(folder, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, data, 0o666))
	return path
}

func (e *entries) writeTo(column pqfile.ColumnChunkWriter) error {
	switch w := column.(type) {
	case *pqfile.BooleanColumnChunkWriter:
		return writeBatch(w.WriteBatch, e)
	case *pqfile.Int32ColumnChunkWriter:
		return writeBatch(w.WriteBatch, e)
	case *pqfile.Int64ColumnChunkWriter:
		return writeBatch(w.WriteBatch, e)
	case *pqfile.Int96ColumnChunkWriter:
		return writeBatch(w.WriteBatch, e)
	case *pqfile.Float32ColumnChunkWriter:
		return writeBatch(w.WriteBatch, e)
	case *pqfile.Float64ColumnChunkWriter:
		return writeBatch(w.WriteBatch, e)
	case *pqfile.ByteArrayColumnChunkWriter:
		return writeBatch(w.WriteBatch, e)
	}
	return writeBatch(column.(*pqfile.FixedLenByteArrayColumnChunkWriter).WriteBatch, e)
}

func writeBatch[T any](write func([]T, []int16, []int16) (int64, error), e *entries) error {
	values := make([]T, len(e.values))
	for i, value := range e.values {
		values[i] = value.(T)
	}
	_, err := write(values, e.definitions, e.repetitions)
	return err
}
