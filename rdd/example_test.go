package rdd_test

import (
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
