package main

import (
	"bufio"
	"context"
	"embed"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

//go:embed *.java
var javaTwins embed.FS

// rddJob is a program of examples/, which takes IN, OUT and maybe more, and its twin in Java.
type rddJob struct {
	class       string // of the twin; in lower case, the example's folder
	runs        *int
	input       string
	spark       string
	program     string
	moreArgs    []string
	newContents func() contents
}

func newRDDJob(flags *flag.FlagSet, class string, newContents func() contents) *rddJob {
	j := &rddJob{class: class, newContents: newContents, runs: countFlag(flags, "runs", 3, "timed `runs`, after a warm-up")}
	flags.StringVar(&j.input, "input", "", "text `file` to read, in place of a generated one")
	flags.StringVar(&j.spark, "spark", "", "`path` of spark-sql, to run the Spark that it belongs to as well")
	flags.StringVar(&j.program, "gosql", "", "`path` of the example's binary, in place of building it")
	return j
}

// run times the job on the input of the flag, or else on what generate writes, which is cached under a name.
func (j *rddJob) run(ctx context.Context, w *workspace, name string, generate func(io.Writer, *rand.Rand)) error {
	input, err := j.inputFile(name, generate)
	if err != nil {
		return err
	}
	example := strings.ToLower(j.class)
	binary, err := w.binary(ctx, j.program, "./examples/"+example)
	if err != nil {
		return err
	}
	out := &savedText{dir: w.path("saved"), newContents: j.newContents}
	engines := []string{"gosql"}
	turns := []func() (usage, error){func() (usage, error) {
		return out.check(measureCommand(w.command(ctx, binary, append([]string{input, out.dir}, j.moreArgs...)...)))
	}}
	if j.spark != "" {
		jvm, err := j.startTwin(ctx, w, input)
		if err != nil {
			return err
		}
		defer jvm.stop()
		engines, turns = append(engines, "Spark"), append(turns, func() (usage, error) {
			return out.check(jvm.ask(out.dir, func(line string) bool { return line == "saved" }))
		})
	}
	usages, err := warmUpAndTakeTurns(*j.runs, turns...)
	if err != nil {
		return err
	}
	fmt.Printf("examples/%s of %s on %d cores\n", example, input, cores)
	w.newReport(*j.runs, engines...).add("job", usages...)
	fmt.Printf("\nEvery run wrote the same %d lines, in %d files.\n", out.first.lines, len(out.first.files))
	return nil
}

func (j *rddJob) inputFile(name string, generate func(io.Writer, *rand.Rand)) (string, error) {
	if j.input != "" {
		return filepath.Abs(j.input)
	}
	const fileName = "input.txt"
	dir, err := cached(name, func(dir string) error {
		file, err := os.Create(filepath.Join(dir, fileName))
		if err != nil {
			return err
		}
		defer file.Close()
		out := bufio.NewWriter(file)
		generate(out, rand.New(rand.NewPCG(1, 2)))
		if err := out.Flush(); err != nil {
			return err
		}
		return file.Close()
	})
	return filepath.Join(dir, fileName), err
}

// startTwin compiles the twin against the Spark of the flag, and submits it.
func (j *rddJob) startTwin(ctx context.Context, w *workspace, input string) (*process, error) {
	sparkSQL, err := findCommand(j.spark)
	if err != nil {
		return nil, err
	}
	if err := os.CopyFS(w.dir, javaTwins); err != nil {
		return nil, err
	}
	bin := filepath.Dir(sparkSQL)
	for _, step := range [][]string{
		{"javac", "-proc:none", "--class-path", filepath.Join(bin, "..", "jars", "*"), j.class + ".java"},
		{"jar", "--create", "--file", "twin.jar", j.class + ".class"},
	} {
		if home := os.Getenv("JAVA_HOME"); home != "" { // Spark's launchers take this Java too.
			step[0] = filepath.Join(home, "bin", step[0])
		}
		if err := runQuietly(w.command(ctx, step[0], step[1:]...)); err != nil {
			return nil, err
		}
	}
	args := append([]string{"--class", j.class, "twin.jar", input}, j.moreArgs...)
	return startProcess(sparkCommand(ctx, w, filepath.Join(bin, "spark-submit"), args...))
}
