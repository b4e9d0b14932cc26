package catalog

import (
	"context"
	"errors"
	"path"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/dataset"
	"github.com/gosql/gosql/storage/format"
)

func (c *Catalog) openBySuffix(ctx context.Context, pattern string) (format.Table, error) {
	files, err := bySuffix(ctx, pattern)
	if err != nil {
		return nil, err
	}
	table, err := c.Open(ctx, files)
	// Inference reads every row, so it finds a record that spans lines. Only files without one can be split.
	if e, ok := errors.AsType[*sqlerr.Error](err); ok && strings.HasPrefix(e.Condition, "MALFORMED_RECORD") {
		files.Options["multiline"] = "true"
		return c.Open(ctx, files)
	}
	return table, err
}

// bySuffix chooses the format and options for a file, folder or glob, by the name of its first file.
func bySuffix(ctx context.Context, pattern string) (*spec.Files, error) {
	first, err := dataset.FirstFile(ctx, pattern)
	if err != nil {
		return nil, err
	}
	name := strings.ToLower(path.Base(first))
	if decompress, err := storage.Decompressor(first); err != nil {
		return nil, err
	} else if decompress != nil {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	files := &spec.Files{Format: strings.TrimPrefix(path.Ext(name), "."), Paths: []string{pattern}, Options: map[string]string{}}
	switch files.Format {
	case "tsv":
		files.Options["sep"] = "\t"
		fallthrough
	case "csv":
		files.Format, files.Options["header"], files.Options["inferschema"] = "csv", "true", "true"
		if !strings.HasPrefix(name, "part-") { // Only Spark's own files escape with a backslash.
			files.Options["escape"] = `"`
		}
	case "jsonl", "ndjson":
		files.Format = "json"
	case "txt", "log":
		files.Format = "text"
	case "feather", "arrows", "ipc":
		files.Format = "arrow"
	}
	if _, known := formats[files.Format]; !known {
		return nil, sqlerr.New("DATA_SOURCE_NOT_FOUND", "The name %s does not tell a format. Give one, as in csv.`%s`.", path.Base(first), pattern)
	}
	return files, nil
}
