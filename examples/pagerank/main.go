// Pagerank ranks pages by the links between them. Each line of IN is a page, a
// space, and a page that it links to.
//
// Usage:
//
//	pagerank IN OUT ITERATIONS
package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/gosql/gosql/examples/internal/example"
	"github.com/gosql/gosql/rdd"
)

const damping = 0.85

type (
	link  = rdd.Pair[string, string]
	share = rdd.Pair[string, float64]
)

func main() { example.Main("pagerank IN OUT ITERATIONS", rankPages) }

func rankPages(ctx context.Context, c *rdd.Context, args []string) error {
	in, out := args[0], args[1]
	iterations, err := strconv.Atoi(args[2])
	if err != nil || iterations < 1 {
		return fmt.Errorf("ITERATIONS is %q, which is no whole number from 1", args[2])
	}
	links := rdd.AsPairs(c.TextFile(in, c.DefaultParallelism()).TryMap(parseLink).Distinct())
	targets := rdd.AsPairs(links.GroupByKey()).Cache()
	ranks := targets.MapValues(func([]string) float64 { return 1 })
	for range iterations {
		// Both sides of the join lie by the same partitioner, so only the shares are shuffled.
		ranks = rdd.AsPairs(targets.Join(ranks).FlatMap(shareRank)).
			ReduceByKey(func(a, b float64) float64 { return a + b }).
			MapValues(func(received float64) float64 { return 1 - damping + damping*received })
	}
	return ranks.SaveAsTextFile(ctx, out)
}

func parseLink(line string) (link, error) {
	from, to, ok := strings.Cut(line, " ")
	if !ok {
		return link{}, fmt.Errorf("the line %q does not name two pages", line)
	}
	return link{Key: from, Value: to}, nil
}

// shareRank divides a page's rank among its targets.
func shareRank(page rdd.Pair[string, rdd.Both[[]string, float64]]) []share {
	targets, rank := page.Value.Left, page.Value.Right
	shares := make([]share, 0, len(targets)+1)
	for _, target := range targets {
		shares = append(shares, share{Key: target, Value: rank / float64(len(targets))})
	}
	return append(shares, share{Key: page.Key}) // It stays even if nothing links to it.
}
