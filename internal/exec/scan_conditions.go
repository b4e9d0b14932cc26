package exec

import (
	"cmp"
	"math"

	"github.com/gosql/gosql/internal/expr"
	"github.com/gosql/gosql/internal/hashtable"
	"github.com/gosql/gosql/internal/vector"
)

// scanTest is one of a scan's conditions or key filters.
type scanTest struct {
	columns    []int
	input      vector.Batch
	selectRows func(*vector.Batch) ([]int32, error)
	optional   bool // a join repeats it
	// inOrder keeps a test that can fail after those written before it, which may be there to guard it.
	inOrder bool

	tried, passed, cost float64
}

func (s *Scan) compileTests() (tests []*scanTest, err error) {
	newTest := func(e expr.Expr) (*scanTest, []*expr.Column) {
		columns := expr.ColumnsOf(e).Sorted()
		test := &scanTest{columns: positionsOf(columns, s.Columns), inOrder: expr.CanFail(e)}
		test.input.Columns = make([]*vector.Vector, len(columns))
		tests = append(tests, test)
		return test, columns
	}
	for _, condition := range mergeByColumn(s.Conditions) {
		test, columns := newTest(condition)
		predicate, err := expr.CompilePredicate(columns, condition)
		if err != nil {
			return nil, err
		}
		test.selectRows = predicate.Select
	}
	for _, filter := range s.KeyFilters {
		test, columns := newTest(filter.Key)
		key, err := expr.Compile(columns, []expr.Expr{filter.Key})
		if err != nil {
			return nil, err
		}
		var sieve hashtable.Sieve
		set := filter.Set.Value()
		test.optional, test.selectRows = true, func(batch *vector.Batch) ([]int32, error) {
			keys, err := key.Eval(batch)
			if err != nil {
				return nil, err
			}
			return sieve.Select(set, keys.Columns[0]), nil
		}
	}
	return tests, nil
}

// mergeByColumn joins the safe conditions on each column, which its dictionary then answers at once.
func mergeByColumn(conditions []expr.Expr) (merged []expr.Expr) {
	var groups [][]expr.Expr
	places := map[expr.ID]int{}
	for _, condition := range conditions {
		if columns := expr.ColumnsOf(condition).Sorted(); len(columns) == 1 && !expr.CanFail(condition) {
			if place, known := places[columns[0].ID]; known {
				groups[place] = append(groups[place], condition)
				continue
			}
			places[columns[0].ID] = len(groups)
		}
		groups = append(groups, []expr.Expr{condition})
	}
	for _, group := range groups {
		merged = append(merged, expr.And(group...))
	}
	return merged
}

// record notes how many rows of its input passed a trial, and what such columns take to decode.
func (t *scanTest) record(passed int) {
	t.tried, t.passed, t.cost = t.tried+float64(t.input.Len), t.passed+float64(passed), 1
	for _, column := range t.input.Columns {
		switch {
		case column.Dict != nil:
			t.cost++
		case column.Layout < vector.Views:
			t.cost += 4
		default:
			t.cost += 20
		}
	}
}

func (t *scanTest) useless() bool { return t.optional && t.passed > 0.9*t.tried }

func compareTests(a, b *scanTest) int { return cmp.Compare(a.costPerDrop(), b.costPerDrop()) }

func (t *scanTest) costPerDrop() float64 {
	if t.inOrder {
		return math.Inf(1)
	}
	return t.cost * (t.tried + 1) / (t.tried + 1 - t.passed)
}
