package rdd_test

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/gosql/gosql/rdd"
)

func ExamplePairs_ReduceByKey() {
	c, err := rdd.NewContext(nil) // A session has one too.
	if err != nil {
		log.Fatal(err)
	}
	defer c.Stop()

	counts, err := c.Parallelize([]string{"to be or", "not to be"}).
		FlatMap(strings.Fields).
		MapToPair(func(word string) (string, int) { return word, 1 }).
		ReduceByKey(func(a, b int) int { return a + b }).
		Collect(context.Background())
	slices.SortFunc(counts, func(a, b rdd.Pair[string, int]) int { return strings.Compare(a.Key, b.Key) })
	fmt.Println(counts, err)
	// Output: [{be 2} {not 1} {or 1} {to 2}] <nil>
}

func ExampleWith() {
	c, err := rdd.NewContext(nil)
	if err != nil {
		log.Fatal(err)
	}
	defer c.Stop()

	limit := 3
	longerThan := func(limit int, word string) bool { return len(word) > limit }
	fmt.Println(c.Parallelize([]string{"one", "three", "four"}).Filter(rdd.With(limit, longerThan)).Collect(context.Background()))
	// Output: [three four] <nil>
}

func ExamplePairs_LeftOuterJoin() {
	c, err := rdd.NewContext(nil)
	if err != nil {
		log.Fatal(err)
	}
	defer c.Stop()

	names := rdd.AsPairs(c.Parallelize([]rdd.Pair[int, string]{{1, "tea"}, {2, "rye"}}))
	prices := rdd.AsPairs(c.Parallelize([]rdd.Pair[int, float64]{{1, 2.5}}))
	for item, err := range rdd.AsPairs(names.LeftOuterJoin(prices)).SortByKey(rdd.Ascending).All(context.Background()) {
		fmt.Println(item.Value.Left, item.Value.Right, err)
	}
	// Output:
	// tea Some(2.5) <nil>
	// rye None <nil>
}

func ExampleRDD_MapPartitions() {
	c, err := rdd.NewContext(nil)
	if err != nil {
		log.Fatal(err)
	}
	defer c.Stop()

	totals := c.Range(1, 7, 1, 2).MapPartitions(func(p *rdd.Partition[int64], yield func(string) bool) error {
		var total int64
		for n := range p.All() {
			total += n
		}
		yield(fmt.Sprintf("partition %d has %d", p.Index, total))
		return nil
	})
	fmt.Println(totals.Collect(context.Background()))
	// Output: [partition 0 has 6 partition 1 has 15] <nil>
}

func ExampleContext_Counter() {
	c, err := rdd.NewContext(nil)
	if err != nil {
		log.Fatal(err)
	}
	defer c.Stop()

	blanks := c.Counter()
	lines := c.Parallelize([]string{"a", "", "b", ""}).Filter(rdd.With(blanks, func(blanks *rdd.Accumulator[int64], line string) bool {
		if line == "" {
			blanks.Add(1)
		}
		return line != ""
	}))
	fmt.Println(lines.Count(context.Background()))
	fmt.Println(blanks.Value(), "were blank")
	// Output:
	// 2 <nil>
	// 2 were blank
}

// squares is a Source with one partition for each number below its own.
type squares int

func (s squares) NumPartitions() int           { return int(s) }
func (squares) Dependencies() []rdd.Dependency { return nil }

func (squares) Open(*rdd.Task) (rdd.Reader[int], error) {
	return rdd.ComputeFunc[int](func(partition int, emit func([]int) error) error {
		return emit([]int{partition * partition})
	}), nil
}

func ExampleSource() {
	c, err := rdd.NewContext(nil)
	if err != nil {
		log.Fatal(err)
	}
	defer c.Stop()

	fmt.Println(rdd.New(c, squares(5)).Top(context.Background(), 2, cmp.Compare))
	// Output: [16 9] <nil>
}
