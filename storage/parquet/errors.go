package parquet

import (
	"errors"

	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/parquet/internal/column"
)

func errFooter(path string, cause error) error {
	return format.ErrRead("FAILED_READ_FILE.CANNOT_READ_FILE_FOOTER", path, cause)
}

func errColumn(path, name string, cause error) error {
	condition := "FAILED_READ_FILE.NO_HINT"
	if _, ok := errors.AsType[*column.MismatchError](cause); ok {
		condition = "FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH"
	}
	return format.ErrRead(condition, path+", column `"+name+"`", cause)
}
