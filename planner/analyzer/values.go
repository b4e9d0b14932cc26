package analyzer

import (
	"strconv"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

func (f frame) values(values *spec.Values) (*relation, error) {
	local := &plan.Local{Rows: &vector.Batch{Len: len(values.Rows)}}
	if len(values.Rows) == 0 {
		return relationOf(local), nil
	}
	first := values.Rows[0]
	for i, row := range values.Rows {
		if len(row) != len(first) {
			return nil, sqlerr.New("INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH",
				"An inline table has %d columns in its first row, but %d in row %d.", len(first), len(row), i+1)
		}
	}
	for i, cell := range first {
		name := positionalName(i)
		if as, ok := cell.(*spec.As); ok {
			name = as.Name
		}
		column, err := f.valuesColumn(values.Rows, i, name)
		if err != nil {
			return nil, err
		}
		local.Columns, local.Rows.Columns = append(local.Columns, expr.NewColumn(name, column.Type)), append(local.Rows.Columns, column)
	}
	return relationOf(local), nil
}

func local(rows *spec.Local) *relation {
	return relationOf(&plan.Local{Rows: rows.Rows, Columns: newColumns(rows.Schema)})
}

func newColumns(schema types.Schema) (columns []*expr.Column) {
	for _, field := range schema {
		column := expr.NewColumn(field.Name, field.Type)
		column.Declared = &expr.Declared{NotNull: field.NotNull}
		columns = append(columns, column)
	}
	return columns
}

func positionalName(i int) string { return "col" + strconv.Itoa(i+1) }

func (f frame) valuesColumn(rows [][]spec.Expr, position int, name string) (*vector.Vector, error) {
	r, cells, common := f.constants(), make([]expr.Expr, len(rows)), types.Null
	for i, row := range rows {
		cell, err := r.expr(row[position])
		if err != nil {
			return nil, err
		}
		t := cell.Type()
		wider, ok := types.Wider(common, t, f.build.Env.ANSI)
		// Strings meet no other type here, though they do in UNION and CASE.
		if !ok || common.Kind != types.KindNull && t.Kind != types.KindNull && (common.Kind == types.KindString) != (t.Kind == types.KindString) {
			return nil, sqlerr.Place(sqlerr.New("INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE",
				"The column %s of an inline table has the incompatible types %q and %q.", quote(name), common.SQL(), t.SQL()), f.at(row[position]))
		}
		cells[i], common = cell, wider
	}
	column := vector.New(common, 0)
	for i, cell := range cells {
		written := rows[i][position]
		cell, err := f.build.Cast(cell, common, f.at(written))
		if err != nil {
			return nil, err
		}
		switch value, err := evaluate(cell); {
		case err != nil:
			return nil, sqlerr.Place(sqlerr.New("INVALID_INLINE_TABLE.FAILED_SQL_EXPRESSION_EVALUATION",
				"Failed to evaluate %q in an inline table: %v", f.text(written), err), f.at(written))
		case value == nil:
			return nil, sqlerr.Place(sqlerr.New("INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE",
				"An inline table takes constants, but got %q.", f.text(written)), f.at(written))
		default:
			column.Append(value, nil)
		}
	}
	return column, nil
}

// evaluate returns the one row of a constant, or nil if e is none.
func evaluate(e expr.Expr) (*vector.Vector, error) {
	if plan.HasSubquery(e) {
		return nil, nil
	}
	return expr.Evaluate(e)
}
