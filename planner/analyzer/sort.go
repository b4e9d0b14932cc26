package analyzer

import (
	"math"
	"strings"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

func (f frame) sort(sort *spec.Sort) (*relation, error) {
	input, err := f.relation(sort.Input)
	if err != nil {
		return nil, err
	}
	r, columns := f.resolver(input, orderByClause), input.columns()
	var keys []expr.SortKey
	for _, key := range sort.Keys {
		values := make([]expr.Expr, 1)
		switch ordinal, isOrdinal := key.Expr.(*spec.Ordinal); {
		case len(sort.Keys) == 1 && r.isKeywordAll(key.Expr):
			values = expr.List(columns)
		case isOrdinal:
			if err = checkOrdinal(ordinal, len(columns), "ORDER"); err == nil {
				values[0] = columns[ordinal.Position-1]
			}
		default:
			values[0], err = r.above(key.Expr)
		}
		for _, value := range values {
			if err == nil && value.Type().Contains(types.KindMap) {
				err = sqlerr.New("DATATYPE_MISMATCH.INVALID_ORDERING_TYPE", "Values of the type %q have no order.", value.Type().SQL())
			}
			keys = append(keys, expr.SortKey{Expr: value, Descending: key.Descending, NullsFirst: key.NullsFirst})
		}
		if err != nil {
			return nil, sqlerr.Place(err, f.at(key.Expr))
		}
	}
	if len(keys) > 0 {
		input.node = &plan.Sort{Input: input.node, Keys: keys, Within: sort.Within}
	}
	return input, nil
}

func (f frame) repartition(written *spec.Repartition) (*relation, error) {
	input, err := f.relation(written.Input)
	if err != nil {
		return nil, err
	}
	node := &plan.Repartition{Input: input.node, Count: written.Count, Coalesce: written.Coalesce}
	for _, key := range written.Keys {
		value, err := f.resolver(input, whereClause).above(key)
		if err != nil {
			return nil, err
		}
		node.Keys = append(node.Keys, value)
	}
	input.node = node
	return input, nil
}

// isKeywordAll reports whether e is the ALL of GROUP BY ALL or ORDER BY ALL, which a column of that name overrides.
func (r *resolver) isKeywordAll(e spec.Expr) bool {
	column, ok := e.(*spec.Column)
	if !ok || len(column.Name) != 1 || !strings.EqualFold(column.Name[0], "all") || r.aliases.named("all") != nil {
		return false
	}
	b := r.input.block
	return r.input.named("all") == nil && (r.clause != orderByClause || b == nil || b.input.named("all") == nil)
}

func checkOrdinal(ordinal *spec.Ordinal, columns int, clause string) error {
	if ordinal.Position < 1 || ordinal.Position > columns {
		return sqlerr.New(clause+"_BY_POS_OUT_OF_RANGE",
			"%s BY position %d is not in select list (valid range is [1, %d]).", clause, ordinal.Position, columns)
	}
	return nil
}

func (f frame) limit(limit *spec.Limit) (*relation, error) {
	input, err := f.relation(limit.Input)
	if err != nil {
		return nil, err
	}
	node := &plan.Limit{Input: input.node}
	if node.Count, err = f.rowCount(limit.Count, "LIMIT", plan.NoLimit); err != nil {
		return nil, err
	}
	if node.Offset, err = f.rowCount(limit.Offset, "OFFSET", 0); err != nil {
		return nil, err
	}
	input.node = node
	return input, nil
}

func isBound(e spec.Expr) bool {
	_, ok := e.(*spec.Value)
	return ok
}

func (f frame) rowCount(e spec.Expr, keyword string, absent int64) (int64, error) {
	if e == nil {
		return absent, nil
	}
	resolved, err := f.constants().expr(e)
	if err != nil {
		return 0, err
	}
	var kind, problem string
	switch value, err := evaluate(resolved); {
	case err != nil:
		return 0, err
	case value == nil:
		kind, problem = "IS_UNFOLDABLE", "must be a constant"
	case value.Type.Kind == types.KindLong && isBound(e) && !value.IsNull(0) && value.Int(0) >= 0: // as database/sql gives all integers
		return min(value.Int(0), math.MaxInt32), nil
	case value.Type.Kind != types.KindInt:
		kind, problem = "DATA_TYPE", "must be an INT, but is "+value.Type.SQL()
	case value.IsNull(0):
		kind, problem = "IS_NULL", "must not be NULL"
	case value.Values[int32]()[0] < 0:
		kind, problem = "IS_NEGATIVE", "must not be negative"
	default:
		return int64(value.Values[int32]()[0]), nil
	}
	return 0, sqlerr.Place(sqlerr.New("INVALID_LIMIT_LIKE_EXPRESSION."+kind, "The %s %q %s.", keyword, f.text(e), problem), f.at(e))
}
