package main

import (
	"errors"
	"fmt"
	"maps"

	"github.com/spf13/cobra"

	"github.com/gosql/gosql/internal/cluster"
	"github.com/gosql/gosql/internal/submit"
)

// settingFlags are spark-submit's flags that stand for a setting.
var settingFlags = []struct{ name, key, usage string }{
	{"master", cluster.MasterKey, "run on `URL`: yarn, k8s://HOST:PORT, local-cluster[N,cores,MB] or local[N] (default local[*])"},
	{"deploy-mode", submit.DeployModeKey, "run the driver here, or in the cluster: the `MODE` client or cluster (default client)"},
	{"name", cluster.NameKey, "the application's `NAME`"},
	{"num-executors", "spark.executor.instances", "start `N` executors (default 2)"},
	{"executor-cores", "spark.executor.cores", "run `N` tasks at a time on each (default 1)"},
	{"executor-memory", "spark.executor.memory", "the memory budget of each, a `SIZE` such as 4g (default 1g)"},
	{"driver-cores", "spark.driver.cores", "ask for `N` cores for the driver, in cluster mode (default 1)"},
	{"driver-memory", "spark.driver.memory", "the driver's memory budget, a `SIZE` (default 1g in cluster mode)"},
	{"queue", "spark.yarn.queue", "YARN's `QUEUE` (default \"default\")"},
	{"files", cluster.FilesKey, "put these `FILES`, with commas between them, in each container's working folder"},
	{"principal", "spark.kerberos.principal", ""},
	{"keytab", "spark.kerberos.keytab", ""},
}

type submitFlags struct {
	settings                     []string
	propertiesFile, status, kill string
}

func submitCommand() *cobra.Command {
	var f submitFlags
	command := &cobra.Command{
		Use:                   "submit [flags] PROGRAM|PACKAGE|script.sql [args]",
		Short:                 "Run a program or an SQL script on a cluster",
		DisableFlagsInUseLine: true,
		Example: "  gosql submit --master yarn --num-executors 20 ./examples/linecount hdfs:///in hdfs:///out\n" +
			"  gosql submit --master yarn --deploy-mode cluster nightly.sql --hivevar day=2026-03-01\n" +
			"  gosql submit --master yarn --kill application_1700000000000_0042",
		RunE: f.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.SetInterspersed(false) // What follows the program is the program's.
	for _, flag := range settingFlags {
		flags.String(flag.name, "", flag.usage)
		flags.Lookup(flag.name).Hidden = flag.usage == "" // It is there to be refused by name.
	}
	flags.StringArrayVarP(&f.settings, "conf", "c", nil, "set a setting, as `key=value`")
	flags.StringVar(&f.propertiesFile, "properties-file", "", "read settings from `FILE` (default spark-defaults.conf in $SPARK_CONF_DIR)")
	flags.StringVar(&f.status, "status", "", "print the state of the application with this `ID`")
	flags.StringVar(&f.kill, "kill", "", "end the application with this `ID`")
	command.MarkFlagsMutuallyExclusive("status", "kill")
	return command
}

func (f *submitFlags) run(command *cobra.Command, args []string) error {
	conf, err := submit.Defaults(f.propertiesFile)
	if err != nil {
		return err
	}
	given, err := (&sqlFlags{settings: f.settings}).conf()
	if err != nil {
		return err
	}
	maps.Copy(conf, given)
	for _, flag := range settingFlags {
		if value := command.Flags().Lookup(flag.name); value.Changed {
			conf[flag.key] = value.Value.String()
		}
	}
	submission, err := submit.New(conf)
	switch ctx := command.Context(); {
	case err != nil:
		return err
	case (f.status+f.kill == "") == (len(args) == 0 || args[0] == ""):
		return errors.New("give a program, a Go package or an SQL script, or else --status or --kill; see gosql submit --help")
	case f.kill != "":
		return submission.Kill(ctx, f.kill)
	case f.status != "":
		state, err := submission.State(ctx, f.status)
		if err != nil {
			return err
		}
		if fmt.Println(state.Name); state.Failure != nil {
			fmt.Println(state.Failure)
		}
		return nil
	default:
		return submission.Run(ctx, args[0], args[1:])
	}
}
