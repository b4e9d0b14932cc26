// Linecount counts how often each line of a text occurs.
//
// Usage:
//
//	linecount IN OUT
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"github.com/gosql/gosql/session"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "Usage: linecount IN OUT")
		os.Exit(2)
	}
	if err := countLines(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func countLines(in, out string) error {
	spark, err := session.Builder().AppName("Line count").GetOrCreate()
	if err != nil {
		return err
	}
	defer spark.Stop()
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt)
	defer cancel()

	return spark.Context().TextFile(in, 3).
		MapToPair(func(line string) (string, int) { return line, 1 }).
		ReduceByKey(func(a, b int) int { return a + b }).
		SaveAsTextFile(ctx, out)
}
