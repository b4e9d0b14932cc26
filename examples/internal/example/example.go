// Package example is the command line that the examples share.
package example

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"

	"github.com/gosql/gosql/rdd"
	"github.com/gosql/gosql/session"
)

// Main starts a session, and gives run as many arguments as usage has words after the program's name.
func Main(usage string, run func(ctx context.Context, c *rdd.Context, args []string) error) {
	words := strings.Fields(usage)
	if len(os.Args) != len(words) {
		fmt.Fprintln(os.Stderr, "Usage:", usage)
		os.Exit(2)
	}
	spark, err := session.Builder().AppName(words[0]).GetOrCreate()
	if err == nil {
		ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt)
		err = run(ctx, spark.Context(), os.Args[1:])
		cancel()
		spark.Stop()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}
