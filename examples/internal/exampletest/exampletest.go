// Package exampletest runs an example with its tasks in other processes, so that its functions have to travel.
package exampletest

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gosql/gosql/internal/rddtest"
	"github.com/gosql/gosql/rdd"
)

// Run gives an example the arguments IN, OUT and more, and returns the lines that it saved, sorted.
func Run(t *testing.T, example func(context.Context, *rdd.Context, []string) error, input string, more ...string) ([]string, error) {
	t.Helper()
	in, out := filepath.Join(t.TempDir(), "in"), filepath.Join(t.TempDir(), "out")
	if err := os.WriteFile(in, []byte(input), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := rdd.NewContext(map[string]string{"spark.master": rddtest.Master})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Stop()
	if err := example(t.Context(), c, append([]string{in, out}, more...)); err != nil {
		return nil, err
	}
	lines, err := c.TextFile(out).Collect(t.Context())
	slices.Sort(lines)
	return lines, err
}
