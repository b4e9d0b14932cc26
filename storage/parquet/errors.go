package parquet

import (
	"context"
	"errors"
	"io/fs"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/storage"
	"github.com/gosql/gosql/storage/parquet/internal/column"
)

func errFooter(path string, cause error) error {
	return errFile("FAILED_READ_FILE.CANNOT_READ_FILE_FOOTER", path, cause)
}

func errColumn(path, name string, cause error) error {
	condition := "FAILED_READ_FILE.NO_HINT"
	if _, ok := errors.AsType[*column.MismatchError](cause); ok {
		condition = "FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH"
	}
	return errFile(condition, path+", column `"+name+"`", cause)
}

// errFile names the place of a failure, under the given condition unless the cause has a better one.
func errFile(condition, place string, cause error) error {
	if _, changed := errors.AsType[*storage.ChangedError](cause); changed || errors.Is(cause, context.Canceled) || errors.Is(cause, context.DeadlineExceeded) {
		return cause
	}
	if refusal, ok := errors.AsType[*sqlerr.Error](cause); ok {
		return sqlerr.New(refusal.Condition, "%s The file is %s.", refusal.Message, place)
	}
	if errors.Is(cause, fs.ErrNotExist) {
		condition = "FAILED_READ_FILE.FILE_NOT_EXIST"
	}
	return sqlerr.New(condition, "Encountered error while reading file %s: %v.", place, cause)
}
