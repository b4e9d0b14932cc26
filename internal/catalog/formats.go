package catalog

import (
	"context"
	"maps"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/storage/arrow"
	"github.com/gosql/gosql/storage/csv"
	"github.com/gosql/gosql/storage/dataset"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/json"
	"github.com/gosql/gosql/storage/parquet"
	"github.com/gosql/gosql/storage/text"
)

// formats has the data sources that Spark's users know. One that is nil is refused by name.
var formats = map[string]*format.Format{
	"arrow": &arrow.Format, "csv": &csv.Format, "json": &json.Format, "parquet": &parquet.Format, "text": &text.Format,

	"avro": nil, "binaryfile": nil, "delta": nil, "hive": nil, "hudi": nil, "iceberg": nil,
	"jdbc": nil, "kafka": nil, "orc": nil, "xml": nil,
}

// FormatOf returns the format with a name in lower case, or the default one for no name.
func FormatOf(name string) (format.Format, error) {
	for _, qualifier := range []string{"org.apache.spark.sql.", "org.apache.", "com.databricks.spark."} {
		name = strings.TrimPrefix(name, qualifier)
	}
	switch f, known := formats[name]; {
	case name == "":
		return parquet.Format, nil
	case !known:
		return format.Format{}, sqlerr.New("DATA_SOURCE_NOT_FOUND", "There is no data source named %s.", name)
	case f == nil:
		return format.Format{}, sqlerr.Unsupported("the format %s", name)
	default:
		return *f, nil
	}
}

// HasFormat reports whether a name in lower case, such as "parquet", is a file format.
func (*Catalog) HasFormat(name string) bool {
	_, known := formats[name]
	return known
}

// Open returns the table that some files hold now.
func (c *Catalog) Open(ctx context.Context, files *spec.Files) (format.Table, error) {
	if files.Format == spec.BySuffix {
		return c.openBySuffix(ctx, files.Paths[0])
	}
	f, err := FormatOf(files.Format)
	if err != nil {
		return nil, err
	}
	if len(files.Paths) == 0 && files.Schema == nil {
		return nil, sqlerr.New("UNABLE_TO_INFER_SCHEMA", "Unable to infer schema for %s: no path is given.", f.Name)
	}
	options := map[string]string{}
	if f.Name == parquet.Format.Name && c.session.MergesSchemas() {
		options["mergeschema"] = "true"
	}
	maps.Copy(options, files.Options)
	return dataset.Open(ctx, f, files.Paths, files.Schema, format.NewOptions(options, c.session.TimeZone()))
}
