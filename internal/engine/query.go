package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/datetime"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/nullable"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/rdd"
)

// Query is a relation whose names and types are resolved, and whose files are listed.
type Query struct {
	analyzed   plan.Node
	planner    planner.Planner
	zone       datetime.Zone
	assignedAt sqlerr.Span // the place of the casts to a table's types, if it has them
}

// Analyze resolves a relation under the present settings.
func (e *Engine) Analyze(ctx context.Context, relation spec.Relation) (*Query, error) {
	return e.analyze(ctx, relation, e.names(e.catalog))
}

func (e *Engine) analyze(ctx context.Context, relation spec.Relation, names analyzer.Catalog) (*Query, error) {
	analyzed, err := analyzer.Analyze(catalog.ForStatement(ctx), relation, names, e.env())
	if err != nil {
		return nil, err
	}
	description, _ := ctx.Value(descriptionKey{}).(string)
	return &Query{analyzed: analyzed, planner: planner.Planner{Context: e.context, Watcher: e.watcher, Description: description}, zone: e.settings.Load().zone}, nil
}

func (e *Engine) env() function.Env {
	s := e.settings.Load()
	env, database := s.functions, e.catalog.Current()
	env.ANSI, env.TimeZone, env.Now, env.Database = s.ansi, s.timeZone, time.Now().UnixMicro(), database[len(database)-1]
	env.Loose = s.dialect.Loose
	env.KeepDecimalScale, env.UnbrokenBase64, env.LastKeyWins = !s.precisionLoss, !s.chunkBase64, strings.EqualFold(s.mapKeyPolicy, "last_win")
	return env
}

// Schema returns the query's columns.
func (q *Query) Schema() types.Schema {
	schema := types.Schema{}
	for _, column := range q.analyzed.Output() {
		schema = append(schema, types.Field{Name: column.Name, Type: column.Type()})
	}
	return schema
}

// StrictSchema is Schema that also says where Spark would know that there is no NULL.
func (q *Query) StrictSchema() types.Schema { return nullable.Schema(q.analyzed) }

// Declared returns what is said of a column besides its type.
func (q *Query) Declared(column int) expr.Declared {
	return *cmp.Or(q.analyzed.Output()[column].Declared, &expr.Declared{})
}

// IsLocal reports whether the query's rows are at hand, so that it needs no job.
func (q *Query) IsLocal() bool {
	_, local := q.analyzed.(*plan.Local)
	return local
}

// IsCached reports whether the query does no more than read the rows of a cache.
func (q *Query) IsCached() bool {
	_, ok := q.analyzed.(*plan.Computed)
	if project, narrows := q.analyzed.(*plan.Project); narrows && slices.Equal(plan.Values(project.Items), expr.List(project.Output())) {
		_, ok = project.Input.(*plan.Computed)
	}
	return ok
}

// Files returns the addresses of the files that the query may read, in order.
func (q *Query) Files() (all []string) {
	plan.Any(q.analyzed, func(n plan.Node) bool {
		if scan, ok := n.(*plan.Scan); ok {
			if table, ok := scan.Table.(interface{ Addresses() []string }); ok {
				all = append(all, table.Addresses()...)
			}
		}
		return false
	})
	slices.Sort(all)
	return slices.Compact(all)
}

// columns is Schema with what the columns of tables have brought along.
func (q *Query) columns() []catalog.Column {
	columns := columnsOf(q.Schema())
	for i, column := range q.analyzed.Output() {
		if d := column.Declared; d != nil {
			columns[i].MaxLength, columns[i].Padded, columns[i].Comment = d.MaxLength, d.Padded, d.Comment
		}
	}
	return columns
}

// Collect returns all the query's rows, flat.
func (q *Query) Collect(ctx context.Context) (*vector.Batch, error) {
	rows := vector.NewBatch(q.Schema().Types())
	return rows, q.Run(ctx, func(batch *vector.Batch) error {
		rows.Append(batch, nil)
		return nil
	})
}

// Zone returns the time zone in which to show the query's timestamps.
func (q *Query) Zone() datetime.Zone { return q.zone }

// Run gives emit the query's rows in order, one call at a time. A batch is valid until emit returns;
// its vectors may be flat, dictionary or constant. An error from emit stops the job and is returned.
func (q *Query) Run(ctx context.Context, emit func(*vector.Batch) error) error {
	if local, ok := q.analyzed.(*plan.Local); ok { // A command's result needs no job.
		return local.Rows.Chunks(emit)
	}
	optimized, err := q.planner.Optimize(ctx, q.analyzed)
	if err != nil {
		return err
	}
	return q.planner.Run(ctx, optimized, emit)
}

// Open plans the query, and returns its rows for later jobs. They can be read until release is called.
func (q *Query) Open(ctx context.Context) (rows *rdd.RDD[*vector.Batch], release func(), err error) {
	optimized, err := q.planner.Optimize(ctx, q.analyzed)
	if err != nil {
		return nil, nil, err
	}
	return q.planner.Open(ctx, optimized)
}

// Explain returns the plan that Run would follow. The mode "extended" adds the plan
// as it was written, and "analyze" runs the query to show the rows and the time of each operator.
func (q *Query) Explain(ctx context.Context, mode string) (string, error) {
	var text string
	switch mode {
	case "", "simple", "formatted", "analyze":
	case "extended":
		text = "== Analyzed Plan ==\n" + plan.Format(q.analyzed) + "\n"
	default:
		return "", sqlerr.Unsupported("EXPLAIN %s", strings.ToUpper(mode))
	}
	optimized, err := q.planner.Optimize(ctx, q.analyzed)
	if err != nil {
		return "", err
	}
	if mode == "analyze" {
		return q.measure(ctx, optimized)
	}
	return text + "== Optimized Plan ==\n" + plan.Format(optimized), nil
}

func (q *Query) measure(ctx context.Context, optimized plan.Node) (string, error) {
	measuring, start := q.planner, time.Now()
	measuring.Profile = &planner.Profile{}
	if err := measuring.Run(ctx, optimized, func(*vector.Batch) error { return nil }); err != nil {
		return "", err
	}
	return fmt.Sprintf("== Measured Plan, %.1f ms ==\n", time.Since(start).Seconds()*1000) + plan.FormatWith(optimized, func(n plan.Node) string {
		if rows, spent, ok := measuring.Profile.Of(n); ok {
			return fmt.Sprintf("  -- %d rows, %.1f ms", rows, spent.Seconds()*1000)
		}
		return ""
	}), nil
}
