package sqldriver

import (
	"context"
	"database/sql/driver"
	"io"
	"iter"
	"strings"

	"github.com/gosql/gosql/dataframe"
)

type rows struct {
	fields []dataframe.Field
	next   func() ([]any, error, bool)
	stop   func()
}

func newRows(ctx context.Context, df *dataframe.DataFrame) (driver.Rows, error) {
	fields, err := df.Schema(ctx)
	if err != nil {
		return nil, err
	}
	r := &rows{fields: fields}
	r.next, r.stop = iter.Pull2(df.Rows(ctx))
	return r, nil
}

func (r *rows) Columns() []string {
	names := make([]string, len(r.fields))
	for i, field := range r.fields {
		names[i] = field.Name
	}
	return names
}

func (r *rows) ColumnTypeDatabaseTypeName(i int) string {
	name, _, _ := strings.Cut(r.fields[i].Type, "(")
	name, _, _ = strings.Cut(name, "<")
	return strings.ToUpper(name)
}

func (r *rows) Next(values []driver.Value) error {
	row, err, ok := r.next()
	if !ok {
		return io.EOF
	}
	for i, value := range row {
		values[i] = value
	}
	return err
}

func (r *rows) Close() error {
	r.stop()
	return nil
}
