package expr

import (
	"fmt"
	"strings"

	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/vector"
)

// Formatter writes expressions for people who read plans. Columns that share a name get a number after it.
type Formatter struct {
	labels map[ID]string
	uses   map[string]int
	// Other formats the expressions that this package does not define.
	Other func(Expr) string
}

const longestShownSet = 12

// Format returns the text of e.
func (f *Formatter) Format(e Expr) string {
	switch e := e.(type) {
	case *Column:
		return f.label(e)
	case *Literal:
		return formatValue(e.Value, 0)
	case *Call:
		return f.call(e)
	case *InSet:
		items := make([]string, min(e.Set.Len, longestShownSet))
		for i := range items {
			items[i] = formatValue(e.Set, i)
		}
		if more := e.Set.Len - len(items); more > 0 {
			items = append(items, fmt.Sprintf("%d more", more))
		}
		return fmt.Sprintf("(%s IN (%s))", f.Format(e.Value), strings.Join(items, ", "))
	case *Parameter:
		return f.label(e.Column)
	case *Loop:
		name := [...]string{MapLoop: "transform", FilterLoop: "filter", FoldLoop: "fold", SortLoop: "sort"}[e.Kind]
		return fmt.Sprintf("%s(%s, (%s, %s) -> %s)", name, f.Format(e.List), f.Format(e.Element), f.Format(e.Second), f.Join(e.Children()[1:], " from "))
	case *Over:
		return fmt.Sprintf("%s(%s) OVER (PARTITION BY [%s] ORDER BY [%s])", e.Function.Name, f.Join(e.Inputs, ", "), f.Join(e.PartitionBy, ", "), f.SortKeys(e.OrderBy))
	case *Aggregation:
		args := f.Join(e.Args, ", ")
		if e.Distinct {
			args = "DISTINCT " + args
		}
		if e.Filter != nil {
			return fmt.Sprintf("%s(%s) FILTER (WHERE %s)", e.Function.Name, args, f.Format(e.Filter))
		}
		return fmt.Sprintf("%s(%s)", e.Function.Name, args)
	}
	return f.Other(e)
}

// Join returns the texts of several expressions with a separator between them.
func (f *Formatter) Join[E Expr](exprs []E, separator string) string {
	texts := make([]string, len(exprs))
	for i, e := range exprs {
		texts[i] = f.Format(e)
	}
	return strings.Join(texts, separator)
}

// SortKeys returns the text of an ORDER BY.
func (f *Formatter) SortKeys(keys []SortKey) string {
	texts := make([]string, len(keys))
	for i, key := range keys {
		if texts[i] = f.Format(key.Expr); key.Descending {
			texts[i] += " DESC"
		}
		if key.Descending && key.NullsFirst {
			texts[i] += " NULLS FIRST"
		} else if !key.Descending && !key.NullsFirst {
			texts[i] += " NULLS LAST"
		}
	}
	return strings.Join(texts, ", ")
}

func (f *Formatter) label(c *Column) string {
	if f.labels == nil {
		f.labels, f.uses = map[ID]string{}, map[string]int{}
	}
	label, known := f.labels[c.ID]
	if !known {
		label = c.Name
		if f.uses[c.Name]++; f.uses[c.Name] > 1 {
			label = fmt.Sprintf("%s#%d", c.Name, f.uses[c.Name])
		}
		f.labels[c.ID] = label
	}
	return label
}

func (f *Formatter) call(c *Call) string {
	switch name := c.Function.Name; name {
	case "cast", "try_cast":
		return fmt.Sprintf("%s(%s AS %s)", name, f.Format(c.Args[0]), c.Type())
	case "and", "or", "div", "+", "-", "*", "/", "%", "=", "!=", "<=>", "<", "<=", ">", ">=":
		return "(" + f.Join(c.Args, " "+strings.ToUpper(name)+" ") + ")"
	default:
		return name + "(" + f.Join(c.Args, ", ") + ")"
	}
}

func formatValue(v *vector.Vector, row int) string {
	text := string(function.Printer{Style: function.ShowStyle}.Append(nil, v, row))
	if v.IsNull(row) || v.Layout != vector.Views {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `\'`) + "'"
}
