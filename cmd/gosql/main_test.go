package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// The tests run their own binary as the command.
func TestMain(m *testing.M) {
	if os.Getenv("GOSQL_TEST_AS_COMMAND") != "" {
		main()
		return
	}
	m.Run()
}

func command(t *testing.T, args ...string) *exec.Cmd {
	self, err := os.Executable()
	check(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute) // ends a test that would hang
	t.Cleanup(cancel)
	c := exec.CommandContext(ctx, self, append([]string{"sql"}, args...)...)
	c.Dir = t.TempDir()
	c.Env = append(os.Environ(), "GOSQL_TEST_AS_COMMAND=1", "TZ=UTC", "GOSQL_HISTORY="+filepath.Join(c.Dir, "history"))
	return c
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRuns(t *testing.T) {
	type args = []string
	for name, c := range map[string]struct {
		args                   args
		script, stdout, stderr string // the script is both job.sql and the input
		status                 int
	}{
		"text":       {args: args{"-e", "SELECT 1, 'a'; SELECT NULL"}, stdout: "1\ta\nNULL\n"},
		"empty text": {args: args{"-e", ""}, script: "SELECT 1"},
		"pipe":       {script: "-- one;\nSELECT ';';;\nSELECT 2", stdout: ";\n2\n"},
		"table":      {args: args{"--format", "table", "-e", "CREATE TEMP VIEW v AS SELECT 1 AS n; TABLE v"}, stdout: "+---+\n| n |\n+---+\n| 1 |\n+---+\n1 row\n"},
		"no rows":    {args: args{"--format", "csv", "-e", "SELECT 1 AS n LIMIT 0"}, stdout: "n\n"},
		"describe":   {script: "DESCRIBE QUERY SELECT 1 AS n", stdout: "n                   \tint                 \t                    \n"},
		"show":       {script: "CREATE TEMP VIEW v AS SELECT 1; SHOW TABLES", stdout: "v\n"},
		"variables":  {args: args{"--hivevar", "v=a,b=c", "--conf", "spark.sql.ansi.enabled=false"}, script: "SELECT '${v}', 1 / 0", stdout: "a,b=c\tNULL\n"},
		"dialect":    {args: args{"--dialect", "mysql", "--master", "local[1]"}, script: "SELECT 1 # ;\n+ 1", stdout: "2\n"},
		"box":        {args: args{"--format", "box", "-e", "SELECT 1 AS n"}, stdout: "┌─────┐\n│   n │\n│ int │\n├─────┤\n│   1 │\n└─────┘\n1 row\n"},
		"UTF-16":     {args: args{"-f", "job.sql"}, script: "\xff\xfeS\x00E\x00L\x00E\x00C\x00T\x00'\x00\xe9\x00'\x00", stdout: "é\n"},
		"Windows":    {args: args{"-f", "job.sql"}, script: "\xef\xbb\xbfSELECT -- é\r\n1;\r\n", stdout: "1\n"},

		"stops at an error": {
			args: args{"-f", "job.sql"}, script: "SELECT 1;\nSELECT '日本',\n  '日本', x;\nSELECT 3", stdout: "1\n", status: 1,
			stderr: "Error: [UNRESOLVED_COLUMN.WITHOUT_SUGGESTION] A column, variable, or function parameter with name `x` cannot be resolved.\n" +
				"  at job.sql, line 3, column 9:\n    '日本', x\n            ^\n",
		},
		"goes on": {
			args: args{"--continue-on-error"}, script: "SELECT 1; TABLE `\x1b`; SELECT 3", stdout: "1\n3\n", status: 1,
			stderr: "Error: [TABLE_OR_VIEW_NOT_FOUND] The table or view `\\x1b` cannot be found.\n  at line 1, column 11:\n  TABLE `\\x1b`\n  ^^^^^^^^^^^^\n",
		},
		"fails in a task": {script: "SELECT 1 div (id - 2) FROM range(5)", status: 1, stderr: "Error: [DIVIDE_BY_ZERO] "},
		"Latin-1":         {script: "SELECT 'caf\xe9'", status: 1, stderr: "Error: [INVALID_UTF8_STRING] The statement has the byte 0xE9"},
		"no script":       {args: args{"-f", "missing.sql"}, status: 1, stderr: "Error: open missing.sql"},
		"bad master":      {args: args{"--master", "mars"}, status: 1, stderr: "Error: Could not parse Master URL"},
		"bad format":      {args: args{"--format", "xml"}, status: 1, stderr: `Error: there is no format "xml"`},
		"bad setting":     {args: args{"--conf", "novalue"}, status: 1, stderr: "Error: --conf and --hivevar take key=value"},
		"argument":        {args: args{"SELECT 1"}, status: 1, stderr: "Error: unexpected argument"},
	} {
		t.Run(name, func(t *testing.T) {
			var stdout, stderr strings.Builder
			gosql := command(t, c.args...)
			check(t, os.WriteFile(filepath.Join(gosql.Dir, "job.sql"), []byte(c.script), 0o600))
			gosql.Stdin, gosql.Stdout, gosql.Stderr = strings.NewReader(c.script), &stdout, &stderr
			err := gosql.Run()
			if gosql.ProcessState.ExitCode() != c.status || stdout.String() != c.stdout ||
				!strings.HasPrefix(stderr.String(), c.stderr) || c.stderr == "" && stderr.Len() > 0 {
				t.Errorf("%v\nstdout %q\n  want %q\nstderr %q\n  want %q", err, &stdout, c.stdout, &stderr, c.stderr)
			}
		})
	}
}

func TestPipedStatementsRunAsTheyArrive(t *testing.T) {
	gosql := command(t)
	input, err := gosql.StdinPipe()
	check(t, err)
	output, err := gosql.StdoutPipe()
	check(t, err)
	check(t, gosql.Start())
	lines := bufio.NewScanner(output)
	for _, value := range []string{"1", "2"} {
		_, err := io.WriteString(input, "SELECT "+value+";")
		check(t, err)
		if !lines.Scan() || lines.Text() != value {
			t.Fatalf("got %q, want %s", lines.Text(), value)
		}
	}
	check(t, input.Close())
	check(t, gosql.Wait())
}

func TestClosedOutputEndsTheRunQuietly(t *testing.T) {
	var stderr strings.Builder
	gosql := command(t, "--continue-on-error", "-e", "SELECT * FROM range(10000000); SELECT missing")
	gosql.Stderr = &stderr
	output, err := gosql.StdoutPipe()
	check(t, err)
	check(t, gosql.Start())
	_, err = output.Read(make([]byte, 1))
	check(t, err)
	check(t, output.Close())
	if err := gosql.Wait(); gosql.ProcessState.ExitCode() != exitClosedPipe || stderr.Len() > 0 {
		t.Errorf("got %v and %q", err, &stderr)
	}
}

func TestTimingAndProfile(t *testing.T) {
	gosql := command(t, "--timing", "--cpu-profile", "cpu.out", "-e", "SELECT 1; SELECT 2")
	output, err := gosql.CombinedOutput()
	check(t, err)
	if !regexp.MustCompile(`^1\nTime: [\d.]+ ms\n2\nTime: [\d.]+ ms\n$`).Match(output) {
		t.Errorf("got %q", output)
	}
	if profile, err := os.ReadFile(filepath.Join(gosql.Dir, "cpu.out")); err != nil || !strings.HasPrefix(string(profile), "\x1f\x8b") {
		t.Errorf("the profile is no gzip file: %v", err)
	}
}
