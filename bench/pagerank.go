package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
)

func pagerank(flags *flag.FlagSet) func(context.Context, *workspace) error {
	links := countFlag(flags, "links", 1_000_000, "`number` of links to generate")
	pages := countFlag(flags, "pages", 100_000, "`number` of pages that they join")
	iterations := countFlag(flags, "iterations", 10, "`number` of iterations")
	job := newRDDJob(flags, "PageRank", func() contents { return ranks{} })
	return func(ctx context.Context, w *workspace) error {
		job.moreArgs = []string{strconv.Itoa(*iterations)}
		return job.run(ctx, w, fmt.Sprintf("links-%d-of-%d", *links, *pages), func(out io.Writer, random *rand.Rand) {
			generateLinks(out, random, *links, *pages)
		})
	}
}

// generateLinks writes links from any page, most of them to popular ones.
func generateLinks(out io.Writer, random *rand.Rand, links, pages int) {
	for range links {
		fmt.Fprintf(out, "page%d page%d\n", random.IntN(pages), int(math.Pow(random.Float64(), 3)*float64(pages)))
	}
}

// ranks is lines of (page,rank). Sums in another order differ in their last digits.
type ranks map[string]float64

func (r ranks) add(line []byte) (err error) {
	page, rank, _ := strings.CutLast(strings.TrimSuffix(string(line), ")"), ",")
	r[page], err = strconv.ParseFloat(rank, 64)
	return err
}

func (r ranks) compare(other contents) error {
	const tolerance = 1e-10
	for page, want := range r {
		if got, ok := other.(ranks)[page]; !ok || !(math.Abs(got-want) <= tolerance*want) {
			return fmt.Errorf("%s,%v) became %v", page, want, got)
		}
	}
	return nil
}
