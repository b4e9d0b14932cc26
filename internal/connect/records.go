package connect

import (
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
)

// record is a row, each of whose values is a vector of one row.
type record []*vector.Vector

func text(value string) *vector.Vector { return vector.OfStrings(value) }
func flag(value bool) *vector.Vector   { return vector.Of(types.Boolean, value) }

// optionalText is NULL for "".
func optionalText(value string) *vector.Vector {
	if value == "" {
		return vector.Nulls(types.String, 1)
	}
	return text(value)
}

func textList(values []string) *vector.Vector {
	list := vector.Of(types.Array(types.String), vector.Span{Len: int32(len(values))})
	list.Children[0] = vector.OfStrings(values...)
	return list
}

func oneValue(name string, value *vector.Vector) spec.Relation { return records(name, record{value}) }

// records returns rows, less those that are nil, under some names with spaces between them.
func records(names string, rows ...record) spec.Relation {
	rows = slices.DeleteFunc(rows, func(row record) bool { return row == nil })
	local := &spec.Local{Rows: &vector.Batch{Len: len(rows)}}
	for i, name := range strings.Fields(names) {
		column := vector.New(types.String, 0)
		for j, row := range rows {
			if j == 0 {
				column = vector.New(row[i].Type, 0)
			}
			column.Append(row[i], nil)
		}
		local.Schema, local.Rows.Columns = append(local.Schema, types.Field{Name: name, Type: column.Type}), append(local.Rows.Columns, column)
	}
	return local
}
