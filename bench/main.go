// Bench measures gosql beside DuckDB, Spark and others, and checks that their answers agree.
// It builds the checkout that it lies in and drives its commands. It needs Linux.
//
// Usage:
//
//	go run . BENCHMARK [flags]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// cores is how many every engine is told to use.
var cores = runtime.GOMAXPROCS(0)

// benchmark defines its flags, and returns what runs once they are parsed.
type benchmark func(flags *flag.FlagSet) func(context.Context, *workspace) error

var benchmarks = map[string]benchmark{
	"tpch": tpch.benchmark, "tpcds": tpcds.benchmark, "wide": wide.benchmark, "writers": writers.benchmark, "spill": spill.benchmark, "formats": formats, "api": api, "connect": connect,
	"linecount": linecount, "wordcount": wordcount, "pagerank": pagerank, "startup": startup, "growth": growth, "random": random, "functions": functions, "publish": publish,
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 1 && args[0] == duckDBShellCommand {
		return duckDBShell(os.Stdin, os.Stdout)
	}
	if len(args) == 2 && args[0] == reduceCommand {
		return reduceByKey(args[1])
	}
	if len(args) == 0 || benchmarks[args[0]] == nil {
		return fmt.Errorf("name a benchmark: %s; -h after it lists its flags", strings.Join(slices.Sorted(maps.Keys(benchmarks)), ", "))
	}
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	measure := benchmarks[args[0]](flags)
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt)
	defer cancel()
	w, err := newWorkspace()
	if err != nil {
		return err
	}
	defer w.remove()
	return measure(ctx, w)
}

// count is a flag's value of at least 1.
type count int

func countFlag(flags *flag.FlagSet, name string, value count, usage string) *int {
	flags.Var(&value, name, usage)
	return (*int)(&value)
}

func (c *count) String() string { return strconv.Itoa(int(*c)) }

func (c *count) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return errors.New("it must be a whole number from 1")
	}
	*c = count(n)
	return nil
}
