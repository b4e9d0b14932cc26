package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/types"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/planner/spec"
	"github.com/gosql/gosql/rdd"
	"github.com/gosql/gosql/sql/spark"
)

// functions times each built-in function's example, with a column in place of one of its values.
func functions(flags *flag.FlagSet) func(context.Context, *workspace) error {
	rows := countFlag(flags, "rows", 1_000_000, "`number` of rows")
	slowest := countFlag(flags, "slowest", 40, "`number` of functions to list")
	only := flags.String("only", "", "time only these `names`, such as upper,md5")
	profile := flags.String("cpu-profile", "", "write a CPU profile to `file`")
	return func(ctx context.Context, _ *workspace) error {
		cluster, err := rdd.NewContext(map[string]string{"spark.master": "local[1]"})
		if err != nil {
			return err
		}
		defer cluster.Stop()
		e, err := engine.New(cluster, map[string]string{"spark.sql.session.timeZone": "UTC"})
		if err != nil {
			return err
		}
		if *profile != "" {
			file, err := os.Create(*profile)
			if err != nil {
				return err
			}
			defer file.Close()
			defer pprof.StopCPUProfile()
			if err := pprof.StartCPUProfile(file); err != nil {
				return err
			}
		}
		timings, err := functionTimer{ctx, e, *rows}.timeAll(*only)
		if len(timings) > 0 {
			printTimings(timings, *rows, *slowest)
		}
		return err
	}
}

type functionTiming struct {
	name, example string
	input         variation
	cpu           time.Duration
}

func printTimings(timings []functionTiming, rows, slowest int) {
	slices.SortFunc(timings, func(a, b functionTiming) int { return cmp.Compare(b.cpu, a.cpu) })
	perRow := func(t functionTiming) float64 { return float64(t.cpu) / float64(rows) }
	fmt.Printf("CPU time of %d functions on %d rows. The median is %.0f ns a row.\n\n| Function | ns a row | Input | Example |\n|---|---:|---|---|\n",
		len(timings), rows, perRow(timings[len(timings)/2]))
	for _, t := range timings[:min(slowest, len(timings))] {
		fmt.Printf("| %s | %.0f | %s | %s |\n", t.name, perRow(t), t.input, strings.ReplaceAll(t.example, "|", `\|`))
	}
}

type functionTimer struct {
	ctx    context.Context
	engine *engine.Engine
	rows   int
}

func (f functionTimer) timeAll(only string) (timings []functionTiming, failures error) {
	documented := function.Documented()
	for _, name := range slices.Sorted(maps.Keys(documented)) {
		if declared := documented[name]; declared.Name == name && f.ctx.Err() == nil && (only == "" || slices.Contains(strings.Split(only, ","), name)) {
			if timing, err := f.time(declared); err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s: %w", name, err))
			} else {
				timings = append(timings, timing)
			}
		}
	}
	return timings, cmp.Or(f.ctx.Err(), failures)
}

// trialRows is how many rows show whether a function takes some input.
const trialRows = 200

// time takes the liveliest input that the function accepts: it raises no error, and gives NULL hardly more often than for the example.
func (f functionTimer) time(declared *function.Declaration) (timing functionTiming, err error) {
	example := declared.Examples[0]
	timing.name, timing.example = declared.Name, example.SQL
	inputs, err := f.inputs(declared)
	if err != nil {
		return timing, err
	}
	for _, timing.input = range []variation{wideVariation, slightVariation, noVariation, noInput} {
		for _, input := range inputs {
			if (input.sample.Columns == nil) != (timing.input == noInput) {
				continue
			}
			var nulls float64
			if nulls, _, err = f.run(input, timing.input, trialRows); err == nil && (nulls <= 0.5 || example.Result == "NULL" || timing.input >= noVariation) {
				_, timing.cpu, err = f.run(input, timing.input, f.rows)
				return timing, err
			}
		}
	}
	return timing, err
}

// functionInput is a query of the view t, and the rows after which to model that.
type functionInput struct {
	query  spec.Relation
	schema types.Schema
	sample *vector.Batch
}

var inlineTable = regexp.MustCompile(`^(.*) FROM (VALUES .* AS t\([^)]*\))(.*?)( ORDER BY 1 DESC LIMIT 1)?$`)

// inputs returns the ways to run an example on a table: in place of its own, or with a column for each of its operands in turn.
func (f functionTimer) inputs(declared *function.Declaration) (inputs []functionInput, err error) {
	text := declared.Examples[0].SQL
	if parts := inlineTable.FindStringSubmatch(text); parts != nil {
		input, err := f.tableInput("SELECT "+parts[1]+" FROM t"+parts[3], "SELECT * FROM "+parts[2])
		return []functionInput{input}, err
	}
	for position := 0; ; position++ {
		whole, err := spark.ParseExpr(text, spark.Options{})
		if err != nil {
			return nil, err
		}
		call := cmp.Or(findCall(whole, append([]string{declared.Name}, declared.Aliases...)), whole)
		input, operands := selecting(call), operandsOf(call)
		if position == len(operands) { // The whole example may guard a call that only fails.
			return append(inputs, input, selecting(whole)), nil
		}
		if value, _ := f.engine.Constant(f.ctx, *operands[position]); value != nil && value.Type.Kind != types.KindNull {
			*operands[position] = &spec.Column{Name: spec.Name{"operand"}}
			input.schema, input.sample = types.Schema{{Name: "operand", Type: value.Type}}, vector.BatchOf(value.Clone(nil))
			inputs = append(inputs, input)
		}
	}
}

func selecting(e spec.Expr) functionInput {
	return functionInput{query: &spec.Project{Input: &spec.Table{Name: spec.Name{"t"}}, Exprs: []spec.Expr{e}}, sample: &vector.Batch{Len: 1}}
}

func (f functionTimer) tableInput(query, table string) (input functionInput, err error) {
	var relations [2]spec.Relation
	for i, text := range []string{query, table} {
		statement, err := spark.Parse(text, spark.Options{})
		if err != nil {
			return input, err
		}
		relations[i] = statement.(*spec.Query).Relation
	}
	rows, err := f.engine.Analyze(f.ctx, relations[1])
	if err != nil {
		return input, err
	}
	input = functionInput{relations[0], rows.Schema(), vector.NewBatch(rows.Schema().Types())}
	return input, rows.Run(f.ctx, func(batch *vector.Batch) error {
		input.sample.Append(batch, nil)
		return nil
	})
}

func findCall(e spec.Expr, names []string) spec.Expr {
	if call, ok := e.(*spec.Call); ok && slices.Contains(names, call.Name) {
		return call
	}
	for _, operand := range operandsOf(e) {
		if call := findCall(*operand, names); call != nil {
			return call
		}
	}
	return nil
}

func operandsOf(e spec.Expr) (operands []*spec.Expr) {
	switch e := e.(type) {
	case *spec.Call:
		for i := range e.Args {
			operands = append(operands, &e.Args[i])
		}
	case *spec.Cast:
		return []*spec.Expr{&e.Expr}
	case *spec.In:
		return []*spec.Expr{&e.Expr}
	case *spec.Extract:
		return []*spec.Expr{&e.Expr}
	case *spec.Case:
		return []*spec.Expr{&e.Branches[0].When}
	}
	return operands
}

// run returns the share of NULLs in a query's result, and the CPU time that it takes once its input is made.
func (f functionTimer) run(input functionInput, how variation, rows int) (nulls float64, cpu time.Duration, err error) {
	if err := f.engine.CreateView(f.ctx, spec.Name{"t"}, &spec.Local{Schema: input.schema, Rows: how.expand(input.sample, rows)}, true); err != nil {
		return 0, 0, err
	}
	query, err := f.engine.Analyze(f.ctx, input.query)
	if err != nil {
		return 0, 0, err
	}
	var batches float64
	u, err := measureCall(func() error {
		return query.Run(f.ctx, func(batch *vector.Batch) error {
			if batches++; rows == trialRows {
				nulls += 1 - float64(len(vector.SelectValid(slices.Clone(vector.AllRows(batch.Len)), batch.Columns[0])))/float64(batch.Len)
			}
			return nil
		})
	})
	return nulls / max(batches, 1), u.cpu, err
}
