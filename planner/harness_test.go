package planner_test

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gosql/gosql/internal/catalog"
	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/rddtest"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner"
	"github.com/gosql/gosql/planner/analyzer"
	"github.com/gosql/gosql/planner/optimizer"
	"github.com/gosql/gosql/planner/plan"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/rdd"
	"github.com/gosql/gosql/sql/spark"
	"github.com/gosql/gosql/storage/format"
)

func TestMain(m *testing.M) { rddtest.Main(m) }

// setup is one way of running queries. All must give the same rows.
type setup struct {
	name, master, memory string
	unoptimized          bool
	splitRows, batchRows int
}

type runner struct {
	setup
	t       *testing.T
	context *rdd.Context
	tables  []*spec.Alias
	stored  map[*vector.Batch]*memoryTable
}

func (s setup) start(t *testing.T) *runner {
	c, err := rdd.NewContext(map[string]string{"spark.master": s.master, "spark.driver.memory": s.memory, "spark.executor.memory": s.memory, "spark.task.maxFailures": "1", "spark.local.dir": t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Stop)
	return &runner{setup: s, t: t, context: c, stored: map[*vector.Batch]*memoryTable{}}
}

// define stores a query's rows as a table.
func (r *runner) define(name, query string) {
	n := r.plan(query)
	table := &spec.Local{Rows: vector.NewBatch(expr.Types(n.Output()))}
	for _, column := range n.Output() {
		table.Schema = append(table.Schema, types.Field{Name: column.Name, Type: column.Type()})
	}
	if err := (planner.Planner{Context: r.context}).Run(r.t.Context(), n, func(batch *vector.Batch) error {
		table.Rows.Append(batch, nil)
		return nil
	}); err != nil {
		r.t.Fatal(err)
	}
	r.tables = append(r.tables, &spec.Alias{Name: name, Input: table})
	r.stored[table.Rows] = &memoryTable{name: name, schema: table.Schema, rows: table.Rows, splitRows: r.splitRows, batchRows: r.batchRows}
}

func (r *runner) tryPlan(query string) (plan.Node, error) {
	statement, err := spark.Parse(query, spark.Options{})
	if err != nil {
		return nil, err
	}
	n, err := analyzer.Analyze(r.t.Context(), &spec.With{Tables: r.tables, Input: statement.(*spec.Query).Relation}, new(catalog.Catalog), function.Env{ANSI: true})
	if err != nil {
		return nil, err
	}
	if r.unoptimized {
		return optimizer.Lower(r.t.Context(), r.withScans(n))
	}
	return optimizer.Optimize(r.t.Context(), r.withScans(n))
}

func (r *runner) plan(query string) plan.Node {
	n, err := r.tryPlan(query)
	if err != nil {
		r.t.Fatalf("%s: %v", query, err)
	}
	return n
}

func (r *runner) withScans(n plan.Node) plan.Node {
	return plan.Rewrite(n, func(n plan.Node) plan.Node {
		if shared, ok := n.(*plan.Shared); ok {
			shared.Source.Plan = r.withScans(shared.Source.Plan)
		}
		if local, ok := n.(*plan.Local); ok && r.stored[local.Rows] != nil {
			scan := plan.NewScan(r.stored[local.Rows])
			scan.Columns = local.Columns
			return scan
		}
		return plan.MapExprs(n, func(e expr.Expr) expr.Expr { return plan.MapSubqueryPlans(e, r.withScans) })
	})
}

// tryRows returns a line for each row.
func (r *runner) tryRows(query string) (lines []string, err error) {
	n, err := r.tryPlan(query)
	if err != nil {
		return nil, err
	}
	printer := function.Printer{Style: function.HiveStyle}
	err = planner.Planner{Context: r.context}.Run(r.t.Context(), n, func(batch *vector.Batch) error {
		if batch.Len < 1 || batch.Len > vector.BatchRows {
			r.t.Errorf("%s gave a batch of %d rows", query, batch.Len)
		}
		values := make([]string, len(batch.Columns))
		for row := range batch.Len {
			for i, column := range batch.Columns {
				values[i] = string(printer.Append(nil, column, row))
			}
			lines = append(lines, strings.Join(values, " "))
		}
		return nil
	})
	return lines, err
}

// memoryTable has exact statistics, and gives the columns of every other split as dictionaries.
type memoryTable struct {
	name                 string
	schema               types.Schema
	rows                 *vector.Batch
	splitRows, batchRows int
}

func (m *memoryTable) String() string       { return m.name }
func (m *memoryTable) Schema() types.Schema { return m.schema }

func (m *memoryTable) SplitRows() (sizes []int64) {
	for left := m.rows.Len; left > 0; left -= m.splitRows {
		sizes = append(sizes, int64(min(left, m.splitRows)))
	}
	return sizes
}

func (m *memoryTable) Stats(column int) format.Stats {
	values, stats := m.rows.Columns[column], format.Stats{}
	least, greatest := []int32{}, []int32{}
	for split := range slices.Chunk(vector.AllRows(m.rows.Len), m.splitRows) {
		valid := vector.SelectValid(slices.Clone(split), values)
		if stats.Nulls = append(stats.Nulls, int64(len(split)-len(valid))); len(valid) == 0 {
			valid = split
		}
		order := func(a, b int32) int { return vector.Compare(values, int(a), values, int(b)) }
		least, greatest = append(least, slices.MinFunc(valid, order)), append(greatest, slices.MaxFunc(valid, order))
	}
	stats.Min, stats.Max = values.Clone(least), values.Clone(greatest)
	return stats
}

func (m *memoryTable) Open(context.Context) format.Scanner { return &memoryScanner{table: m} }

type memoryScanner struct {
	table      *memoryTable
	split      *vector.Batch
	encoded    bool
	start, end int
}

var splitsRead atomic.Int64

func (s *memoryScanner) Seek(split int) error {
	splitsRead.Add(1)
	m := s.table
	s.split = m.rows.Clone(vector.AllRows(min((split+1)*m.splitRows, m.rows.Len))[split*m.splitRows:])
	s.encoded, s.end = split%2 == 0, 0
	for _, column := range s.split.Columns {
		column.ID = vector.NewID()
	}
	return nil
}

func (s *memoryScanner) Next() (int, error) {
	s.start, s.end = s.end, min(s.end+s.table.batchRows, s.split.Len)
	return s.end - s.start, nil
}

func (s *memoryScanner) Column(column int, rows []int32) (*vector.Vector, error) {
	window := vector.AllRows(s.end)[s.start:]
	if rows != nil {
		window = vector.Compose(new([]int32), window, rows)
	}
	if s.encoded {
		return new(vector.Vector).SetDictionary(s.split.Columns[column], window), nil
	}
	return s.split.Columns[column].Clone(window), nil
}

func (*memoryScanner) Close() error { return nil }
