package analyzer

import (
	"cmp"
	"strings"

	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
)

// columnName returns the name that Spark gives an item of a select list, once it is resolved.
func (a *analyzer) columnName(e spec.Expr) string {
	operand := e
	switch e := e.(type) {
	case *spec.Cast:
		operand = e.Expr
	case *spec.Call:
		if _, ok := castFunctions[e.Name]; ok {
			operand = only(e.Args)
		} else if isTimeWindow(e.Name) {
			return e.Name
		}
	}
	if name, ok := a.ownName(operand); ok {
		return name
	}
	return a.text(e)
}

// fieldName returns the name that a struct's member gives its field.
func (a *analyzer) fieldName(member spec.Expr, position int) string {
	if name, ok := a.ownName(member); ok {
		return name
	}
	if extract, ok := member.(*spec.Extract); ok {
		if name, ok := a.labels[extract]; ok {
			return name
		}
	}
	return positionalName(position)
}

// ownName returns the name of a column or an alias.
func (a *analyzer) ownName(e spec.Expr) (string, bool) {
	switch e := e.(type) {
	case *spec.As:
		return e.Name, true
	case *starColumn:
		return e.name, true
	case *spec.Column:
		name := e.Name[len(e.Name)-1]
		if label := a.labels[e]; strings.HasSuffix(label, "()") && label != "grouping_id()" && label != lambdaVariable {
			return label, true
		}
		return name, true
	}
	return "", false
}

// text writes an expression as Spark does in column names.
func (a *analyzer) text(e spec.Expr) string {
	w := nameWriter{analyzer: a}
	w.expr(e)
	return w.String()
}

type nameWriter struct {
	*analyzer
	strings.Builder
}

// form writes a template in which each "?" stands for the next operand.
func (w *nameWriter) form(template string, operands ...spec.Expr) {
	for _, operand := range operands {
		before, after, found := strings.Cut(template, "?")
		if !found {
			break
		}
		w.WriteString(before)
		w.expr(operand)
		template = after
	}
	w.WriteString(template)
}

func (w *nameWriter) list(items []spec.Expr) {
	for i, item := range items {
		if i > 0 {
			w.WriteString(", ")
		}
		w.expr(item)
	}
}

// lambdaVariable is how any variable of a lambda reads.
const lambdaVariable = "namedlambdavariable()"

// maxNameSize stops a name that doubles with each level, as that of a nested CASE x WHEN does.
const maxNameSize = 1 << 20

func (w *nameWriter) expr(e spec.Expr) {
	if w.Len() > maxNameSize {
		return
	}
	switch e := e.(type) {
	case *spec.Literal:
		w.WriteString(w.literalText(e))
	case *spec.Column:
		w.WriteString(cmp.Or(w.labels[e], e.Name[len(e.Name)-1]))
	case *starColumn:
		w.WriteString(e.name)
	case *spec.Star, *spec.Value:
		w.WriteString(w.labels[e])
	case *spec.NamedArgument:
		w.form(e.Name+" => ?", e.Expr)
	case *spec.As:
		w.form("? AS "+e.Name, e.Expr)
	case *spec.Call:
		w.call(e)
	case *spec.Cast:
		if e.Type.IsNested() && e.Type.Opaque == types.Plain { // Spark leaves out a cast to such a type.
			w.expr(e.Expr)
			return
		}
		if e.Try {
			w.WriteString("TRY_")
		}
		w.form("CAST(? AS "+e.Type.SQL()+")", e.Expr)
	case *spec.Case:
		w.caseExpr(e)
	case *spec.In:
		w.form("(? IN (", e.Expr)
		w.list(e.List)
		w.WriteString("))")
	case *spec.QuantifiedLike:
		w.quantifiedLike(e)
	case *spec.Over:
		w.over(e)
	case *spec.Lambda:
		w.form("lambdafunction(?"+strings.Repeat(", "+lambdaVariable, len(e.Parameters))+")", e.Body)
	case *spec.Subquery:
		w.subquery(e)
	case *spec.UpdateField:
		if e.Value == nil {
			w.form("update_fields(?, dropfield())", e.Struct)
		} else {
			w.form("update_fields(?, WithField(?))", e.Struct, e.Value)
		}
	case *spec.Extract:
		if field, ok := w.labels[e]; ok {
			w.form("?."+field, e.Expr)
		} else {
			w.form("?[?]", e.Expr, e.Key)
		}
	}
}

func (w *nameWriter) caseExpr(c *spec.Case) {
	w.WriteString("CASE")
	for _, branch := range c.Branches {
		if c.Operand != nil {
			w.form(" WHEN (? = ?) THEN ?", c.Operand, branch.When, branch.Then)
		} else {
			w.form(" WHEN ? THEN ?", branch.When, branch.Then)
		}
	}
	if c.Else != nil {
		w.form(" ELSE ?", c.Else)
	}
	w.WriteString(" END")
}

func (w *nameWriter) quantifiedLike(like *spec.QuantifiedLike) {
	if like.Not {
		w.WriteString("not")
	}
	if like.All {
		w.form("likeall(?)", like.Expr)
	} else {
		w.form("likeany(?)", like.Expr)
	}
}

func (w *nameWriter) subquery(s *spec.Subquery) {
	correlated := "(" + w.labels[s] + ")"
	switch {
	case s.Kind == spec.ScalarSubquery:
		w.WriteString("scalarsubquery" + correlated)
	case s.Kind == spec.ExistsSubquery:
		w.WriteString("exists" + correlated)
	case s.Kind == spec.AnySubquery:
		w.form("(? "+s.Operator+" ANY (listquery"+correlated+"))", s.Values[0])
	case len(s.Values) == 1:
		w.form("(? IN (listquery"+correlated+"))", s.Values[0])
	default:
		w.form("(? IN (listquery"+correlated+"))", spec.NewCall(s.At, spec.RowFunction, s.Values...))
	}
}

func (w *nameWriter) call(call *spec.Call) {
	name, args := call.Name, call.Args
	_, isCast := castFunctions[name]
	switch template := cmp.Or(w.labels[call], callForm(name, len(args))); {
	case call.Spelled && name == "negative":
		w.form("negative(?)", args...)
	case name == "mode" && len(args) == 2 && w.text(args[1]) == "true":
		w.form("mode() WITHIN GROUP (ORDER BY ? DESC)", args[0])
	case template != "":
		w.form(template, args...)
	case isCast && len(args) == 1:
		w.expr(args[0])
	case countsRows(call):
		w.WriteString("count(1)")
	case name == spec.RowFunction:
		w.WriteString("named_struct(")
		for i, arg := range args {
			if i > 0 {
				w.WriteString(", ")
			}
			w.WriteString(w.fieldName(arg, i) + ", ")
			if as, ok := arg.(*spec.As); ok {
				arg = as.Expr
			}
			w.expr(arg)
		}
		w.WriteString(")")
	default:
		w.WriteString(displayName(name) + "(")
		if call.Distinct {
			w.WriteString("DISTINCT ")
		}
		if ignoresNulls(name) || name == "mode" {
			args = args[:min(len(args), 1)]
		}
		w.list(args)
		w.WriteString(defaultArguments[signature{name, len(args)}] + ")")
	}
	w.withinGroup(call)
	if call.Filter != nil {
		w.form(" FILTER (WHERE ?)", call.Filter)
	}
}

// defaultArguments has the aggregate functions that show what was left out.
var defaultArguments = map[signature]string{
	{"listagg", 1}: ", NULL", {"string_agg", 1}: ", NULL", {"percentile", 2}: ", 1",
	{"percentile_approx", 2}: ", 10000", {"approx_percentile", 2}: ", 10000",
}

func (w *nameWriter) withinGroup(call *spec.Call) {
	if call.Within == nil {
		return
	}
	w.WriteString(" WITHIN GROUP (")
	switch key := call.Within[0]; {
	case call.Name == "listagg" || call.Name == "string_agg":
		w.orderBy(call.Within)
	case key.Descending != (call.Name == "mode"): // Spark prints the direction of mode reversed.
		w.form("ORDER BY ? DESC", key.Expr)
	default:
		w.form("ORDER BY ?", key.Expr)
	}
	w.WriteString(")")
}

func (w *nameWriter) orderBy(keys []spec.SortKey) {
	for i, key := range keys {
		w.form([]string{"ORDER BY ", ", "}[min(i, 1)]+"?"+[]string{" ASC", " DESC"}[vector.Bit(key.Descending)]+
			[]string{" NULLS LAST", " NULLS FIRST"}[vector.Bit(key.NullsFirst)], key.Expr)
	}
}
