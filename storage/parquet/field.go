package parquet

import (
	"slices"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/storage/format"
	"github.com/gosql/gosql/storage/parquet/internal/column"
	"github.com/gosql/gosql/storage/parquet/internal/footer"
)

// WithField makes a field of a struct a column of its own.
func (t *table) WithField(index int, path []int) (format.Table, bool) {
	field, outer := t.schema[index], slices.Clip(t.outerFields(index))
	for _, place := range path {
		field, outer = field.Type.Fields[place], append(outer, field)
	}
	wider := *t
	wider.schema, wider.outer = append(slices.Clip(t.schema), field), append(slices.Clip(t.outer), outer)
	return &wider, true
}

// outerFields returns the structs around a column, from the top.
func (t *table) outerFields(index int) []types.Field {
	if added := index - (len(t.schema) - len(t.outer)); added >= 0 {
		return t.outer[added]
	}
	return nil
}

// find returns where a file has a column, or nil if all its values are NULL there.
func (t *table) find(f *footer.Footer, index int) (*footer.Node, error) {
	nodes := f.Columns
	for _, outer := range t.outerFields(index) {
		switch node, err := footer.Find(nodes, outer.Name); {
		case err != nil, node == nil, node.Leaf != nil && node.Leaf.Void:
			return nil, err
		case node.Refusal != nil:
			return nil, node.Refusal
		case node.Type.Kind != types.KindStruct:
			return nil, &column.MismatchError{Want: outer.Type, Got: node.Type}
		default:
			nodes = node.Children
		}
	}
	return footer.Find(nodes, t.schema[index].Name)
}

// topName names the column of the files in which a column lies.
func (t *table) topName(index int) string {
	return append(slices.Clip(t.outerFields(index)), t.schema[index])[0].Name
}
