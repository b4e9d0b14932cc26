package main

import (
	"bufio"
	"context"
	_ "embed"
	"flag"
	"fmt"
	"hash/maphash"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

//go:embed LineCount.java
var lineCountJava []byte

type linecountOptions struct {
	lines, distinct, runs *int
	input, spark          string
}

func linecount(flags *flag.FlagSet) func(context.Context, *workspace) error {
	o := &linecountOptions{
		lines:    countFlag(flags, "lines", 6_000_000, "`number` of lines to generate"),
		distinct: countFlag(flags, "distinct", 30_000_000, "`number` of different lines that they are drawn from"),
		runs:     countFlag(flags, "runs", 3, "timed `runs`, after a warm-up"),
	}
	flags.StringVar(&o.input, "input", "", "text `file` to read, in place of a generated one")
	flags.StringVar(&o.spark, "spark", "", "`path` of spark-sql, to run the Spark that it belongs to as well")
	return o.run
}

func (o *linecountOptions) run(ctx context.Context, w *workspace) error {
	input, err := o.inputFile()
	if err != nil {
		return err
	}
	binary, err := w.binary(ctx, "", "./examples/linecount")
	if err != nil {
		return err
	}
	out := &lineCountOutput{dir: w.path("counts"), seed: maphash.MakeSeed()}
	engines := []string{"gosql"}
	turns := []func() (usage, error){func() (usage, error) {
		return out.check(measureCommand(w.command(ctx, binary, input, out.dir)))
	}}
	if o.spark != "" {
		jvm, err := startSparkLineCount(ctx, w, o.spark, input)
		if err != nil {
			return err
		}
		defer jvm.stop()
		engines, turns = append(engines, "Spark"), append(turns, func() (usage, error) {
			return out.check(jvm.ask(out.dir, func(line string) bool { return line == "saved" }))
		})
	}
	usages, err := warmUpAndTakeTurns(*o.runs, turns...)
	if err != nil {
		return err
	}
	fmt.Printf("Line count of %s on %d cores\n", input, cores)
	newReport(os.Stdout, *o.runs, engines...).add("count", usages...)
	fmt.Printf("\nEvery run wrote the same %d lines, in %s.\n", out.first.lines, out.first.files)
	return nil
}

func (o *linecountOptions) inputFile() (string, error) {
	if o.input != "" {
		return filepath.Abs(o.input)
	}
	const name = "access.log"
	dir, err := cached(fmt.Sprintf("lines-%d-of-%d", *o.lines, *o.distinct), func(dir string) error {
		return generateLines(filepath.Join(dir, name), *o.lines, *o.distinct)
	})
	return filepath.Join(dir, name), err
}

// generateLines writes something like a web server's log, the same on every run.
func generateLines(path string, lines, distinct int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	sections := []string{"news", "articles", "images/thumbnails", "api/v2/orders", "help"}
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	for range lines {
		n := random.IntN(distinct)
		fmt.Fprintf(out, "10.%d.%d.%d GET /%s/%d HTTP/1.1 200 %d\n", n%7, n%251, n%241, sections[n%len(sections)], n, n%65521)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return file.Close()
}

// startSparkLineCount compiles LineCount.java against the Spark to which sparkSQL belongs, and submits it.
func startSparkLineCount(ctx context.Context, w *workspace, sparkSQL, input string) (*process, error) {
	sparkSQL, err := findCommand(sparkSQL)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(w.path("LineCount.java"), lineCountJava, 0o600); err != nil {
		return nil, err
	}
	bin := filepath.Dir(sparkSQL)
	for _, step := range [][]string{
		{"javac", "-proc:none", "--class-path", filepath.Join(bin, "..", "jars", "*"), "LineCount.java"},
		{"jar", "--create", "--file", "linecount.jar", "LineCount.class"},
	} {
		if home := os.Getenv("JAVA_HOME"); home != "" { // Spark's launchers take this Java too.
			step[0] = filepath.Join(home, "bin", step[0])
		}
		if err := runQuietly(w.command(ctx, step[0], step[1:]...)); err != nil {
			return nil, err
		}
	}
	return startProcess(sparkCommand(ctx, w, filepath.Join(bin, "spark-submit"), "--class", "LineCount", "linecount.jar", input))
}

// lineCountOutput is the folder that each run writes.
type lineCountOutput struct {
	dir   string
	seed  maphash.Seed
	first *digest
}

// digest stands for a folder of text, whichever file a line is in: engines hash keys differently.
type digest struct {
	files       string
	lines       int
	sumOfHashes uint64
}

// check passes on the outcome of a run if it wrote what the first run did, and removes the folder.
func (o *lineCountOutput) check(u usage, err error) (usage, error) {
	if err != nil {
		return u, err
	}
	d, err := o.digest()
	if err != nil {
		return u, err
	}
	if o.first == nil {
		o.first = &d
	} else if d != *o.first {
		return u, fmt.Errorf("the outputs differ: %+v, and then %+v", *o.first, d)
	}
	return u, os.RemoveAll(o.dir)
}

func (o *lineCountOutput) digest() (d digest, err error) {
	entries, err := os.ReadDir(o.dir)
	if err != nil {
		return d, err
	}
	var names []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".crc") { // Hadoop's checksums
			continue
		}
		if err := d.addFile(filepath.Join(o.dir, entry.Name()), o.seed); err != nil {
			return d, err
		}
		names = append(names, entry.Name())
	}
	d.files = strings.Join(names, " ")
	return d, nil
}

func (d *digest) addFile(path string, seed maphash.Seed) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, 1<<20), 1<<30)
	for lines.Scan() {
		d.lines++
		d.sumOfHashes += maphash.Bytes(seed, lines.Bytes())
	}
	return lines.Err()
}
