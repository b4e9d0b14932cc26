//go:build integration

package submit_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gosql/gosql/rdd"
	"github.com/gosql/gosql/storage"
)

const (
	module    = "github.com/gosql/gosql/"
	lineCount = module + "examples/linecount"
	// binariesVariable passes the folder of the programs to this test's run in a namespace.
	binariesVariable = "GOSQL_TEST_BINARIES"
)

var binaries = os.Getenv(binariesVariable)

func TestMain(m *testing.M) {
	if binaries == "" {
		binaries = must(os.MkdirTemp("", "gosql-test-"))
		defer os.RemoveAll(binaries)
		build := exec.Command("go", "build", "-o", binaries, module+"cmd/gosql", "./testdata/probe", "./testdata/pause")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		must(0, build.Run())
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func probe() string { return filepath.Join(binaries, "probe") }

// site is a master, and a folder that all its processes can reach.
type site struct {
	*testing.T
	flags []string
	root  string
}

func (s site) with(flags ...string) site {
	return site{s.T, slices.Concat(s.flags, flags), s.root}
}

func (s site) run(name string, test func(site)) {
	s.Run(name, func(t *testing.T) { test(site{t, s.flags, s.root + "/" + strings.ReplaceAll(name, " ", "-")}) })
}

func (s site) path(name string) string { return s.root + "/" + name }

// command is a run of gosql. Its output is standard output and error together.
type command struct {
	*exec.Cmd
	output bytes.Buffer
}

func (s site) start(verb string, args ...string) *command {
	ctx, cancel := context.WithTimeout(s.Context(), 5*time.Minute) // It ends a test that would hang.
	s.Cleanup(cancel)
	c := &command{Cmd: exec.CommandContext(ctx, filepath.Join(binaries, "gosql"), slices.Concat([]string{verb}, s.flags, args)...)}
	c.Stdout, c.Stderr, c.WaitDelay = &c.output, &c.output, time.Second
	must(0, c.Start())
	return c
}

func (s site) await(c *command, status int, wanted ...string) string {
	s.Helper()
	_ = c.Wait() // The status tells.
	output := c.output.String()
	if c.ProcessState.ExitCode() != status || slices.ContainsFunc(wanted, func(text string) bool { return !strings.Contains(output, text) }) {
		s.Fatalf("%q: want the status %d and %q, got %v:\n%s", c.Args[len(s.flags)+2:], status, wanted, c.ProcessState, output)
	}
	return output
}

// submit returns the id of an application that has succeeded.
func (s site) submit(args ...string) string {
	s.Helper()
	return idIn(s.await(s.start("submit", args...), 0))
}

func idIn(output string) string {
	return strings.TrimPrefix(regexp.MustCompile(`Application: \S+`).FindString(output), "Application: ")
}

// probe returns what a scenario reports.
func (s site) probe(scenario string, args ...string) string {
	s.Helper()
	s.submit(append([]string{probe(), scenario, s.path("report")}, args...)...)
	return s.read("report")[0]
}

func (s site) read(name string) []string {
	c := must(rdd.NewContext(nil))
	defer c.Stop()
	return must(c.TextFile(s.path(name)).Collect(s.Context()))
}

func (s site) write(name, content string, settings map[string]string) {
	storage.Configure(settings)
	files, path, err := storage.Resolve(s.path(name))
	must(0, err)
	_ = files.Mkdir(s.Context(), strings.TrimSuffix(path, "/"+name)) // It may exist.
	file := must(files.Create(s.Context(), path))
	must(file.Write([]byte(content)))
	must(0, file.Close())
}

func (s site) eventually(what string, happened func() bool) {
	s.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatal("still waiting until " + what)
		}
	}
}

func (s site) exists(pattern string) bool {
	found, _ := storage.Glob(s.Context(), pattern)
	return len(found) > 0
}

// startWaiting returns once a task of the probe has run. The probe goes on when the file "go" appears.
func (s site) startWaiting() *command {
	c := s.start("submit", probe(), "wait", s.path("report"), s.path("ready"), s.path("go"))
	s.eventually("a task has run", func() bool { return s.exists(s.path("ready/_SUCCESS")) })
	return c
}

const (
	blocks = 60
	// lostAndFound is what the scenario "lose" reports.
	lostAndFound = "4999950000 true"
)

// writeInput returns what Spark's line count gives, sorted. Each block lies on one host only.
func (s site) writeInput() (counts []string) {
	const blockBytes = 256 << 10
	var text strings.Builder
	times := map[string]int{}
	for i := 0; text.Len() < blocks*blockBytes-100; i++ {
		line := fmt.Sprintf("line %d, née %d", i*i%5003, i%7)
		text.WriteString(line + "\n")
		times[line]++
	}
	s.write("in", text.String(), map[string]string{"spark.hadoop.dfs.replication": "1", "spark.hadoop.dfs.blocksize": fmt.Sprint(blockBytes)})
	for line, n := range times {
		counts = append(counts, fmt.Sprintf("(%s,%d)", line, n))
	}
	return slices.Sorted(slices.Values(counts))
}

func (s site) wantLines(name string, want []string) {
	s.Helper()
	if got := slices.Sorted(slices.Values(s.read(name))); !slices.Equal(got, want) {
		s.Errorf("%s has %d lines, want %d others; they begin %q", name, len(got), len(want), got[:min(len(got), 3)])
	}
}

func countsLines(s site) {
	want := s.writeInput()
	s.submit(lineCount, s.path("in"), s.path("out"))
	s.wantLines("out", want)
}

func passesArgumentsAndFiles(s site) {
	args := []string{"", "two words", `"'$HOME $(id) ` + "`id`;\\", "{{PWD}} <LOG_DIR> $(TMPDIR)", "--master", "--", "line\nbreak", "\xff\xfe"}
	side := filepath.Join(s.TempDir(), "local name")
	must(0, os.WriteFile(side, []byte("beside"), 0o600))
	got := s.with("--name", "A name", "--files", side+"#side file", "--conf", "spark.executorEnv.GREETING=a $b").probe("look", args...)
	if want := fmt.Sprintf("A name %q %q a $b beside", args, args); got != want {
		s.Errorf("got %s, want %s", got, want)
	}
}

func replacesALostExecutor(s site) {
	if got := s.probe("lose"); got != lostAndFound {
		s.Errorf("got %s", got)
	}
}

func runsAScript(s site) {
	script := filepath.Join(s.TempDir(), "job.sql")
	must(0, os.WriteFile(script, []byte("INSERT OVERWRITE DIRECTORY '${out}' USING csv SELECT id % 2, sum(id) FROM range(0, 1000, 1, 8) GROUP BY 1;"), 0o600))
	s.submit(script, "--hivevar", "out="+s.path("out"))
	s.wantLines("out", []string{"0,249500", "1,250000"})
}

func answersSQL(s site) {
	s.await(s.start("sql", "-e", "SELECT count(DISTINCT id % 777) FROM range(0, 100000, 1, 9)"), 0, "777\n")
}
