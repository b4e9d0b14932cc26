package catalog

import (
	"context"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/parquet"
)

// formats has the data sources that Spark's users know. One without a function is refused by name.
var formats = map[string]func(context.Context, *spec.Files) (format.Table, error){
	"parquet": openParquet,

	"avro": nil, "binaryfile": nil, "csv": nil, "delta": nil, "hive": nil, "hudi": nil, "iceberg": nil,
	"jdbc": nil, "json": nil, "orc": nil, "text": nil, "xml": nil,
}

// HasFormat reports whether a name in lower case, such as "parquet", is a file format.
func (*Catalog) HasFormat(name string) bool {
	_, known := formats[name]
	return known
}

// Open returns the table that some files hold now.
func (*Catalog) Open(ctx context.Context, files *spec.Files) (format.Table, error) {
	switch open, known := formats[files.Format]; {
	case !known:
		return nil, sqlerr.New("DATA_SOURCE_NOT_FOUND", "There is no data source named %s.", files.Format)
	case open == nil:
		return nil, sqlerr.Unsupported("the format %s", files.Format)
	case len(files.Paths) == 0:
		return nil, sqlerr.New("UNABLE_TO_INFER_SCHEMA", "Unable to infer schema for %s: no path is given.", files.Format)
	default:
		return open(ctx, files)
	}
}

func openParquet(ctx context.Context, files *spec.Files) (format.Table, error) {
	if files.Schema != nil {
		return nil, sqlerr.Unsupported("reading Parquet with a schema other than the files' own")
	}
	return parquet.Open(ctx, files.Paths, files.Options)
}
