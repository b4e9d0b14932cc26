// Kmeans finds the centres of K clusters. Each line of IN is a point: numbers with spaces between them.
//
// Usage:
//
//	kmeans IN OUT K
package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gosql/gosql/examples/internal/example"
	"github.com/gosql/gosql/rdd"
)

const maxIterations = 100

type point = []float64

// cluster is the sum of some points.
type cluster struct {
	sum   point
	count int
}

func main() { example.Main("kmeans IN OUT K", findClusters) }

func findClusters(ctx context.Context, c *rdd.Context, args []string) error {
	in, out := args[0], args[1]
	k, err := strconv.Atoi(args[2])
	if err != nil || k < 1 {
		return fmt.Errorf("K is %q, which is no whole number from 1", args[2])
	}
	points := c.TextFile(in, c.DefaultParallelism()).TryMap(parsePoint).Cache()
	centres, err := firstCentres(ctx, points, k)
	if err != nil {
		return err
	}
	for range maxIterations {
		shared := c.Broadcast(centres)
		means, err := points.MapToPair(rdd.WithPair(shared, joinNearest)).ReduceByKey(merge).MapValues(mean).CollectAsMap(ctx)
		if shared.Release(); err != nil {
			return err
		}
		moved := 0.0
		for i, mean := range means {
			moved, centres[i] = moved+squaredDistance(centres[i], mean), mean
		}
		if moved < 1e-12 {
			break
		}
	}
	return c.Parallelize(centres, 1).SaveAsTextFile(ctx, out)
}

// firstCentres takes the first point, and then each time the one that is farthest from those so far.
func firstCentres(ctx context.Context, points *rdd.RDD[point], k int) ([]point, error) {
	first, err := points.First(ctx)
	if err != nil {
		return nil, err
	}
	err = points.Foreach(ctx, rdd.With(len(first), func(size int, p point) error {
		if len(p) != size {
			return fmt.Errorf("the point %v does not have %d numbers, as the first has", p, size)
		}
		return nil
	}))
	centres := []point{first}
	for err == nil && len(centres) < k {
		var farthest point
		farthest, err = points.Reduce(ctx, rdd.WithBinary(slices.Clone(centres), farther))
		centres = append(centres, farthest)
	}
	return centres, err
}

func parsePoint(line string) (p point, err error) {
	for field := range strings.FieldsSeq(line) {
		x, err := strconv.ParseFloat(field, 64)
		if err != nil {
			return nil, err
		}
		p = append(p, x)
	}
	return p, nil
}

func squaredDistance(a, b point) (sum float64) {
	for i := range a {
		sum += (a[i] - b[i]) * (a[i] - b[i])
	}
	return sum
}

func nearest(centres []point, p point) (index int, distance float64) {
	distance = math.Inf(1)
	for i, centre := range centres {
		if d := squaredDistance(centre, p); d < distance {
			index, distance = i, d
		}
	}
	return index, distance
}

func farther(centres []point, a, b point) point {
	_, toA := nearest(centres, a)
	if _, toB := nearest(centres, b); toB > toA {
		return b
	}
	return a
}

func joinNearest(centres *rdd.Broadcast[[]point], p point) (int, cluster) {
	index, _ := nearest(centres.Value(), p)
	return index, cluster{sum: p, count: 1}
}

func merge(a, b cluster) cluster {
	for i := range a.sum {
		a.sum[i] += b.sum[i]
	}
	return cluster{a.sum, a.count + b.count}
}

func mean(c cluster) point {
	for i := range c.sum {
		c.sum[i] /= float64(c.count)
	}
	return c.sum
}
