package function_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/function"
	"github.com/gosql/gosql/internal/sqlerr"
	"github.com/gosql/gosql/internal/vector"
)

// samples are awkward values of each type, as the arguments of an array.
var samples = []string{
	"true, false", "0Y, -128Y, 127Y, 3Y", "0, 1, -1, 2, 16, -40, 300", "0L, 7L, -9223372036854775808L, 9223372036854775807L",
	"0.0, -2.55, 99.99", "1.5, -9999999999999999999999999999.9999, 92233720368.54775807",
	"0d, -0d, 2.5d, -1e300d, 1e-300d, double('nan'), double('inf')", "1.5f, float('-inf')",
	`'', ' ', 'a', '12', 'héllo, wörld 😀 and more', '2024-02-29', 'yyyy', '%s %5d', '(a)|b', '$.a[0]', '99.9', 'UTF-8', 'HOST', 'day'`,
	`'{"a": [1, {"b": "a long enough text"}], "c": null}', '[1, 2.50', '<a k="1"><b>2</b></a>', 'https://example.org/?a=1', '1,"x"'`,
	"X'', X'FF00', binary('sixteen byte key')", "DATE'2024-02-29', DATE'0001-01-01', DATE'9999-12-31'",
	"TIMESTAMP'2024-03-31 02:30:00.5', TIMESTAMP'1899-12-31 23:59:59'", "INTERVAL -14 MONTHS, INTERVAL 0 MONTHS", "INTERVAL 36 HOURS, INTERVAL -1 SECOND",
	"array(), array(3, NULL, 1, 3), array(1)", "array('a long enough text', NULL), array('b')", "array(array(1), NULL), array(array())",
	"map(), map('a', 1, 'a long enough key', NULL)", "map(1, array(2)), map(3, NULL)", "named_struct('a', 1, 'b', 'a long enough text'), named_struct('a', NULL, 'b', '')",
	`parse_json('{"a": [1.50, "a long enough text"]}'), parse_json('null'), parse_json('7')`,
}

func sampleVectors(t *testing.T) (all []*vector.Vector) {
	e := newEngine(t)
	for _, values := range samples {
		statement, _, err := e.Parse("SELECT explode(array(NULL, " + values + "))")
		if err != nil {
			t.Fatal(err)
		}
		relation, _ := e.Execute(t.Context(), statement)
		query, err := e.Analyze(t.Context(), relation)
		if err != nil {
			t.Fatal(err)
		}
		sample := vector.New(query.Schema()[0].Type, 0)
		if err := query.Run(t.Context(), func(batch *vector.Batch) error {
			sample.Append(batch.Columns[0], nil)
			return nil
		}); err != nil {
			t.Fatal(err)
		}
		all = append(all, sample)
	}
	return all
}

// Kernels have loops for whole vectors, and keep storage between batches. Neither may change a row's result.
func TestBatchesAgreeWithSingleRows(t *testing.T) {
	const attempts, callsPerFunction, rowsPerBatch = 400, 12, 9
	pool, random, compared := sampleVectors(t), rand.New(rand.NewPCG(1, 2)), 0
	// These may take as much memory as their arguments say, or draw an initialization vector.
	skipped := strings.Fields("repeat space lpad rpad sequence array_repeat array_insert aes_encrypt")
	for _, name := range slices.Sorted(maps.Keys(function.Documented())) {
		if f := function.LookupScalar(name); f == nil || f.Kernel == nil || f.Volatile || slices.Contains(skipped, name) {
			continue
		}
		for attempt, calls := 0, 0; attempt < attempts && calls < callsPerFunction; attempt++ {
			var columns []*expr.Column
			var args []expr.Expr
			var batches [2]vector.Batch
			for i := range 1 + attempt%4 {
				sample := pool[random.IntN(len(pool))]
				if i > 0 && random.IntN(2) == 0 {
					args = append(args, &expr.Literal{Value: sample.Clone([]int32{random.Int32N(int32(sample.Len))})})
					continue
				}
				column := expr.NewColumn("c", sample.Type)
				columns, args = append(columns, column), append(args, column)
				for b := range batches {
					rows := make([]int32, rowsPerBatch)
					for row := range rows {
						rows[row] = random.Int32N(int32(sample.Len))
					}
					batches[b].Len, batches[b].Columns = rowsPerBatch, append(batches[b].Columns, sample.Clone(rows))
				}
			}
			builder := expr.Builder{Env: function.Env{ANSI: attempt%3 == 0, TimeZone: "Europe/Berlin", LastKeyWins: attempt%5 == 0}}
			if call, err := builder.Call(name, sqlerr.Span{}, args...); err == nil {
				calls++
				compared += compareWithSingleRows(t, columns, call, batches[:])
			}
		}
	}
	if compared < 20_000 {
		t.Errorf("only %d rows were compared", compared)
	}
}

func compareWithSingleRows(t *testing.T, columns []*expr.Column, call expr.Expr, batches []vector.Batch) (compared int) {
	text := new(expr.Formatter).Format(call)
	defer func() {
		if fault := recover(); fault != nil {
			t.Errorf("%s of %v panics: %v", text, expr.Types(columns), fault)
		}
	}()
	show := func(v *vector.Vector, row int) string {
		return string(function.Printer{Style: function.HiveStyle}.Append(nil, v, row))
	}
	whole, err := expr.Compile(columns, []expr.Expr{call})
	if err != nil {
		return 0
	}
	for _, batch := range batches {
		var kept []int32
		var want []string
		for row := range int32(batch.Len) {
			single, _ := expr.Compile(columns, []expr.Expr{call})
			if result, err := single.Eval(batch.Clone([]int32{row})); err == nil {
				kept, want = append(kept, row), append(want, show(result.Columns[0], 0))
			} else if !expr.CanFail(call) {
				t.Errorf("%s of %v is declared never to fail, but: %v", text, expr.Types(columns), err)
			}
		}
		if kept == nil {
			continue
		}
		result, err := whole.Eval(batch.Clone(kept))
		if err != nil {
			t.Errorf("%s of %v fails only in a batch: %v", text, expr.Types(columns), err)
			return compared
		}
		copied := result.Columns[0].Clone(nil) // It reads what lies under NULLs too.
		for row := range want {
			if got := show(copied, row); got != want[row] {
				t.Errorf("%s of %v gives %s in a batch, and %s alone", text, expr.Types(columns), got, want[row])
			}
		}
		compared += len(want)
	}
	return compared
}
