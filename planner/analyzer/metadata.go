package analyzer

import (
	"slices"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/storage/format"
)

// metadataName is the hidden column that tells of each row's file. Few statements want it, so
// tables lack it at first, and a statement that asks for it is analyzed a second time.
const metadataName = "_metadata"

func (f frame) scan(table format.Table) *relation {
	f.readsData = true
	files, ok := table.(interface{ WithMetadata() format.Table })
	if !ok || !f.givesMetadata || slices.ContainsFunc(table.Schema(), func(field types.Field) bool { return types.SameName(field.Name, metadataName) }) {
		return relationOf(plan.NewScan(table))
	}
	r := relationOf(plan.NewScan(files.WithMetadata()))
	last := &r.attributes[len(r.attributes)-1]
	last.hidden, last.metadata = true, true
	return r
}

// metadataColumns returns the hidden columns that tell of files.
func (s *scope) metadataColumns() []attribute {
	return slices.DeleteFunc(slices.Clone(s.attributes), func(a attribute) bool { return !a.metadata })
}

// inputFileName resolves input_file_name(), which is empty for a row that is from no file.
func (r *resolver) inputFileName(call *spec.Call) (expr.Expr, error) {
	if len(call.Args) > 0 {
		return nil, errArgumentCount(call.Name, "0", len(call.Args))
	}
	if r.wantsMetadata = true; !r.readsData {
		return expr.Text(types.String, ""), nil
	}
	return r.column(&spec.Column{At: call.At, Name: spec.Name{metadataName, "file_path"}})
}
