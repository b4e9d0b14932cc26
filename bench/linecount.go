package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
)

func linecount(flags *flag.FlagSet) func(context.Context, *workspace) error {
	lines := countFlag(flags, "lines", 6_000_000, "`number` of lines to generate")
	distinct := countFlag(flags, "distinct", 30_000_000, "`number` of different lines that they are drawn from")
	job := newRDDJob(flags, "LineCount", newExactLines)
	return func(ctx context.Context, w *workspace) error {
		return job.run(ctx, w, fmt.Sprintf("log-%d-of-%d", *lines, *distinct), func(out io.Writer, random *rand.Rand) {
			generateLog(out, random, *lines, *distinct)
		})
	}
}

// generateLog writes something like a web server's log.
func generateLog(out io.Writer, random *rand.Rand, lines, distinct int) {
	sections := []string{"news", "articles", "images/thumbnails", "api/v2/orders", "help"}
	for range lines {
		n := random.IntN(distinct)
		fmt.Fprintf(out, "10.%d.%d.%d GET /%s/%d HTTP/1.1 200 %d\n", n%7, n%251, n%241, sections[n%len(sections)], n, n%65521)
	}
}
