package dataset

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/storage"
)

// tableFormats names the hidden folders that say which of the files beside them count.
var tableFormats = map[string]string{
	"_delta_log": "Delta Lake tables", ".hoodie": "Hudi tables", "_spark_metadata": "the output of a streaming query",
}

// refuseTableFormat fails if a folder's entries show that another program keeps a table there.
func refuseTableFormat(ctx context.Context, folder string, entries []storage.FileInfo) error {
	for _, info := range entries {
		kind := tableFormats[path.Base(info.Path)]
		if info.IsDir && path.Base(info.Path) == "metadata" && isIcebergMetadata(ctx, info.Path) {
			kind = "Iceberg tables"
		}
		if info.IsDir && kind != "" {
			return sqlerr.Unsupported("%s, such as %s, where plain files would give rows that do not count", kind, folder)
		}
	}
	return nil
}

func isIcebergMetadata(ctx context.Context, folder string) bool {
	entries, _ := list(ctx, folder) // A folder that cannot be listed is passed over like any other.
	return slices.ContainsFunc(entries, func(info storage.FileInfo) bool { return strings.HasSuffix(info.Path, ".metadata.json") })
}
