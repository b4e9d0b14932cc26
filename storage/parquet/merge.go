package parquet

import (
	"slices"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/storage/parquet/internal/footer"
)

// schemaOf returns the columns and struct fields that any of the files has, in order of first appearance.
func schemaOf(files []file) (merged types.Schema, err error) {
	for i, f := range files {
		schema, err := footer.Schema(f.footer.Columns)
		if err != nil {
			return nil, errFooter(f.info.Path, err)
		}
		if i == 0 {
			merged = schema
		} else if merged, err = mergeFields(merged, schema); err != nil {
			return nil, errFooter(f.info.Path, err)
		}
	}
	return merged, nil
}

func mergeFields(known, more []types.Field) (merged []types.Field, err error) {
	merged = slices.Clone(known)
	for _, field := range more {
		i := slices.IndexFunc(known, func(f types.Field) bool { return types.SameName(f.Name, field.Name) })
		switch {
		case i < 0:
			merged = append(merged, field)
		case field.Type.Kind == types.KindNull:
		case known[i].Type.Kind == types.KindNull:
			merged[i].Type = field.Type
		case field.Type.IsNested() && field.Type.Kind == known[i].Type.Kind:
			if merged[i].Type.Fields, err = mergeFields(known[i].Type.Fields, field.Type.Fields); err != nil {
				return nil, err
			}
		case !field.Type.Equal(known[i].Type):
			return nil, sqlerr.New("CANNOT_MERGE_SCHEMAS", "The column %s is a %s in one file and a %s in another.", field.Name, known[i].Type.SQL(), field.Type.SQL())
		}
	}
	return merged, nil
}
