package format

import (
	"context"
	"io"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/storage"
)

// Format is a kind of file.
type Format struct {
	Name string // in lower case
	// Open returns the table that some files hold. It asks for every option that it knows.
	Open func(ctx context.Context, source Source) (FileTable, error)
	// Encode says how rows of a schema are written, or why they cannot be. It too asks for its options.
	Encode func(schema types.Schema, options *Options) (Encoding, error)
}

// Source is the files of a table.
type Source struct {
	Name    string             // for plans and errors
	Files   []storage.FileInfo // none of them empty
	Schema  types.Schema       // nil to take it from the files, of which there is then at least one
	Options *Options
}

// FileTable is a Table in which each split lies within one file.
type FileTable interface {
	Table
	// Extent returns where a split lies.
	Extent(split int) Extent
}

// Extent is a range of the bytes of one of a Source's Files.
type Extent struct {
	File       int
	Start, End int64
}

// Encoding is how rows become files. It is plain data.
type Encoding interface {
	// Suffix ends the name of each file, as in ".snappy.parquet".
	Suffix() string
	NewWriter(file io.Writer) (Writer, error)
}

// Writer writes one file. After an error it is only thrown away.
type Writer interface {
	// Write takes a batch that is valid until it returns.
	Write(rows *vector.Batch) error
	// Finish writes what is left. It does not close the file.
	Finish() error
}
