package connect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gosql/gosql/internal/connect/pb"
	"github.com/gosql/gosql/internal/frame"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/sql/spark"
)

func (t *translator) expr(e *pb.Expression) spec.Expr {
	switch kind := e.GetExprType().(type) {
	case *pb.Expression_Literal_:
		return t.literal(kind.Literal)
	case *pb.Expression_UnresolvedAttribute_:
		if kind.UnresolvedAttribute.GetIsMetadataColumn() {
			return t.named(kind.UnresolvedAttribute.UnparsedIdentifier)
		}
		return t.namedIn(kind.UnresolvedAttribute.UnparsedIdentifier, tag(kind.UnresolvedAttribute.PlanId))
	case *pb.Expression_UnresolvedStar_:
		return t.namedIn(or(kind.UnresolvedStar.UnparsedTarget, "*"), tag(kind.UnresolvedStar.PlanId))
	case *pb.Expression_UnresolvedRegex_:
		if text := kind.UnresolvedRegex.ColName; len(text) > 2 && text[0] == '`' && text[len(text)-1] == '`' {
			return &frame.Matching{Star: &spec.Star{}, Pattern: text[1 : len(text)-1]}
		}
		return t.namedIn(kind.UnresolvedRegex.ColName, tag(kind.UnresolvedRegex.PlanId))
	case *pb.Expression_UnresolvedFunction_:
		f := kind.UnresolvedFunction
		return t.call(f.FunctionName, each(f.Arguments, t.expr), f.IsDistinct)
	case *pb.Expression_CallFunction:
		return t.call(strings.Join(t.name(kind.CallFunction.FunctionName), "."), each(kind.CallFunction.Arguments, t.expr), false)
	case *pb.Expression_NamedArgumentExpression:
		return &spec.NamedArgument{Name: kind.NamedArgumentExpression.Key, Expr: t.expr(kind.NamedArgumentExpression.Value)}
	case *pb.Expression_ExpressionString_:
		text := kind.ExpressionString.Expression
		parsed, err := spark.ParseExpr(text, t.syntax())
		if t.fail(errSyntax(text, err)); err == nil {
			return parsed
		}
	case *pb.Expression_Alias_:
		return t.alias(kind.Alias)
	case *pb.Expression_Cast_:
		return t.cast(kind.Cast)
	case *pb.Expression_LambdaFunction_:
		return &spec.Lambda{Body: t.expr(kind.LambdaFunction.Function), Parameters: each(kind.LambdaFunction.Arguments, variableName)}
	case *pb.Expression_UnresolvedNamedLambdaVariable_:
		return &spec.Column{Name: spec.Name{variableName(kind.UnresolvedNamedLambdaVariable)}}
	case *pb.Expression_Window_:
		return t.over(kind.Window)
	case *pb.Expression_UnresolvedExtractValue_:
		return &spec.Extract{Expr: t.expr(kind.UnresolvedExtractValue.Child), Key: t.expr(kind.UnresolvedExtractValue.Extraction)}
	case *pb.Expression_UpdateFields_:
		return t.updateField(kind.UpdateFields)
	case *pb.Expression_SubqueryExpression:
		return t.subquery(kind.SubqueryExpression)
	case *pb.Expression_SortOrder_:
		t.fail(sqlerr.New("UNSUPPORTED_EXPR_FOR_OPERATOR", "Only a sort takes a column with an order."))
	default:
		t.fail(refusal(e))
	}
	return &spec.Literal{}
}

// optional is expr for one that may be left out.
func (t *translator) optional(e *pb.Expression) spec.Expr {
	if e == nil {
		return nil
	}
	return t.expr(e)
}

func (t *translator) named(text string) spec.Expr { return t.namedIn(text, 0) }

func (t *translator) namedIn(text string, of spec.Tag) spec.Expr {
	e, err := frame.Named(nowhere, text, of)
	if t.fail(err); err != nil {
		return &spec.Literal{}
	}
	return e
}

// variableName keeps a lambda's variable, which the client has named, from hiding a column.
func variableName(v *pb.Expression_UnresolvedNamedLambdaVariable) string {
	return "(" + strings.Join(v.GetNameParts(), ".") + ")"
}

func (t *translator) alias(a *pb.Expression_Alias) *spec.As {
	as := &spec.As{Expr: t.expr(a.GetExpr()), Metadata: a.GetMetadata()}
	if len(a.GetName()) == 0 {
		t.fail(errInvalidPlan("An alias has no name."))
		return as
	}
	if inner, ok := as.Expr.(*spec.As); ok { // A generator must stand right beneath its names.
		as.Expr, as.Metadata = inner.Expr, cmp.Or(as.Metadata, inner.Metadata)
	}
	as.Name, as.MoreNames = a.Name[0], a.Name[1:]
	return as
}

func (t *translator) cast(c *pb.Expression_Cast) spec.Expr {
	cast := &spec.Cast{Expr: t.expr(c.Expr), Try: c.EvalMode == pb.Expression_Cast_EVAL_MODE_TRY}
	if !cast.Try && c.EvalMode != pb.Expression_Cast_EVAL_MODE_UNSPECIFIED {
		t.fail(sqlerr.Unsupported("a cast in %s", c.EvalMode))
	}
	if c.GetType() != nil {
		cast.Type = t.dataType(c.GetType())
		return cast
	}
	var err error
	cast.Type, err = spark.ParseType(c.GetTypeStr(), t.syntax())
	t.fail(errSyntax(c.GetTypeStr(), err))
	return cast
}

// ownNames has the calls that clients name otherwise than the parser does.
var ownNames = map[string]string{"==": "=", "!": "not", "<>": "!=", "product": function.Product}

// flagPositions has the window functions whose last argument may say whether to ignore NULLs.
var flagPositions = map[string]int{"nth_value": 2, "lag": 3, "lead": 3}

func (t *translator) call(name string, args []spec.Expr, distinct bool) spec.Expr {
	name = strings.ToLower(name)
	call := &spec.Call{Name: cmp.Or(ownNames[name], name), Args: args, Distinct: distinct, Spelled: true}
	switch flag, hasFlag := flagPositions[name]; {
	case name == "when":
		choice := &spec.Case{}
		for pair := range slices.Chunk(args, 2) {
			if len(pair) == 1 {
				choice.Else = pair[0]
			} else {
				choice.Branches = append(choice.Branches, spec.Branch{When: pair[0], Then: pair[1]})
			}
		}
		return choice
	case name == "in" && len(args) > 0:
		return &spec.In{Expr: args[0], List: args[1:]}
	case hasFlag && len(args) == flag+1:
		if ignores, ok := args[flag].(*spec.Literal); ok && ignores.Type.Kind == types.KindBoolean {
			call.Args, call.IgnoreNulls = args[:flag], ignores.Int != 0
		}
	}
	return call
}

func (t *translator) sortKey(order *pb.Expression_SortOrder) spec.SortKey {
	descending := order.GetDirection() == pb.Expression_SortOrder_SORT_DIRECTION_DESCENDING
	nulls := order.GetNullOrdering()
	return spec.SortKey{
		Expr: t.expr(order.GetChild()), Descending: descending,
		NullsFirst: nulls == pb.Expression_SortOrder_SORT_NULLS_FIRST || nulls == pb.Expression_SortOrder_SORT_NULLS_UNSPECIFIED && !descending,
	}
}

func (t *translator) over(w *pb.Expression_Window) spec.Expr {
	call, ok := t.expr(w.WindowFunction).(*spec.Call)
	if !ok {
		t.fail(sqlerr.New("UNSUPPORTED_EXPR_FOR_WINDOW", "Only a window function or an aggregate function takes a window."))
		return &spec.Literal{}
	}
	window := &spec.Window{PartitionBy: each(w.PartitionSpec, t.expr), OrderBy: each(w.OrderSpec, t.sortKey)}
	if f := w.FrameSpec; f.GetFrameType() != pb.Expression_Window_WindowFrame_FRAME_TYPE_UNDEFINED {
		window.Frame = &spec.Frame{
			Range:  f.FrameType == pb.Expression_Window_WindowFrame_FRAME_TYPE_RANGE,
			Bounds: [2]spec.Bound{t.bound(f.Lower, spec.UnboundedPreceding), t.bound(f.Upper, spec.UnboundedFollowing)},
		}
	}
	return &spec.Over{Call: call, Window: window}
}

func (t *translator) bound(b *pb.Expression_Window_WindowFrame_FrameBoundary, unbounded spec.BoundKind) spec.Bound {
	switch {
	case b.GetCurrentRow():
		return spec.Bound{Kind: spec.CurrentRow}
	case b.GetUnbounded():
		return spec.Bound{Kind: unbounded}
	}
	offset := t.expr(b.GetValue())
	if l, ok := offset.(*spec.Literal); ok && l.Type.Kind == types.KindLong && l.Int == int64(int32(l.Int)) {
		l.Type = types.Int // which can move a date
	}
	return spec.Bound{Kind: spec.Following, Offset: offset}
}

func (t *translator) updateField(u *pb.Expression_UpdateFields) spec.Expr {
	path, ok := t.named(u.FieldName).(*spec.Column)
	if !ok {
		t.fail(sqlerr.New("INVALID_ATTRIBUTE_NAME_SYNTAX", "%q is no field's name.", u.FieldName))
		return &spec.Literal{}
	}
	return &spec.UpdateField{Struct: t.expr(u.StructExpression), Path: path.Name, Value: t.optional(u.ValueExpression)}
}

func (t *translator) subquery(s *pb.SubqueryExpression) spec.Expr {
	kind, ok := map[pb.SubqueryExpression_SubqueryType]spec.SubqueryKind{
		pb.SubqueryExpression_SUBQUERY_TYPE_SCALAR: spec.ScalarSubquery,
		pb.SubqueryExpression_SUBQUERY_TYPE_EXISTS: spec.ExistsSubquery,
		pb.SubqueryExpression_SUBQUERY_TYPE_IN:     spec.InSubquery,
	}[s.SubqueryType]
	if !ok {
		t.fail(sqlerr.Unsupported("a table as a function's argument"))
	}
	values, query := each(s.InSubqueryValues, t.expr), t.references[s.PlanId]
	delete(t.references, s.PlanId) // so that a plan cannot hold itself
	defer func() { t.references[s.PlanId] = query }()
	return &spec.Subquery{Kind: kind, Query: t.relation(query), Values: values}
}
