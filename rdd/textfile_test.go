package rdd_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/rdd"
)

func writeFile(tb testing.TB, text string) string {
	path := filepath.Join(tb.TempDir(), "input.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func lineCounts(c *rdd.Context, path string) rdd.Pairs[string, int] {
	return c.TextFile(path, 3).MapToPair(func(line string) (string, int) { return line, 1 }).ReduceByKey(add)
}

func TestLineCount(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		out := t.TempDir() + "/out"
		counts := lineCounts(c, writeFile(t, "a\nbb\na\n\nbb\r\na\ncc"))
		if err := counts.SaveAsTextFile(t.Context(), out); err != nil {
			t.Fatal(err)
		}
		entries, _ := os.ReadDir(out)
		if got := fmt.Sprint(entries); got != "[- _SUCCESS - part-00000 - part-00001 - part-00002 - part-00003]" {
			t.Error(got)
		}
		if err := counts.SaveAsTextFile(t.Context(), out); err == nil || !strings.Contains(err.Error(), "already exists") {
			t.Errorf("got %v", err)
		}
		lines := collect(t, c.TextFile(out))
		if slices.Sort(lines); fmt.Sprint(lines) != "[(,1) (a,3) (bb,2) (cc,1)]" {
			t.Error(lines)
		}
	})
}

func TestAFailedSaveLeavesNoFolder(t *testing.T) {
	onEachMaster(t, func(t *testing.T, c *rdd.Context) {
		parent := t.TempDir()
		err := c.Parallelize(upTo(100), 10).Map(explodeAt77).SaveAsTextFile(t.Context(), parent+"/out")
		if left, _ := os.ReadDir(parent); err == nil || len(left) > 0 {
			t.Errorf("got %v, and left %v", err, left)
		}
	})
}

func TestARetriedSaveWritesEachLineOnce(t *testing.T) {
	c, out, failed := start(t, "local[2,2]"), t.TempDir()+"/out", false
	err := c.Parallelize(upTo(100), 10).Map(func(n int) int {
		if n == 85 && !failed {
			failed = true
			panic("once")
		}
		return n
	}).SaveAsTextFile(t.Context(), out)
	if got := collect(t, c.TextFile(out)); err != nil || fmt.Sprint(got) != fmt.Sprint(upTo(100)) {
		t.Error(got, err)
	}
}

func TestAnInputErrorOutweighsTheFunctionsResult(t *testing.T) {
	c, path := start(t, "local"), writeFile(t, "a\n")
	lines := c.TextFile(path)
	collect(t, lines)
	if err := os.WriteFile(path, []byte("changed\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := c.RunJob(t.Context(), lines, nil, func(p *rdd.Partition[string]) ([]string, error) { return slices.Collect(p.All()), nil })
	if err == nil || !strings.Contains(err.Error(), path+" changed") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkLineCount(b *testing.B) {
	const lines = 6_000_000
	for _, distinct := range []int{10_000, 500_000, 5 * lines} {
		b.Run(fmt.Sprint("of ", distinct), func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 2))
			var text []byte
			for range lines {
				text = fmt.Appendf(text, "GET /articles/%d HTTP/1.1 200 OK\n", random.IntN(distinct))
			}
			path := writeFile(b, string(text))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				c := start(b, "local[*]")
				if err := lineCounts(c, path).SaveAsTextFile(b.Context(), b.TempDir()+"/out"); err != nil {
					b.Fatal(err)
				}
				c.Stop()
			}
		})
	}
}
