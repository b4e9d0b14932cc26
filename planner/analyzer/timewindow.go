package analyzer

import (
	"slices"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/spec"
)

// A call of window or session_window gives the input of its select list one more column, of the
// function's name, and then stands for that column.

func isTimeWindow(name string) bool { return name == "window" || name == "session_window" }

// selectInput resolves the input of a select list, with the column of the first such call among the keys and the items.
func (f frame) selectInput(from spec.Relation, keys, items []spec.Expr) (*relation, error) {
	windowed, err := withTimeWindow(from, keys, items)
	if err != nil {
		return nil, err
	}
	input, err := f.relation(windowed)
	if err == nil && windowed != from {
		last := &input.attributes[len(input.attributes)-1]
		last.hidden, last.metadata = true, true
	}
	return input, err
}

func withTimeWindow(input spec.Relation, keys, items []spec.Expr) (spec.Relation, error) {
	all := slices.Concat(keys, items)
	for i, e := range all {
		if ordinal, ok := e.(*spec.Ordinal); ok && 0 < ordinal.Position && ordinal.Position <= len(items) {
			all[i] = items[ordinal.Position-1]
		}
		if as, ok := all[i].(*spec.As); ok {
			all[i] = as.Expr
		}
	}
	for i, e := range all {
		switch call, _ := e.(*spec.Call); {
		case call == nil || !isTimeWindow(call.Name):
		case call.Name == "window":
			return fixedWindows(input, call)
		case i >= len(keys):
			return nil, sqlerr.Unsupported("session_window outside GROUP BY")
		default:
			return sessions(input, call, slices.Delete(slices.Clone(all[:len(keys)]), i, i+1))
		}
	}
	return input, nil
}

func extended(input spec.Relation, name string, value spec.Expr) spec.Relation {
	at := value.Span()
	return &spec.Project{At: at, Input: input, Exprs: []spec.Expr{&spec.Star{At: at}, &spec.As{At: at, Name: name, Expr: value}}}
}

func fixedWindows(input spec.Relation, call *spec.Call) (spec.Relation, error) {
	if len(call.Args) < 2 || len(call.Args) > 4 {
		return nil, errArgumentCount(call.Name, "2 to 4", len(call.Args))
	}
	args := []spec.Expr{call.Args[0]}
	for _, length := range call.Args[1:] {
		args = append(args, &spec.Cast{At: length.Span(), Expr: length, Type: types.CalendarInterval})
	}
	return extended(input, call.Name, spec.NewCall(call.At, "explode", spec.NewCall(call.At, "(time windows)", args...))), nil
}

// sessions starts a new session at each row that comes after the ends of all before it.
func sessions(input spec.Relation, call *spec.Call, keys []spec.Expr) (spec.Relation, error) {
	if len(call.Args) != 2 {
		return nil, errArgumentCount(call.Name, "2", len(call.Args))
	}
	at := call.At
	apply := func(name string, args ...spec.Expr) *spec.Call { return spec.NewCall(at, name, args...) }
	column := func(name string) spec.Expr { return &spec.Column{At: at, Name: spec.Name{name}} }
	over := func(function, argument string, window *spec.Window) spec.Expr {
		return &spec.Over{At: at, Call: apply(function, column(argument)), Window: window}
	}
	const start, end, opens, number = "(start)", "(end)", "(opens)", "(session)"
	input = extended(input, start, apply("(event time)", call.Args[0]))
	input = extended(input, end, apply("+", column(start), &spec.Cast{At: at, Expr: call.Args[1], Type: types.CalendarInterval}))
	input = &spec.Filter{At: at, Input: input, Condition: apply(">", column(end), column(start))}
	byTime := []spec.SortKey{{Expr: column(start)}}
	earlier := &spec.Frame{Bounds: [2]spec.Bound{{Kind: spec.UnboundedPreceding}, {Kind: spec.Preceding, Offset: &spec.Literal{Type: types.Int, Int: 1}}}}
	input = extended(input, opens, apply(">", column(start), over("max", end, &spec.Window{PartitionBy: keys, OrderBy: byTime, Frame: earlier})))
	input = extended(input, number, over("count_if", opens, &spec.Window{PartitionBy: keys, OrderBy: byTime}))
	session := &spec.Window{PartitionBy: append(keys, column(number))}
	bounds := apply("named_struct", spec.NewString(at, "start"), over("min", start, session), spec.NewString(at, "end"), over("max", end, session))
	rest := &spec.Star{At: at, Except: []spec.Name{{start}, {end}, {opens}, {number}}}
	return &spec.Project{At: at, Input: input, Exprs: []spec.Expr{rest, &spec.As{At: at, Name: call.Name, Expr: bounds}}}, nil
}
