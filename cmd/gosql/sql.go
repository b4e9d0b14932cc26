package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/jobpage"
	"github.com/gosql/gosql/internal/output"
	"github.com/gosql/gosql/internal/shell"
	"github.com/gosql/gosql/rdd"
)

type sqlFlags struct {
	text, file, format, master, dialect, cpuProfile string
	settings, variables                             []string
	continueOnError, timing                         bool
}

func sqlCommand() *cobra.Command {
	var f sqlFlags
	command := &cobra.Command{
		Use:   "sql [-e SQL | -f FILE]",
		Short: "Run SQL from a terminal, a script or a pipe",
		Example: "  gosql sql\n" +
			"  gosql sql -e 'SELECT count(*) FROM parquet.`trips`'\n" +
			"  gosql sql -e \"SELECT * FROM 'trips.csv' LIMIT 3\" --format vertical\n" +
			"  gosql sql -f report.sql --hivevar day=2026-03-01 --format csv > report.csv",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("unexpected argument %q; give SQL with -e, or a script with -f", args[0])
			}
			return nil
		},
		RunE: func(command *cobra.Command, _ []string) error {
			return withCPUProfile(f.cpuProfile, func() error { return f.run(command) })
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.text, "execute", "e", "", "run the statements in `SQL`")
	flags.StringVarP(&f.file, "file", "f", "", "run the script in `FILE`")
	flags.StringVar(&f.format, "format", "", "the `FORMAT` of results: box, vertical, table, tsv, csv or json (default box on a terminal, otherwise tsv)")
	flags.BoolVar(&f.continueOnError, "continue-on-error", false, "go on after a statement fails")
	flags.StringArrayVar(&f.settings, "conf", nil, "set a setting, as `key=value`")
	flags.StringArrayVar(&f.variables, "hivevar", nil, "define ${name}, as `name=value`")
	flags.StringVar(&f.master, "master", "", "run tasks on `URL`: local[N], local-cluster[N,cores,MB], yarn or k8s://HOST:PORT (default local[*])")
	flags.StringVar(&f.dialect, "dialect", "", "the SQL `DIALECT`: spark or mysql (default spark)")
	flags.BoolVar(&f.timing, "timing", false, "print each statement's wall time on stderr")
	flags.StringVar(&f.cpuProfile, "cpu-profile", "", "write a CPU profile for go tool pprof to `FILE`")
	command.MarkFlagsMutuallyExclusive("execute", "file")
	for flag, choices := range map[string][]string{"format": output.FormatNames, "dialect": {"spark", "mysql"}, "master": {"local", "local[*]", "yarn"}} {
		_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // The flags exist.
	}
	return command
}

func (f *sqlFlags) run(command *cobra.Command) error {
	format, err := output.ParseFormat(f.formatName())
	if err != nil {
		return err
	}
	conf, err := f.conf()
	if err != nil {
		return err
	}
	context, err := rdd.NewContext(conf)
	if err != nil {
		return err
	}
	defer context.Stop()
	s := &shell.Shell{Format: format, Results: os.Stdout, Messages: os.Stderr, ContinueOnError: f.continueOnError, Timing: f.timing}
	context.Budget().TuneCollector()
	if s.Engine, err = engine.New(context, context.Conf()); err != nil {
		return err
	}
	interactive := !command.Flags().Changed("execute") && !command.Flags().Changed("file") && isTerminal(os.Stdin) && isTerminal(os.Stdout)
	page, err := jobpage.Start(s.Engine, interactive)
	if err != nil {
		return err
	}
	defer page.Close()
	if page != nil {
		fmt.Fprintln(os.Stderr, "Job page:", page.URL())
	}
	if isTerminal(os.Stdout) {
		s.Width = func() int { return widthOf(os.Stdout) }
	}
	if isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" {
		defer s.ShowProgress(func() int { return widthOf(os.Stderr) })()
	}
	switch ctx := command.Context(); {
	case command.Flags().Changed("execute"):
		return s.RunScript(ctx, strings.NewReader(f.text), "")
	case command.Flags().Changed("file"):
		script, err := os.Open(f.file)
		if err != nil {
			return err
		}
		defer script.Close()
		return s.RunScript(ctx, script, f.file)
	case interactive:
		return s.RunREPL(ctx)
	default:
		return s.RunScript(ctx, os.Stdin, "")
	}
}

func (f *sqlFlags) formatName() string {
	switch {
	case f.format != "":
		return f.format
	case isTerminal(os.Stdout):
		return "box"
	}
	return "tsv"
}

func (f *sqlFlags) conf() (map[string]string, error) {
	conf := map[string]string{}
	for _, pair := range slices.Concat(f.settings, f.variables) {
		key, value, ok := strings.Cut(pair, "=")
		if !ok || key == "" {
			return nil, fmt.Errorf("--conf and --hivevar take key=value, not %q", pair)
		}
		conf[key] = value
	}
	if f.master != "" {
		conf["spark.master"] = f.master
	}
	if f.dialect != "" {
		conf[engine.DialectKey] = f.dialect
	}
	return conf, nil
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// widthOf returns the columns of a terminal, or 0 if it does not tell.
func widthOf(terminal *os.File) int {
	width, _, _ := term.GetSize(int(terminal.Fd()))
	return max(width, 0)
}
