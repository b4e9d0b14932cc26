package connect

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/frame"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
)

func (t *translator) relation(r *pb.Relation) spec.Relation {
	// A subquery can name one relation many times, at each of many levels.
	if t.relations++; t.relations > analyzer.MaxRepeats {
		t.fail(sqlerr.New("STATEMENT_TOO_COMPLEX", "The plan has more than %d steps. Cut it with localCheckpoint.", analyzer.MaxRepeats))
	}
	if t.err != nil {
		return &spec.OneRow{}
	}
	if kept := t.session.persistedAs(r); kept != nil {
		t.readsNames = true
		return kept.Relation()
	}
	t.readsNames = t.readsNames || r.GetSql() != nil || r.GetWithRelations() != nil || r.GetCatalog() != nil || r.GetRead().GetNamedTable() != nil
	relation := t.untagged(r)
	if tag := tagOf(r); tag != 0 {
		return &spec.Tagged{Input: relation, Tag: tag}
	}
	return relation
}

func (t *translator) of(r *pb.Relation) frame.Of { return frame.Of{Input: t.relation(r)} }

func (t *translator) untagged(r *pb.Relation) spec.Relation {
	switch kind := r.GetRelType().(type) {
	case *pb.Relation_Read:
		return t.read(r, kind.Read)
	case *pb.Relation_Sql:
		return t.statement(kind.Sql).relation
	case *pb.Relation_WithRelations:
		return t.withRelations(kind.WithRelations)
	case *pb.Relation_LocalRelation:
		return t.local(kind.LocalRelation)
	case *pb.Relation_ChunkedCachedLocalRelation:
		return t.uploaded(kind.ChunkedCachedLocalRelation)
	case *pb.Relation_CachedRemoteRelation:
		return t.built(t.session.checkpointed(kind.CachedRemoteRelation.RelationId))
	case *pb.Relation_Range:
		args := []spec.Expr{integer(types.Long, kind.Range.GetStart()), integer(types.Long, kind.Range.End), integer(types.Long, kind.Range.Step)}
		if partitions := kind.Range.NumPartitions; partitions != nil {
			args = append(args, integer(types.Int, *partitions))
		}
		return &spec.TableFunction{Name: "range", Args: args}
	case *pb.Relation_UnresolvedTableValuedFunction:
		f := kind.UnresolvedTableValuedFunction
		return &spec.TableFunction{Name: strings.ToLower(f.FunctionName), Args: each(f.Arguments, t.expr)}
	case *pb.Relation_Catalog:
		return t.catalog(r, kind.Catalog)

	case *pb.Relation_Project:
		input := frame.Of{Input: &spec.OneRow{}}
		if kind.Project.Input != nil {
			input = t.of(kind.Project.Input)
		}
		return input.Select(each(kind.Project.Expressions, t.expr)...)
	case *pb.Relation_WithColumns:
		return t.withColumns(kind.WithColumns)
	case *pb.Relation_WithColumnsRenamed:
		return t.rename(kind.WithColumnsRenamed)
	case *pb.Relation_Drop:
		return t.of(kind.Drop.Input).Drop(kind.Drop.ColumnNames, each(kind.Drop.Columns, t.expr)...)
	case *pb.Relation_ToDf:
		return &spec.Alias{Input: t.relation(kind.ToDf.Input), Columns: append([]string{}, kind.ToDf.ColumnNames...)}
	case *pb.Relation_ToSchema:
		return t.of(kind.ToSchema.Input).To(columnsOf(t.dataType(kind.ToSchema.Schema)))
	case *pb.Relation_SubqueryAlias:
		return &spec.Alias{Input: t.relation(kind.SubqueryAlias.Input), Name: kind.SubqueryAlias.Alias}

	case *pb.Relation_Filter:
		return &spec.Filter{Input: t.relation(kind.Filter.Input), Condition: t.expr(kind.Filter.Condition)}
	case *pb.Relation_Sort:
		return &spec.Sort{Input: t.relation(kind.Sort.Input), Keys: each(kind.Sort.Order, t.sortKey), Within: !kind.Sort.GetIsGlobal()}
	case *pb.Relation_Limit:
		return &spec.Limit{Input: t.relation(kind.Limit.Input), Count: integer(types.Int, kind.Limit.Limit)}
	case *pb.Relation_Offset:
		return &spec.Limit{Input: t.relation(kind.Offset.Input), Offset: integer(types.Int, kind.Offset.Offset)}
	case *pb.Relation_Tail:
		input := t.of(kind.Tail.Input)
		return t.eagerly(func() (spec.Relation, error) { return input.Tail(t.ctx, t.engine, int(kind.Tail.Limit)) })
	case *pb.Relation_Deduplicate:
		if kind.Deduplicate.GetWithinWatermark() {
			t.fail(sqlerr.Unsupported("streaming (dropDuplicatesWithinWatermark)"))
		}
		return t.of(kind.Deduplicate.Input).DropDuplicates(kind.Deduplicate.ColumnNames)
	case *pb.Relation_Sample:
		return t.sample(kind.Sample)
	case *pb.Relation_Repartition:
		count := int(kind.Repartition.NumPartitions)
		return t.built(&spec.Repartition{Input: t.relation(kind.Repartition.Input), Count: count, Coalesce: !kind.Repartition.GetShuffle()}, frame.CheckPartitions(count, 1))
	case *pb.Relation_RepartitionByExpression:
		return t.repartitionBy(kind.RepartitionByExpression)
	case *pb.Relation_Hint: // None changes a result.
		return t.relation(kind.Hint.Input)
	case *pb.Relation_CollectMetrics:
		return t.observe(r, kind.CollectMetrics)

	case *pb.Relation_Join:
		j := kind.Join
		return &spec.Join{Kind: t.joinKind(j.JoinType), Left: t.relation(j.Left), Right: t.relation(j.Right), On: t.optional(j.JoinCondition), Using: j.UsingColumns}
	case *pb.Relation_LateralJoin:
		j := kind.LateralJoin
		return &spec.Join{Kind: t.joinKind(j.JoinType), Left: t.relation(j.Left), Right: t.relation(j.Right), On: t.optional(j.JoinCondition), Lateral: true}
	case *pb.Relation_SetOp:
		return t.setOperation(kind.SetOp)
	case *pb.Relation_Aggregate:
		return t.aggregate(r, kind.Aggregate)
	case *pb.Relation_Unpivot:
		return t.unpivot(kind.Unpivot)
	case *pb.Relation_Transpose:
		input, index := t.of(kind.Transpose.Input), append(each(kind.Transpose.IndexColumns, t.expr), nil)[0]
		return t.eagerly(func() (spec.Relation, error) { return input.Transpose(t.ctx, t.engine, index) })

	case *pb.Relation_ShowString:
		layout := (*frame.Excerpt).Table
		if kind.ShowString.Vertical {
			layout = (*frame.Excerpt).Vertical
		}
		return t.show(kind.ShowString, "show_string", layout)
	case *pb.Relation_HtmlString:
		return t.show(kind.HtmlString, "html_string", (*frame.Excerpt).HTML)
	}
	return t.statistic(r)
}

func (t *translator) withColumns(w *pb.WithColumns) spec.Relation {
	added, names := each(w.Aliases, t.alias), map[string]bool{}
	for _, column := range added {
		if names[strings.ToLower(column.Name)] {
			t.fail(sqlerr.New("COLUMN_ALREADY_EXISTS", "The column %s is given twice.", spec.Name{column.Name}))
		}
		names[strings.ToLower(column.Name)] = true
	}
	return t.of(w.Input).WithColumns(added...)
}

func (t *translator) rename(r *pb.WithColumnsRenamed) spec.Relation {
	relation := t.relation(r.Input)
	for _, rename := range r.Renames { // Each sees the names that those before it gave.
		relation = frame.Of{Input: relation}.Rename(frame.Renaming{From: rename.ColName, To: rename.NewColName})
	}
	for from, to := range r.RenameColumnsMap { //nolint:staticcheck // Clients before 4.0 send it.
		relation = frame.Of{Input: relation}.Rename(frame.Renaming{From: from, To: to})
	}
	return relation
}

func (t *translator) sample(s *pb.Sample) spec.Relation {
	input, seed := t.of(s.Input), or(s.Seed, rand.Int64())
	if s.DeterministicOrder {
		input.Input = input.InFixedOrder()
	}
	if s.GetWithReplacement() {
		return t.built(input.Resample(s.UpperBound-s.LowerBound, seed))
	}
	return t.built(input.Sample(s.LowerBound, s.UpperBound, seed))
}

func (t *translator) repartitionBy(r *pb.RepartitionByExpression) spec.Relation {
	result := &spec.Repartition{Input: t.relation(r.Input), Count: int(r.GetNumPartitions())}
	t.fail(frame.CheckPartitions(result.Count, 0))
	if len(r.PartitionExprs) == 0 || r.PartitionExprs[0].GetSortOrder() == nil {
		result.Keys = each(r.PartitionExprs, t.expr)
		return result
	}
	// A sort leaves its rows in ranges.
	result.Input = &spec.Sort{Input: result.Input, Keys: each(r.PartitionExprs, func(e *pb.Expression) spec.SortKey { return t.sortKey(e.GetSortOrder()) })}
	if result.Coalesce = true; result.Count == 0 {
		return result.Input
	}
	return result
}

var joinKinds = map[pb.Join_JoinType]spec.JoinKind{
	pb.Join_JOIN_TYPE_UNSPECIFIED: spec.InnerJoin, pb.Join_JOIN_TYPE_INNER: spec.InnerJoin, pb.Join_JOIN_TYPE_CROSS: spec.InnerJoin,
	pb.Join_JOIN_TYPE_LEFT_OUTER: spec.LeftJoin, pb.Join_JOIN_TYPE_RIGHT_OUTER: spec.RightJoin, pb.Join_JOIN_TYPE_FULL_OUTER: spec.FullJoin,
	pb.Join_JOIN_TYPE_LEFT_SEMI: spec.SemiJoin, pb.Join_JOIN_TYPE_LEFT_ANTI: spec.AntiJoin,
}

func (t *translator) joinKind(given pb.Join_JoinType) spec.JoinKind {
	kind, ok := joinKinds[given]
	if !ok {
		t.fail(sqlerr.Unsupported("the join type %s", given))
	}
	return kind
}

func (t *translator) setOperation(s *pb.SetOperation) spec.Relation {
	op := &spec.SetOperation{Left: t.relation(s.LeftInput), Right: t.relation(s.RightInput), All: s.GetIsAll()}
	switch {
	case s.SetOpType == pb.SetOperation_SET_OP_TYPE_UNION && s.GetByName():
		union := frame.Of{Input: op.Left}.UnionByName(op.Right, s.GetAllowMissingColumns())
		if op.All {
			return union
		}
		return &spec.Distinct{Input: union}
	case s.SetOpType == pb.SetOperation_SET_OP_TYPE_UNION:
		// No column is known by a tag from beneath a union, so a chain of them can be analyzed as one.
		if tagged, ok := op.Left.(*spec.Tagged); ok {
			op.Left = tagged.Input
		}
	case s.SetOpType == pb.SetOperation_SET_OP_TYPE_INTERSECT && !s.GetByName():
		op.Kind = spec.Intersect
	case s.SetOpType == pb.SetOperation_SET_OP_TYPE_EXCEPT && !s.GetByName():
		op.Kind = spec.Except
	default:
		t.fail(errInvalidPlan("There is no set operation %s, by name or by position.", s.SetOpType))
	}
	return op
}

func (t *translator) aggregate(r *pb.Relation, a *pb.Aggregate) spec.Relation {
	input, keys, columns := t.of(a.Input), each(a.GroupingExpressions, t.expr), each(a.AggregateExpressions, t.expr)
	var sets frame.Sets
	switch a.GroupType {
	case pb.Aggregate_GROUP_TYPE_ROLLUP:
		sets = spec.Rollup
	case pb.Aggregate_GROUP_TYPE_CUBE:
		sets = spec.Cube
	case pb.Aggregate_GROUP_TYPE_GROUPING_SETS:
		all := &spec.GroupingSets{Keys: slices.Clone(keys)}
		for _, set := range a.GroupingSets {
			var members []int
			for _, key := range set.GroupingSet {
				members, all.Keys = append(members, len(all.Keys)), append(all.Keys, t.expr(key))
			}
			all.Sets = append(all.Sets, members)
		}
		return &spec.Aggregate{Input: input.Input, GroupBy: []spec.Expr{all}, Exprs: append(keys, columns...)}
	case pb.Aggregate_GROUP_TYPE_PIVOT:
		column, values := t.expr(a.Pivot.GetCol()), each(a.Pivot.GetValues(), t.literal)
		return t.eagerly(func() (_ spec.Relation, err error) {
			if values == nil {
				values, err = t.session.remember(t.session.pivots, r, func() ([]spec.Expr, error) { return input.PivotValues(t.ctx, t.engine, column) })
			}
			return input.Pivot(keys, column, values, columns), err
		})
	}
	return t.built(input.Aggregate(keys, columns, sets))
}

func (t *translator) unpivot(u *pb.Unpivot) spec.Relation {
	var values []spec.Expr
	if u.Values != nil {
		values = append([]spec.Expr{}, each(u.Values.Values, t.expr)...)
	}
	return t.of(u.Input).Unpivot(each(u.Ids, t.expr), values, u.VariableColumnName, u.ValueColumnName)
}

type showMessage interface {
	GetInput() *pb.Relation
	GetNumRows() int32
	GetTruncate() int32
}

func (t *translator) show(s showMessage, name string, layout func(*frame.Excerpt) string) spec.Relation {
	input := t.of(s.GetInput())
	return t.eagerly(func() (spec.Relation, error) {
		excerpt, err := input.Excerpt(t.ctx, t.engine, max(int(s.GetNumRows()), 0), int(s.GetTruncate()))
		if err != nil {
			return nil, err
		}
		return oneValue(name, text(strings.ToValidUTF8(layout(excerpt), "\ufffd"))), nil
	})
}
