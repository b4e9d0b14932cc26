package storagetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gosql/gosql/rdd"
)

const distinctLines, repeats = 50_000, 7

// WriteLines writes input.txt, of about 10 MB, for CountLines.
func (f Folder) WriteLines() {
	var text []byte
	for i := range distinctLines * repeats {
		text = fmt.Appendf(text, "GET /articles/%d HTTP/1.1\r\n", i%distinctLines)
	}
	f.Write("input.txt", text)
}

// CountLines runs the line count from input.txt to the folder counts.
func (f Folder) CountLines(c *rdd.Context) error {
	return c.TextFile(f.Path("input.txt"), 3).
		MapToPair(func(line string) (string, int) { return line, 1 }).
		ReduceByKey(func(a, b int) int { return a + b }, 2).
		SaveAsTextFile(f.t.Context(), f.Path("counts"))
}

// WantCounts checks what CountLines wrote.
func (f Folder) WantCounts() {
	f.t.Helper()
	f.WantNames("counts", "_SUCCESS,part-00000,part-00001")
	got := slices.Sorted(strings.Lines(string(f.Read("counts/part-00000")) + string(f.Read("counts/part-00001"))))
	var want []string
	for i := range distinctLines {
		want = append(want, fmt.Sprintf("(GET /articles/%d HTTP/1.1,%d)\n", i, repeats))
	}
	if slices.Sort(want); !slices.Equal(got, want) {
		f.t.Errorf("got %d lines, which begin %q", len(got), got[:min(len(got), 3)])
	}
}

// NewContext starts an application for the length of a test. Settings are keys and values in turn.
func NewContext(t *testing.T, settings ...string) *rdd.Context {
	t.Helper()
	conf := map[string]string{}
	for pair := range slices.Chunk(settings, 2) {
		conf[pair[0]] = pair[1]
	}
	c, err := rdd.NewContext(conf)
	Must(t, err)
	t.Cleanup(c.Stop)
	return c
}
