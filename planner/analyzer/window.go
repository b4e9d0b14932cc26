package analyzer

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/internal/window"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
)

// windowFunctions gives the fewest and the most arguments of the functions that need OVER.
var windowFunctions = map[string][2]int{
	"row_number": {0, 0}, "rank": {0, math.MaxInt}, "dense_rank": {0, math.MaxInt}, "percent_rank": {0, math.MaxInt}, "cume_dist": {0, 0},
	"ntile": {0, 1}, "lag": {1, 3}, "lead": {1, 3}, "nth_value": {2, 2},
}

func isWindowFunction(name string) bool {
	_, ok := windowFunctions[name]
	return ok
}

func errNoOver(name string) error {
	return sqlerr.New("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", "The window function %s needs an OVER clause.", quote(name))
}

func (r *resolver) over(written *spec.Over) (_ expr.Expr, err error) {
	call, w := written.Call, written.Window
	switch {
	case w.Undefined != "":
		return nil, sqlerr.New("MISSING_WINDOW_SPECIFICATION", "No WINDOW clause defines the window %s.", quote(w.Undefined))
	case r.clause == aggregateFilter:
		return nil, sqlerr.New("INVALID_AGGREGATE_FILTER.CONTAINS_WINDOW_FUNCTION", "FILTER cannot hold a window function.")
	case r.clause != selectClause && r.clause != orderByClause || r.lambda != nil:
		return nil, errMisplacedWindow()
	case call.Distinct:
		return nil, sqlerr.New("DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", "A window function cannot have DISTINCT.")
	case slices.Contains([]string{"median", "percentile_cont", "percentile_disc"}, call.Name) && (w.OrderBy != nil || !isWhole(w.Frame)):
		return nil, sqlerr.New("INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC", "The window of %s can have neither ORDER BY nor a frame.", quote(call.Name))
	}
	over := &expr.Over{Function: &window.Call{Name: call.Name, Result: types.Int, IgnoreNulls: call.IgnoreNulls}}
	if over.PartitionBy, err = r.exprs(w.PartitionBy); err != nil {
		return nil, err
	}
	if over.OrderBy, err = r.sortKeys(w.OrderBy); err != nil {
		return nil, err
	}
	for _, key := range over.Children() {
		if key.Type().Contains(types.KindMap) {
			return nil, sqlerr.New("DATATYPE_MISMATCH.INVALID_ORDERING_TYPE", "A window cannot partition or order by %q.", key.Type().SQL())
		}
	}
	if isWindowFunction(call.Name) {
		err = r.windowFunction(call, over)
	} else {
		err = r.windowAggregate(call, over)
	}
	if err != nil {
		return nil, err
	}
	over.Function.Args = len(over.Inputs)
	frame := frameOf(call.Name, w)
	if own := ownFrame(call.Name); own != nil && w.Frame != nil && (*w.Frame != *own || call.Name == "lag" || call.Name == "lead") {
		return nil, sqlerr.New("WINDOW_FUNCTION_AND_FRAME_MISMATCH", "The window function %s takes no frame but its own.", quote(call.Name))
	}
	return over, r.windowFrame(frame, over)
}

func isWhole(frame *spec.Frame) bool {
	return frame == nil || frame.Bounds[0].Kind == spec.UnboundedPreceding && frame.Bounds[1].Kind == spec.UnboundedFollowing
}

func errMisplacedWindow() error {
	return sqlerr.New("UNSUPPORTED_EXPR_FOR_OPERATOR", "A window function can only stand in a select list or in ORDER BY. Compute it in a subquery first.")
}

func (r *resolver) windowAggregate(call *spec.Call, over *expr.Over) error {
	if call.Native == nil && !IsBuiltin(call.Name) {
		definition, err := r.userFunction(call.Name)
		if err != nil {
			return err
		}
		call = bindNative(call, definition)
	}
	if !isAggregate(call) {
		if _, known := arityOf(call.Name); !known {
			return errUnresolvedRoutine(call.Name)
		}
		return sqlerr.New("UNSUPPORTED_EXPR_FOR_WINDOW", "%s is neither a window function nor an aggregate function.", quote(call.Name))
	}
	aggregation, err := r.aggregation(call)
	if err != nil {
		return err
	}
	if call.Filter != nil {
		return sqlerr.Unsupported("FILTER on a window aggregate, which Spark refuses too")
	}
	over.Inputs, over.Function.Aggregate, over.Function.Result = aggregation.Args, aggregation.Function, aggregation.Type()
	return nil
}

func (r *resolver) windowFunction(call *spec.Call, over *expr.Over) error {
	f, arity := over.Function, windowFunctions[call.Name]
	takesValue := arity[0] > 0
	args, err := r.exprs(call.Args)
	switch {
	case err != nil:
		return err
	case len(args) < arity[0] || len(args) > arity[1]:
		return errArgumentCount(call.Name, strconv.Itoa(arity[0])+" to "+strconv.Itoa(arity[1]), len(args))
	case call.Filter != nil || call.IgnoreNulls && !takesValue:
		return errCallSyntax(call.Name, "FILTER or IGNORE NULLS")
	case len(over.OrderBy) == 0:
		return sqlerr.New("WINDOW_FUNCTION_FRAME_NOT_ORDERED", "The window function %s needs an ORDER BY in its window.", quote(call.Name))
	}
	if f.N = 1; takesValue {
		f.Result, over.Inputs, args = args[0].Type(), args[:1:1], args[1:]
	}
	if len(args) > 0 && arity[1] != math.MaxInt {
		if f.N, err = r.windowConstant(call.Name, args[0]); err != nil {
			return err
		}
	}
	switch call.Name {
	case "percent_rank", "cume_dist":
		f.Result = types.Double
	case "ntile", "nth_value":
		if f.N < 1 {
			return sqlerr.New("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "The number that %s takes must be positive, but is %d.", quote(call.Name), f.N)
		}
	case "lag", "lead":
		if call.Name == "lag" {
			f.N = -f.N
		}
		otherwise := expr.Expr(expr.Null(f.Result))
		if len(args) > 1 {
			otherwise, err = r.build.Cast(args[1], f.Result, r.at(call))
		}
		over.Inputs = append(over.Inputs, otherwise)
	}
	return err
}

func (r *resolver) windowConstant(name string, arg expr.Expr) (int64, error) {
	value, err := evaluate(arg)
	switch {
	case err != nil:
		return 0, err
	case value == nil:
		return 0, sqlerr.New("DATATYPE_MISMATCH.NON_FOLDABLE_INPUT", "The number that %s takes must be a constant.", quote(name))
	case !value.Type.IsIntegral() || value.IsNull(0) || value.Int(0) != int64(int32(value.Int(0))):
		return 0, sqlerr.New("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "The number that %s takes must be an INT.", quote(name))
	}
	return value.Int(0), nil
}

// ownFrame returns the frame of a function that takes no other, or nil.
func ownFrame(name string) *spec.Frame {
	if !isWindowFunction(name) || name == "nth_value" {
		return nil
	}
	return &spec.Frame{Range: name == "cume_dist", Bounds: [2]spec.Bound{1: {Kind: spec.CurrentRow}}}
}

func frameOf(name string, w *spec.Window) *spec.Frame {
	switch {
	case w.Frame != nil:
		return w.Frame
	case ownFrame(name) != nil:
		return ownFrame(name)
	case len(w.OrderBy) > 0:
		return &spec.Frame{Range: true, Bounds: [2]spec.Bound{1: {Kind: spec.CurrentRow}}}
	}
	return &spec.Frame{Bounds: [2]spec.Bound{1: {Kind: spec.UnboundedFollowing}}}
}

func errFrame(kind, message string) error {
	return sqlerr.New("DATATYPE_MISMATCH."+kind, "%s", message)
}

func (r *resolver) windowFrame(frame *spec.Frame, over *expr.Over) error {
	if frame.Bounds[0].Kind == spec.UnboundedFollowing || frame.Bounds[1].Kind == spec.UnboundedPreceding {
		return errFrame("SPECIFIED_WINDOW_FRAME_INVALID_BOUND", "A frame cannot start at UNBOUNDED FOLLOWING or end at UNBOUNDED PRECEDING.")
	}
	var offsets []expr.Expr
	for side, written := range frame.Bounds {
		bound := &over.Function.Frame[side]
		if written.Kind == spec.UnboundedPreceding || written.Kind == spec.UnboundedFollowing {
			continue
		}
		if bound.Kind = window.ByRows; frame.Range {
			if bound.Kind = window.ByPeers; len(over.OrderBy) == 0 {
				return errFrame("RANGE_FRAME_WITHOUT_ORDER", "A RANGE frame needs an ORDER BY.")
			}
		}
		if written.Kind == spec.CurrentRow {
			continue
		}
		offset, err := r.frameOffset(written)
		if err != nil {
			return err
		}
		if offsets = append(offsets, offset); frame.Range {
			bound.Kind, err = window.ByValue, r.rangeBound(over, offset)
		} else if value := offset.(*expr.Literal).Value; value.Type.IsIntegral() && value.Int(0) == int64(int32(value.Int(0))) {
			bound.Rows = value.Int(0)
		} else {
			err = errFrame("SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", "A ROWS frame takes INT offsets.")
		}
		if err != nil {
			return err
		}
	}
	if len(offsets) == 2 {
		if backwards, err := r.build.Call(">", sqlerr.Span{}, offsets...); err == nil && expr.IsBool(expr.Rewrite(backwards, expr.Fold), true) {
			return errFrame("SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON", "The frame starts after its end.")
		}
	}
	return nil
}

// frameOffset returns how far a bound lies after the current row, as a literal.
func (r *resolver) frameOffset(bound spec.Bound) (expr.Expr, error) {
	offset, err := r.constants().expr(bound.Offset)
	if err != nil {
		return nil, err
	}
	if offset.Type().Kind == types.KindString { // such as 'inf'
		if offset, err = r.build.Cast(offset, types.Double, r.at(bound.Offset)); err != nil {
			return nil, err
		}
	}
	if t := offset.Type(); !t.IsNumeric() && !t.IsInterval() {
		return nil, errFrame("SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", "A frame's offset must be a number or an interval.")
	}
	if bound.Kind == spec.Preceding {
		offset = expr.Apply("negative", offset)
	}
	value, err := evaluate(offset)
	if err == nil && (value == nil || value.IsNull(0)) {
		err = errFrame("SPECIFIED_WINDOW_FRAME_WITHOUT_FOLDABLE", "A frame's offset must be a constant that is not NULL.")
	}
	return &expr.Literal{Value: value}, err
}

// rangeBound adds to the inputs the value of the sort key at an offset.
func (r *resolver) rangeBound(over *expr.Over, offset expr.Expr) (err error) {
	if len(over.OrderBy) > 1 {
		return errFrame("RANGE_FRAME_MULTI_ORDER", "A RANGE frame with an offset needs exactly one sort key.")
	}
	key := over.OrderBy[0]
	switch t, by := key.Expr.Type(), offset.Type(); {
	case t.IsNumeric() && by.IsNumeric():
		if offset, err = r.build.Cast(offset, t, sqlerr.Span{}); err != nil {
			return err
		}
	case t.Kind == types.KindDate && (by.Kind == types.KindInt || by.Kind == types.KindYearMonth || by.Equal(types.Interval(types.Day, types.Day))):
	case t.IsDatetime() && t.Kind != types.KindDate && by.IsInterval(), t.IsInterval() && t.Kind == by.Kind:
	default:
		return errFrame("RANGE_FRAME_INVALID_TYPE", "A RANGE frame cannot move a sort key of "+t.SQL()+" by "+by.SQL()+".")
	}
	operator := "+"
	if key.Descending {
		operator = "-"
	}
	value, err := r.build.Call(operator, sqlerr.Span{}, key.Expr, offset)
	if err == nil && value.Type().Scale != key.Expr.Type().Scale {
		value, err = r.build.Cast(value, key.Expr.Type(), sqlerr.Span{})
	}
	over.Inputs = append(slices.Clip(over.Inputs), value)
	return err
}

// filterBeforeWindows applies HAVING beneath a select list with window functions, which see only the rows that pass.
func (b *block) filterBeforeWindows(condition expr.Expr) error {
	definitions := plan.Definitions(b.project.Items)
	condition = mapColumns(condition, func(column *expr.Column) expr.Expr {
		if definition := definitions[column.ID]; definition != nil {
			return definition
		}
		return column
	})
	if expr.HasWindow(condition) {
		return errMisplacedWindow()
	}
	b.project.Input = &plan.Filter{Input: b.project.Input, Condition: condition}
	return nil
}

// over writes a window function with its whole window, as Spark does.
func (w *nameWriter) over(over *spec.Over) {
	call, frame := over.Call, frameOf(over.Call.Name, over.Window)
	switch call.Name {
	case "rank", "dense_rank", "percent_rank":
		w.WriteString(strings.ToUpper(call.Name) + "()")
	case "lag", "lead":
		defaults := []spec.Expr{nil, &spec.Literal{Type: types.Int, Int: 1}, &spec.Literal{}}
		args := append(slices.Clip(call.Args), defaults[len(call.Args):]...)
		w.form(call.Name+"(?, ?, ?)", args...)
		if offset, ok := args[1].(*spec.Literal); ok && call.Name == "lag" {
			args[1] = &spec.Literal{Type: offset.Type, Int: -offset.Int}
		}
		frame = &spec.Frame{Bounds: [2]spec.Bound{{Kind: spec.Following, Offset: args[1]}, {Kind: spec.Following, Offset: args[1]}}}
	default:
		if w.call(call); call.Name == "nth_value" && call.IgnoreNulls {
			w.WriteString(" ignore nulls")
		}
	}
	if w.WriteString(" OVER ("); len(over.Window.PartitionBy) > 0 {
		w.WriteString("PARTITION BY ")
		w.list(over.Window.PartitionBy)
		w.WriteString(" ")
	}
	w.orderBy(over.Window.OrderBy)
	w.WriteString([]string{"", " "}[min(len(over.Window.OrderBy), 1)] + []string{"ROWS", "RANGE"}[vector.Bit(frame.Range)])
	for side, bound := range frame.Bounds {
		w.WriteString([]string{" BETWEEN ", " AND "}[side])
		switch bound.Kind {
		case spec.Preceding:
			if frame.Range {
				w.form("(- ?) FOLLOWING", bound.Offset)
			} else {
				w.form("? PRECEDING", bound.Offset)
			}
		case spec.Following:
			w.form("? FOLLOWING", bound.Offset)
		default:
			w.WriteString(map[spec.BoundKind]string{spec.UnboundedPreceding: "UNBOUNDED PRECEDING", spec.CurrentRow: "CURRENT ROW", spec.UnboundedFollowing: "UNBOUNDED FOLLOWING"}[bound.Kind])
		}
	}
	w.WriteString(")")
}
