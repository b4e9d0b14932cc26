package rdd_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/internal/rddtest"
	"github.com/gosql/gosql/rdd"
)

// Random chains of operations must give what plain loops over slices give.

type (
	account struct {
		region string
		number int32
	}
	entry   = rdd.Pair[account, string]
	entries = rdd.Pairs[account, string]
)

// modelled is an RDD and its elements, in any order.
type modelled struct {
	entries
	want  []entry
	story string
}

func compareAccounts(a, b account) int {
	return cmp.Or(strings.Compare(a.region, b.region), cmp.Compare(a.number, b.number))
}

func compareEntries(a, b entry) int {
	return cmp.Or(compareAccounts(a.Key, b.Key), strings.Compare(a.Value, b.Value))
}

func randomEntries(c *rdd.Context, random *rand.Rand, most int) modelled {
	want := make([]entry, []int{0, 1, 40, most, most}[random.IntN(5)])
	keys := 1 + random.IntN(len(want)+1)
	for i := range want {
		n := random.IntN(keys)
		want[i] = entry{account{[]string{"", "north", "north\x00"}[n%3], int32(n - 5)}, strings.Repeat(fmt.Sprint(random.IntN(9)), random.IntN(3)*70)}
	}
	return modelled{rdd.AsPairs(c.Parallelize(want, 1+random.IntN(5))), want, fmt.Sprint(len(want), " entries")}
}

func byAccount(all []entry) map[account][]string {
	groups := map[account][]string{}
	for _, e := range all {
		groups[e.Key] = append(groups[e.Key], e.Value)
	}
	return groups
}

// summary stands for values in any order.
func summary(values []string) string {
	if len(values) == 0 {
		return "none"
	}
	return fmt.Sprint(len(values), slices.Min(values), len(strings.Join(values, "")))
}

func eachGroup(all []entry, f func([]string) string) (want []entry) {
	for key, values := range byAccount(all) {
		want = append(want, entry{key, f(values)})
	}
	return want
}

func plainJoin(left, right []entry, keepLeft, keepRight bool) (want []entry) {
	lefts, rights := byAccount(left), byAccount(right)
	for _, l := range left {
		for _, r := range rights[l.Key] {
			want = append(want, entry{l.Key, l.Value + "+" + r})
		}
		if keepLeft && rights[l.Key] == nil {
			want = append(want, entry{l.Key, l.Value + "+?"})
		}
	}
	for _, r := range right {
		if keepRight && lefts[r.Key] == nil {
			want = append(want, entry{r.Key, "?+" + r.Value})
		}
	}
	return want
}

func plainDistinct(all []entry) []entry {
	return slices.Compact(slices.SortedFunc(slices.Values(all), compareEntries))
}

func plainFilter(all []entry, keep func(entry) bool) []entry {
	return slices.DeleteFunc(slices.Clone(all), func(e entry) bool { return !keep(e) })
}

func among(all []entry, wanted bool) func(entry) bool {
	set := plainDistinct(all)
	return func(e entry) bool {
		_, found := slices.BinarySearchFunc(set, e, compareEntries)
		return found == wanted
	}
}

func greater(a, b string) string              { return max(a, b) }
func withValue(a []string, v string) []string { return append(a, v) }
func concatenated(a, b []string) []string     { return append(a, b...) }
func notThird(e entry) bool                   { return (int(e.Key.number)+len(e.Value))%3 != 0 }
func renumbered(e entry) (account, string)    { return account{e.Key.region, e.Key.number / 2}, e.Value }

type optional = rdd.Optional[string]

// operation takes the inputs a and b, and an optional number of partitions.
type operation struct {
	name  string
	apply func(a, b modelled, n []int) (entries, []entry)
}

func partitionsIn(n []int) int { return append(n, 2)[0] }

var operations = []operation{
	{"Filter", func(a, _ modelled, _ []int) (entries, []entry) {
		return a.Filter(notThird), plainFilter(a.want, notThird)
	}},
	{"MapToPair", func(a, _ modelled, _ []int) (_ entries, want []entry) {
		for _, e := range a.want {
			e.Key, e.Value = renumbered(e)
			want = append(want, e)
		}
		return a.MapToPair(renumbered), want
	}},
	{"Union", func(a, b modelled, _ []int) (entries, []entry) {
		return rdd.AsPairs(a.Union(b.RDD)), slices.Concat(a.want, b.want)
	}},
	{"Coalesce", func(a, _ modelled, n []int) (entries, []entry) {
		return rdd.AsPairs(a.Coalesce(partitionsIn(n))), a.want
	}},
	{"Repartition", func(a, _ modelled, n []int) (entries, []entry) {
		return rdd.AsPairs(a.Repartition(partitionsIn(n))), a.want
	}},
	{"Persist", func(a, _ modelled, n []int) (entries, []entry) {
		return a.Persist([]rdd.StorageLevel{rdd.MemoryOnly, rdd.DiskOnly, rdd.MemoryAndDisk}[partitionsIn(n)%3]), a.want
	}},
	{"PartitionBy hash", func(a, _ modelled, n []int) (entries, []entry) {
		return a.PartitionBy(rdd.HashPartitioner[account](partitionsIn(n))), a.want
	}},
	{"PartitionBy range", func(a, b modelled, n []int) (entries, []entry) {
		return a.PartitionBy(rdd.RangePartitioner(partitionsIn(n), b.entries)), a.want
	}},
	{"PartitionBy custom", func(a, _ modelled, _ []int) (entries, []entry) {
		return a.PartitionBy(rdd.CustomPartitioner(7, func(a account) int { return len(a.region) })), a.want
	}},
	{"SortByKey", func(a, _ modelled, n []int) (entries, []entry) { return a.SortByKey(len(a.want)%2 == 0, n...), a.want }},
	{"Distinct", func(a, _ modelled, n []int) (entries, []entry) {
		return rdd.AsPairs(a.Distinct(n...)), plainDistinct(a.want)
	}},
	{"Intersection", func(a, b modelled, n []int) (entries, []entry) {
		return rdd.AsPairs(a.Intersection(b.RDD, n...)), plainDistinct(plainFilter(a.want, among(b.want, true)))
	}},
	{"Subtract", func(a, b modelled, n []int) (entries, []entry) {
		return rdd.AsPairs(a.Subtract(b.RDD, n...)), plainFilter(a.want, among(b.want, false))
	}},
	{"ReduceByKey", func(a, _ modelled, n []int) (entries, []entry) {
		return a.ReduceByKey(greater, n...), eachGroup(a.want, slices.Max)
	}},
	{"FoldByKey", func(a, _ modelled, n []int) (entries, []entry) {
		return a.FoldByKey("4", greater, n...), eachGroup(a.want, func(values []string) string { return max("4", slices.Max(values)) })
	}},
	{"AggregateByKey", func(a, _ modelled, n []int) (entries, []entry) {
		return a.AggregateByKey(make([]string, 0, 9), withValue, concatenated, n...).MapValues(summary), eachGroup(a.want, summary)
	}},
	{"CombineByKey", func(a, _ modelled, n []int) (entries, []entry) {
		first := func(value string) []string { return []string{value} }
		return a.CombineByKey(first, withValue, concatenated, n...).MapValues(summary), eachGroup(a.want, summary)
	}},
	{"GroupByKey", func(a, _ modelled, n []int) (entries, []entry) {
		return rdd.AsPairs(a.GroupByKey(n...)).MapValues(summary), eachGroup(a.want, summary)
	}},
	{"CoGroup", func(a, b modelled, n []int) (_ entries, want []entry) {
		lefts, rights := byAccount(a.want), byAccount(b.want)
		for key := range byAccount(slices.Concat(a.want, b.want)) {
			want = append(want, entry{key, summary(lefts[key]) + summary(rights[key])})
		}
		both := func(b rdd.Both[[]string, []string]) string { return summary(b.Left) + summary(b.Right) }
		return rdd.AsPairs(a.CoGroup(b.entries, n...)).MapValues(both), want
	}},
	{"Join", func(a, b modelled, n []int) (entries, []entry) {
		both := func(b rdd.Both[string, string]) string { return b.Left + "+" + b.Right }
		return rdd.AsPairs(a.Join(b.entries, n...)).MapValues(both), plainJoin(a.want, b.want, false, false)
	}},
	{"LeftOuterJoin", func(a, b modelled, n []int) (entries, []entry) {
		both := func(b rdd.Both[string, optional]) string { return b.Left + "+" + b.Right.Or("?") }
		return rdd.AsPairs(a.LeftOuterJoin(b.entries, n...)).MapValues(both), plainJoin(a.want, b.want, true, false)
	}},
	{"RightOuterJoin", func(a, b modelled, n []int) (entries, []entry) {
		both := func(b rdd.Both[optional, string]) string { return b.Left.Or("?") + "+" + b.Right }
		return rdd.AsPairs(a.RightOuterJoin(b.entries, n...)).MapValues(both), plainJoin(a.want, b.want, false, true)
	}},
	{"FullOuterJoin", func(a, b modelled, n []int) (entries, []entry) {
		both := func(b rdd.Both[optional, optional]) string { return b.Left.Or("?") + "+" + b.Right.Or("?") }
		return rdd.AsPairs(a.FullOuterJoin(b.entries, n...)).MapValues(both), plainJoin(a.want, b.want, true, true)
	}},
}

func joinSize(a, b []entry) (size int) {
	rights := byAccount(b)
	for _, e := range a {
		size += len(rights[e.Key])
	}
	return size
}

// checkChains runs each operation last in some chains, whose steps take any of the RDDs before them.
func checkChains(t *testing.T, c *rdd.Context, seed uint64, rounds, steps, size int) {
	for round := range rounds * len(operations) {
		random := rand.New(rand.NewPCG(seed, uint64(round)))
		made := []modelled{randomEntries(c, random, size), randomEntries(c, random, size)}
		for step := range steps {
			a, b := made[len(made)-1], made[random.IntN(len(made))]
			if random.IntN(2) == 0 {
				a, b = b, a
			}
			op, n := operations[random.IntN(len(operations))], [][]int{nil, nil, nil, {1}, {3}, {4}, {300}}[random.IntN(7)]
			if step == steps-1 {
				op = operations[round%len(operations)]
			}
			if strings.HasSuffix(op.name, "Join") && joinSize(a.want, b.want) > 10*size {
				continue
			}
			next := modelled{story: fmt.Sprintf("%s%v(%s, %s)", op.name, n, a.story, b.story)}
			next.entries, next.want = op.apply(a, b, n)
			made = append(made, next)
		}
		last := made[len(made)-1]
		want := slices.SortedFunc(slices.Values(last.want), compareEntries)
		for range 2 { // The second job reads what the first has left.
			got := collect(t, last.RDD)
			if slices.SortFunc(got, compareEntries); !slices.Equal(got, want) {
				t.Fatalf("round %d, %s: got %d entries, want %d", round, last.story, len(got), len(want))
			}
		}
	}
}

func TestRandomChains(t *testing.T) {
	checkChains(t, start(t, "local[3]"), 1, 8, 5, 1500)
}

func TestRandomChainsWithoutMemory(t *testing.T) {
	c := start(t, "local[2]", "spark.driver.memory", "100k")
	if checkChains(t, c, 2, 2, 3, 3000); c.Budget().Spilled() == 0 {
		t.Error("nothing was spilled")
	}
}

func TestRandomChainsInOtherProcesses(t *testing.T) {
	checkChains(t, start(t, rddtest.Master, "spark.driver.memory", "300k"), 3, 1, 2, 1500)
}
