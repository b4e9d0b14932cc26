package main

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

//go:embed pyspark_client.py
var pysparkClient string

// connectRun measures gosql serve through PySpark.
type connectRun struct {
	suiteOptions
	python, parts string
	rows, clients *int
	duration      time.Duration
}

func connect(flags *flag.FlagSet) func(context.Context, *workspace) error {
	c := &connectRun{
		suite: tpch, runs: countFlag(flags, "runs", 3, "timed `runs` of each query, after a warm-up"),
		rows: countFlag(flags, "rows", 5_000_000, "`rows` for toPandas"), clients: countFlag(flags, "clients", 64, "`clients` in the crowd"),
	}
	flags.StringVar(&c.python, "python", "python3", "`path` of a Python that has PySpark 4.1 and its Connect client")
	flags.StringVar(&c.parts, "parts", "tpch,pandas,crowd", "the `parts` to run")
	flags.Float64Var(&c.scale, "scale", 1, "scale `factor` of TPC-H")
	flags.DurationVar(&c.duration, "duration", 5*time.Minute, "how long the crowd runs")
	flags.StringVar(&c.gosql, "gosql", "", "gosql `binary` to run, in place of a build of this checkout")
	flags.StringVar(&c.spark, "spark", "", "`path` of spark-sql, to run toPandas against Spark's server too")
	return c.run
}

func (c *connectRun) run(ctx context.Context, w *workspace) (err error) {
	if c.python, err = findCommand(c.python); err != nil {
		return err
	}
	if c.gosql, err = w.binary(ctx, c.gosql, "./cmd/gosql"); err != nil {
		return err
	}
	parts := map[string]func(context.Context, *workspace, *connectServer) error{"tpch": c.besideShell, "pandas": c.toPandas, "crowd": c.crowd}
	for name := range strings.SplitSeq(c.parts, ",") {
		if parts[name] == nil {
			return fmt.Errorf("there is no part %q", name)
		}
		server, err := startConnectServer(ctx, func(address string) *exec.Cmd {
			return w.command(ctx, c.gosql, "serve", "--connect", address, "--master", localMaster(), "--conf", "spark.ui.port=0")
		})
		if err != nil {
			return err
		}
		err = parts[name](ctx, w, server)
		if server.stop(); err != nil {
			return err
		}
	}
	return nil
}

// connectServer is gosql's or Spark's.
type connectServer struct {
	*process
	url string
}

func startConnectServer(ctx context.Context, command func(address string) *exec.Cmd) (*connectServer, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := free.Addr().String()
	_ = free.Close()
	p, err := startProcess(command(address))
	if err != nil {
		return nil, err
	}
	s := &connectServer{p, "sc://" + address}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	go func() {
		for p.output.Scan() {
		}
		cancel() // It has exited.
	}()
	for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		if connection, err := net.Dial("tcp", address); err == nil {
			return s, connection.Close()
		}
	}
	s.stop()
	return nil, fmt.Errorf("%s does not listen:\n%s", p.cmd, &p.log)
}

func (s *connectServer) stop() {
	_ = s.cmd.Process.Signal(syscall.SIGTERM)
	s.process.stop()
}

func (c *connectRun) client(ctx context.Context, w *workspace, mode string, s *connectServer) *exec.Cmd {
	return w.command(ctx, c.python, "-W", "ignore", "-c", pysparkClient, mode, s.url)
}

// served is a query through a client. Its CPU time is that of both processes, and its peak the server's.
func served(s *connectServer, query func() (usage, error)) func() (usage, error) {
	return func() (usage, error) {
		m, err := startMeter(s.cmd.Process.Pid)
		if err != nil {
			return usage{}, err
		}
		client, failure := query()
		server, err := m.read()
		return usage{wall: client.wall, cpu: client.cpu + server.cpu, peak: server.peak}, cmp.Or(failure, err)
	}
}

// tpch returns the queries, and the engines that are not behind a server.
func (c *connectRun) tpch(ctx context.Context, w *workspace) ([]query, []table, *contest, error) {
	dir, err := c.dataFolder(ctx, w)
	if err != nil {
		return nil, nil, nil, err
	}
	queries, err := c.readQueries(ctx, dir)
	tables := c.tables(dir)
	return queries, tables, &contest{duckDB: newDuckDBShell(ctx, w, tables), gosql: gosqlShell(ctx, w, c.gosql, "spark", nil, tables)}, err
}

func (c *connectRun) besideShell(ctx context.Context, w *workspace, s *connectServer) error {
	queries, tables, direct, err := c.tpch(ctx, w)
	if err != nil {
		return err
	}
	defer direct.stop()
	pyspark := &shell{name: "PySpark", command: func() *exec.Cmd { return c.client(ctx, w, "rows", s) }, setup: sparkViews(tables)}
	defer pyspark.stop()
	fmt.Printf("\nTPC-H at scale %g on %d cores: spark.sql(text).collect() beside gosql sql\n", c.scale, cores)
	table := newReport(os.Stdout, *c.runs, "PySpark", "shell")
	for _, q := range queries {
		want, err := newAnswer(direct.duckDB, q.forDuckDB)
		if err != nil {
			return err
		}
		usages, err := warmUpAndTakeTurns(*c.runs,
			served(s, func() (usage, error) { return direct.runChecked(pyspark, q, want) }),
			func() (usage, error) { return direct.runChecked(direct.gosql, q, want) })
		if err != nil {
			return fmt.Errorf("%s: %w", q.label, err)
		}
		table.add(q.label, usages...)
	}
	table.addTotal()
	return nil
}

func (c *connectRun) toPandas(ctx context.Context, w *workspace, ours *connectServer) error {
	file, err := ordersFile(ctx, *c.rows)
	if err != nil {
		return err
	}
	tables := []table{{"orders", file}}
	duckDB := newDuckDBShell(ctx, w, tables)
	defer duckDB.stop()
	want, _, err := duckDB.query("SELECT count(*), sum(id)::BIGINT, count(rating), max_by(customer, id), max_by(placed, id)::VARCHAR FROM orders")
	if err != nil {
		return err
	}
	servers, names := []*connectServer{ours}, []string{"gosql"}
	if c.spark != "" {
		theirs, err := c.sparkServer(ctx, w)
		if err != nil {
			return err
		}
		defer theirs.stop()
		servers, names = append(servers, theirs), append(names, "Spark")
	}
	var turns []func() (usage, error)
	for _, s := range servers {
		client := &shell{command: func() *exec.Cmd { return c.client(ctx, w, "pandas", s) }, setup: sparkViews(tables)}
		defer client.stop()
		turns = append(turns, served(s, func() (usage, error) {
			got, u, err := client.query("SELECT * FROM orders")
			if err == nil && !slices.Equal(got, want) {
				err = errors.Join(compareAnswers(got, want), fmt.Errorf("toPandas gives other values from %s", s.cmd.Path))
			}
			return u, err
		}))
	}
	usages, err := warmUpAndTakeTurns(*c.runs, turns...)
	if err == nil {
		fmt.Printf("\ntoPandas of %d rows on %d cores\n", *c.rows, cores)
		newReport(os.Stdout, *c.runs, names...).add("fetch", usages...)
	}
	return err
}

// sparkServer starts spark-sql with the Connect plugin. It lives while its input is open.
func (c *connectRun) sparkServer(ctx context.Context, w *workspace) (*connectServer, error) {
	launcher, err := findCommand(c.spark)
	if err != nil {
		return nil, err
	}
	return startConnectServer(ctx, func(address string) *exec.Cmd {
		host, port, _ := strings.Cut(address, ":")
		return sparkCommand(ctx, w, launcher, confFlags([]string{
			"spark.plugins=org.apache.spark.sql.connect.SparkConnectPlugin", "spark.driver.maxResultSize=0",
			"spark.connect.grpc.binding.address=" + host, "spark.connect.grpc.binding.port=" + port,
		})...)
	})
}
