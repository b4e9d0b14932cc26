package dataset

import (
	"context"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/internal/cell"
)

// Open returns the table in some files, folders and globs. A nil schema is taken from the files.
// The columns of key=value folders come last.
func Open(ctx context.Context, f format.Format, paths []string, schema types.Schema, options *format.Options) (format.Table, error) {
	l := newLister(ctx, options)
	for _, pattern := range paths {
		if err := l.add(pattern); err != nil {
			return nil, err
		}
	}
	name := strings.Join(paths, ", ")
	if len(l.files) == 0 && schema == nil {
		return nil, sqlerr.New("UNABLE_TO_INFER_SCHEMA", "Unable to infer schema for %s: %s has no files, or only empty ones. "+
			"Folders within it are read only if they are named key=value, or with the option recursiveFileLookup.", f.Name, name)
	}
	codec, err := cell.InZone(options.TimeZone())
	if err != nil {
		return nil, err
	}
	partitions := inferPartitions(codec, l.files)
	for i, column := range partitions {
		if at := indexOf(schema, column.Name); at >= 0 {
			partitions[i], schema = schema[at], slices.Delete(slices.Clone(schema), at, at+1)
		}
	}
	return open(ctx, f, format.Source{Name: name, Schema: schema, Options: options}, l.files, partitions)
}

// FirstFile returns the path of the first file that Open would read.
func FirstFile(ctx context.Context, pattern string) (string, error) {
	l := newLister(ctx, format.NewOptions(nil, "UTC"))
	if err := l.add(pattern); err != nil {
		return "", err
	}
	if len(l.files) == 0 {
		return "", sqlerr.New("UNABLE_TO_INFER_SCHEMA", "%s has no files, or only empty ones.", pattern)
	}
	return l.files[0].Path, nil
}

func indexOf(schema types.Schema, name string) int {
	return slices.IndexFunc(schema, func(field types.Field) bool { return types.SameName(field.Name, name) })
}

func open(ctx context.Context, f format.Format, source format.Source, files []entry, partitions types.Schema) (format.Table, error) {
	codec, err := cell.InZone(source.Options.TimeZone())
	if err != nil {
		return nil, err
	}
	values, err := partitionValues(codec, partitions, files)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		source.Files = append(source.Files, file.FileInfo)
	}
	data, err := f.Open(ctx, source)
	if err != nil {
		return nil, err
	}
	t := &table{FileTable: data, schema: slices.Clone(data.Schema()), files: source.Files}
	t.values = make([]*vector.Vector, len(t.schema))
	for i := range t.schema {
		t.places = append(t.places, i)
	}
	for i, column := range partitions {
		// As in Spark, a folder's value hides a column of the same name in the files.
		if at := indexOf(t.schema, column.Name); at >= 0 {
			t.schema[at].Type, t.values[at] = column.Type, values[i]
		} else {
			t = t.with(column, values[i], -1)
		}
	}
	return t, nil
}

// table adds the columns of folders to those of files.
type table struct {
	format.FileTable
	schema types.Schema
	files  []storage.FileInfo
	values []*vector.Vector // by column, with a row for each file; nil for a column of the files
	places []int            // of the other columns, in FileTable
}

func (t *table) with(column types.Field, values *vector.Vector, place int) *table {
	return &table{
		FileTable: t.FileTable, files: t.files,
		schema: append(slices.Clip(t.schema), column), values: append(slices.Clip(t.values), values), places: append(slices.Clip(t.places), place),
	}
}

// WithField passes the request on to the files.
func (t *table) WithField(column int, path []int) (format.Table, bool) {
	if t.values[column] != nil {
		return nil, false
	}
	files, ok := format.WithField(t.FileTable, t.places[column], path)
	if !ok {
		return nil, false
	}
	last := len(files.Schema()) - 1
	wider := t.with(files.Schema()[last], nil, last)
	wider.FileTable = files.(format.FileTable)
	return wider, true
}

func (t *table) Schema() types.Schema { return t.schema }

var metadataType = types.Struct(
	types.Field{Name: "file_path", Type: types.String}, types.Field{Name: "file_name", Type: types.String},
	types.Field{Name: "file_size", Type: types.Long}, types.Field{Name: "file_modification_time", Type: types.Timestamp},
)

// Addresses returns the URL of each file.
func (t *table) Addresses() []string {
	addresses := make([]string, len(t.files))
	for i, file := range t.files {
		scheme, rest, remote := strings.Cut(file.Path, "://")
		if !remote || strings.HasPrefix(file.Path, "/") {
			scheme, rest = "file", file.Path
		}
		addresses[i] = scheme + "://" + (&url.URL{Path: rest}).EscapedPath()
	}
	return addresses
}

// WithMetadata returns the table with one more column, _metadata, which tells of each row's file.
func (t *table) WithMetadata() format.Table {
	metadata := vector.New(metadataType, len(t.files))
	for i, address := range t.Addresses() {
		file := t.files[i]
		metadata.Children[0].SetBytes(i, []byte(address))
		metadata.Children[1].SetBytes(i, []byte(path.Base(address)))
		metadata.Children[2].Values[int64]()[i] = file.Size
		metadata.Children[3].Values[int64]()[i] = time.Unix(0, file.ModTime).Truncate(time.Millisecond).UnixMicro()
	}
	return t.with(types.Field{Name: "_metadata", Type: metadataType}, metadata, -1)
}

// SplitHosts returns the hosts that store a split's bytes. The scheduler that asks has no context to give.
func (t *table) SplitHosts(split int) []string {
	extent := t.Extent(split)
	return storage.Hosts(context.Background(), t.files[extent.File], extent.Start, extent.End)
}

func (t *table) Stats(column int) format.Stats {
	if t.values[column] == nil {
		return t.FileTable.Stats(t.places[column])
	} else if t.schema[column].Type.IsNested() {
		return format.Stats{}
	}
	files := make([]int32, len(t.SplitRows()))
	for split := range files {
		files[split] = int32(t.Extent(split).File)
	}
	bounds := t.values[column].Clone(files)
	return format.Stats{Min: bounds, Max: bounds, Distinct: slices.Repeat([]int64{1}, len(files))}
}

func (t *table) Open(ctx context.Context) format.Scanner {
	if !slices.ContainsFunc(t.values, func(v *vector.Vector) bool { return v != nil }) {
		return t.FileTable.Open(ctx)
	}
	return &scanner{Scanner: t.FileTable.Open(ctx), table: t, constants: make([]constant, len(t.schema))}
}

type scanner struct {
	format.Scanner
	table     *table
	constants []constant
	window    int
}

type constant struct {
	value *vector.Vector
	out   vector.Vector
}

func (s *scanner) Seek(split int) error {
	file := []int32{int32(s.table.Extent(split).File)}
	for i, values := range s.table.values {
		if values != nil {
			s.constants[i].value = values.Clone(file)
			s.constants[i].value.ID = vector.NewID()
		}
	}
	return s.Scanner.Seek(split)
}

func (s *scanner) Next() (n int, err error) {
	s.window, err = s.Scanner.Next()
	return s.window, err
}

func (s *scanner) Column(column int, rows []int32) (*vector.Vector, error) {
	if c := &s.constants[column]; c.value != nil {
		return c.out.SetConstant(c.value, vector.Count(s.window, rows)), nil
	}
	return s.Scanner.Column(s.table.places[column], rows)
}
