// Wordcount counts how often each word of a text occurs.
//
// Usage:
//
//	wordcount IN OUT
package main

import (
	"context"
	"strings"

	"github.com/gosql/gosql/examples/internal/example"
	"github.com/gosql/gosql/rdd"
)

func main() { example.Main("wordcount IN OUT", countWords) }

func countWords(ctx context.Context, c *rdd.Context, args []string) error {
	in, out := args[0], args[1]
	return c.TextFile(in, c.DefaultParallelism()).
		FlatMap(strings.Fields).
		MapToPair(func(word string) (string, int) { return word, 1 }).
		ReduceByKey(func(a, b int) int { return a + b }).
		SaveAsTextFile(ctx, out)
}
