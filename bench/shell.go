package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// shell is an engine's SQL command line: it reads statements and prints rows, with tabs between values.
type shell struct {
	name    string
	command func() *exec.Cmd
	setup   []string
	prompt  string // begins the lines in which it echoes its input
	// rival marks an engine with its own rules for decimals, whose failure on a query only leaves it without a time.
	rival     bool
	disturbed bool // an executor is killed during each query of a contest

	process *process
}

// endOfRows is selected after each statement, as nothing else tells where its rows end.
const endOfRows = "end of rows"

// query runs a statement, first starting the shell if it is new or has failed. The time
// runs from sending the text to receiving the last row, or to endOfRows if there is none.
func (s *shell) query(statement string) ([]string, usage, error) {
	if s.process == nil {
		var err error
		if s.process, err = startProcess(s.command()); err != nil {
			s.process = nil
			return nil, usage{}, err
		}
		for _, statement := range s.setup {
			if _, _, err := s.query(statement); err != nil {
				return nil, usage{}, fmt.Errorf("%s: %w", statement, err)
			}
		}
	}
	var rows []string
	var lastRow time.Time
	request := fmt.Sprintf("%s;\nSELECT '%s';", strings.ReplaceAll(statement, "\n", " "), endOfRows)
	start := time.Now()
	u, err := s.process.ask(request, func(line string) bool {
		if line != endOfRows && (s.prompt == "" || !strings.HasPrefix(line, s.prompt)) {
			rows, lastRow = append(rows, line), time.Now()
		}
		return line == endOfRows
	})
	if err != nil {
		s.process = nil
	} else if len(rows) > 0 {
		u.wall = min(u.wall, lastRow.Sub(start))
	}
	return rows, u, err
}

func (s *shell) stop() {
	if s.process != nil {
		s.process.stop()
		s.process = nil
	}
}

// table is a Parquet file that queries know by name.
type table struct{ name, path string }

func sparkString(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
}

func sparkViews(tables []table) (statements []string) {
	for _, t := range tables {
		statements = append(statements, fmt.Sprintf("CREATE TEMPORARY VIEW %s USING parquet OPTIONS (path %s)", t.name, sparkString(t.path)))
	}
	return statements
}

func localMaster() string { return fmt.Sprintf("local[%d]", cores) }

func confFlags(settings []string) (flags []string) {
	for _, setting := range settings {
		flags = append(flags, "--conf", setting)
	}
	return flags
}

func gosqlShell(ctx context.Context, w *workspace, binary, dialect string, settings []string, tables []table) *shell {
	args := append([]string{"sql", "--format", "tsv", "--master", localMaster()}, confFlags(settings)...)
	return &shell{
		name:    "gosql, " + dialect + " dialect",
		command: func() *exec.Cmd { return w.command(ctx, binary, args...) },
		setup:   append(sparkViews(tables), "SET gosql.dialect="+dialect),
	}
}

// onOneCore returns gosql's shell with one task at a time, and one thread for that and the garbage collector.
func onOneCore(gosql *shell) *shell {
	return &shell{name: "gosql on 1 core", setup: gosql.setup, command: func() *exec.Cmd {
		cmd := gosql.command()
		cmd.Args, cmd.Env = append(cmd.Args, "--master", "local[1]"), append(os.Environ(), "GOMAXPROCS=1")
		return cmd
	}}
}

func sparkShell(ctx context.Context, w *workspace, sparkSQL string, settings []string, tables []table) *shell {
	return &shell{
		name:    "Spark",
		command: func() *exec.Cmd { return sparkCommand(ctx, w, sparkSQL, append(confFlags(settings), "--silent")...) },
		setup:   sparkViews(tables),
		prompt:  "spark-sql (",
	}
}

// sparkCommand runs one of Spark's launchers, set up as one would for a single machine.
func sparkCommand(ctx context.Context, w *workspace, launcher string, args ...string) *exec.Cmd {
	options := append([]string{"--master", localMaster(), "--driver-memory", "8g"}, confFlags([]string{
		"spark.ui.enabled=false",
		"spark.ui.showConsoleProgress=false",
		"spark.log.level=ERROR",
		"spark.local.dir=" + w.dir,
		"spark.serializer=org.apache.spark.serializer.KryoSerializer",
		"spark.sql.catalogImplementation=in-memory",
		fmt.Sprint("spark.sql.shuffle.partitions=", 4*cores),
	})...)
	cmd := w.command(ctx, launcher, append(options, args...)...)
	cmd.Env = append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1")
	return cmd
}
