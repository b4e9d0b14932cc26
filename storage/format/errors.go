package format

import (
	"context"
	"errors"
	"io/fs"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/storage"
)

// ErrType refuses a column that a format cannot hold.
func ErrType(format string, column types.Field) error {
	return sqlerr.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "The format %s cannot hold the column `%s` of the type %q.", format, column.Name, column.Type.SQL())
}

// ErrRead names the file in which a failure lies, under the given condition unless the cause has a better one.
func ErrRead(condition, place string, cause error) error {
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
