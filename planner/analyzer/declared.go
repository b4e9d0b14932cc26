package analyzer

import (
	"slices"
	"unicode/utf8"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
)

// declared gives the columns of a table's scan what its definition says of them.
func declared(scan *relation, table *catalog.Entry) *relation {
	items, padded := plan.Pass(scan.node.Output()), false
	for i, definition := range table.Columns {
		column := items[i].Column
		if definition.Padded && table.External { // Other programs may have left the spaces out.
			length := expr.Apply("greatest", expr.Apply("length", column), expr.Constant(types.Int, int32(definition.MaxLength)))
			items[i], padded = plan.Define(column.Name, expr.Apply("rpad", column, length)), true
			scan.attributes[i] = newAttribute(items[i].Column)
		}
		if definition.MaxLength > 0 || definition.Comment != "" {
			items[i].Column.Declared = &expr.Declared{MaxLength: definition.MaxLength, Padded: definition.Padded, Comment: definition.Comment}
		}
	}
	if padded {
		scan.node = &plan.Project{Input: scan.node, Items: items}
	}
	return scan
}

// undeclared returns a value as a cast leaves it: with no limit to its length, and no comment.
func undeclared(e expr.Expr) expr.Expr {
	if column, ok := e.(*expr.Column); ok && column.Declared != nil {
		return &expr.Column{ID: column.ID, Name: column.Name, DataType: column.DataType}
	}
	return e
}

// charLength returns the n of a column that is CHAR(n), or else 0.
func charLength(e expr.Expr) int {
	if column, ok := e.(*expr.Column); ok && column.Declared != nil && column.Declared.Padded {
		return column.Declared.MaxLength
	}
	return 0
}

// padChars gives one length to values that are compared, if they are CHAR columns and constant strings.
func (f frame) padChars(at sqlerr.Span, operands []expr.Expr) (err error) {
	if !slices.ContainsFunc(operands, func(e expr.Expr) bool { return charLength(e) > 0 }) {
		return nil
	}
	lengths := make([]int, len(operands))
	for i, operand := range operands {
		if lengths[i] = charLength(operand); lengths[i] > 0 || operand.Type().Kind == types.KindNull {
			continue
		} else if operand.Type().Kind != types.KindString || expr.Any(operand, isRowDependent) {
			return nil
		}
		text, err := evaluate(operand)
		if err != nil || text == nil {
			return err
		}
		if flat, row := text.At(0); !flat.IsNull(row) {
			lengths[i] = utf8.RuneCount(flat.Bytes(row))
		}
	}
	longest := slices.Max(lengths)
	for i := 0; i < len(operands) && err == nil; i++ {
		if lengths[i] < longest {
			operands[i], err = f.build.Call("rpad", at, operands[i], expr.Constant(types.Int, int32(longest)))
		}
	}
	return err
}
