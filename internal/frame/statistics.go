package frame

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/spec"
)

// Describe is the Summary that Spark's describe gives.
func (f Of) Describe() spec.Relation { return f.Summary("count", "mean", "stddev", "min", "max") }

// Summary gives a row of text for each of some statistics of the columns that are numbers or strings.
func (f Of) Summary(statistics ...string) spec.Relation {
	if len(statistics) == 0 {
		statistics = []string{"count", "mean", "stddev", "min", "25%", "50%", "75%", "max"}
	}
	return f.derive(func(input analyzer.Input) (spec.Relation, error) {
		columns := slices.DeleteFunc(input.Columns, func(c inputColumn) bool { return !c.Type.IsNumeric() && c.Type.Kind != types.KindString })
		cells, names := []spec.Expr{f.integer(len(statistics))}, []string{"summary"}
		for _, statistic := range statistics {
			cells = append(cells, f.text(statistic))
			for _, column := range columns {
				value, err := f.summarize(strings.ToLower(statistic), column)
				if err != nil {
					return nil, err
				}
				cells = append(cells, f.cast(value, types.String))
			}
		}
		rows := &spec.Aggregate{At: f.At, Input: input.Relation, Exprs: []spec.Expr{f.call("stack", cells...)}}
		return &spec.Alias{At: f.At, Input: rows, Columns: append(names, namesOf(fieldsOf(columns))...)}, nil
	})
}

func (f Of) summarize(statistic string, column inputColumn) (spec.Expr, error) {
	number := column.Expr
	if !column.Type.IsNumeric() {
		number = &spec.Cast{At: f.At, Expr: number, Type: types.Double, Try: true}
	}
	switch statistic {
	case "count", "min", "max", "approx_count_distinct":
		return f.call(statistic, column.Expr), nil
	case "count_distinct":
		return &spec.Call{At: f.At, Name: "count", Args: []spec.Expr{column.Expr}, Distinct: true}, nil
	case "mean", "stddev":
		return f.call(statistic, number), nil
	}
	digits, ok := strings.CutSuffix(statistic, "%")
	percent, err := strconv.ParseFloat(digits, 64)
	if !ok || err != nil {
		return nil, sqlerr.New("UNRECOGNIZED_STATISTIC", "%q is no statistic.", statistic)
	}
	return f.call("percentile_approx", number, f.double(percent/100)), nil
}

// Relate gives in one row a statistic of two columns, such as "corr", or NaN if it has none. As in Spark, NULL counts as 0.
func (f Of) Relate(statistic string, a, b spec.Expr) spec.Relation {
	number := func(e spec.Expr) spec.Expr { return f.call("coalesce", f.cast(e, types.Double), f.double(0)) }
	return f.project(as(f.call("coalesce", f.call(statistic, number(a), number(b)), f.double(math.NaN())), statistic))
}

// Quantiles gives in one row an array with an array for each column: its values at some fractions, or none if it has no values.
// Each one's rank is off by at most relativeError times the number of rows.
func (f Of) Quantiles(columns []spec.Expr, relativeError float64, fractions []float64) (spec.Relation, error) {
	if !(relativeError >= 0) {
		return nil, errValue("The relative error of a quantile cannot be %v.", relativeError)
	}
	accuracy, numbers := max(int(min(math.Ceil(1/relativeError), math.MaxInt32)), 1), types.Array(types.Double)
	var places, lists []spec.Expr
	for _, fraction := range fractions {
		places = append(places, f.double(fraction))
	}
	for _, column := range columns {
		number := f.orNull(inputColumn{Type: types.Double, Expr: f.cast(column, types.Double)})
		values := f.call("percentile_approx", number, f.cast(f.call("array", places...), numbers), f.integer(accuracy))
		lists = append(lists, f.call("coalesce", values, f.cast(f.call("array"), numbers)))
	}
	return f.project(as(f.call("array", lists...), "approx_quantile")), nil
}

// FrequentItems gives in one row an array for each column, of the values that at least a share of the rows have.
func (f Of) FrequentItems(columns []spec.Expr, names []string, share float64) (spec.Relation, error) {
	if !(0 < share && share <= 1) {
		return nil, errValue("The support of frequent items is a share of the rows, not %v.", share)
	}
	lists := make([]spec.Expr, len(columns))
	for i, column := range columns {
		rows := f.call("count", f.integer(1))
		total := &spec.Over{At: f.At, Call: f.call("sum", rows), Window: &spec.Window{}}
		counted, err := f.Aggregate([]spec.Expr{as(column, "item")}, []spec.Expr{as(f.call("/", rows, total), "share")}, nil)
		if err != nil {
			return nil, err
		}
		frequent := f.then(f.then(counted).filter(f.call(">=", f.column("share"), f.double(share))))
		items := &spec.Extract{At: f.At, Expr: f.call("collect_list", f.call("struct", f.column("item"))), Key: f.text("item")} // A struct keeps a NULL.
		lists[i] = as(&spec.Subquery{At: f.At, Query: f.then(&spec.Sealed{At: f.At, Input: frequent.Input}).project(items)}, names[i]+"_freqItems")
	}
	return f.then(&spec.OneRow{At: f.At}).project(lists...), nil
}
