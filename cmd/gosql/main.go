// Gosql runs Spark SQL, with no JVM. See docs/command.md.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gosql/gosql/internal/cluster"
	"github.com/gosql/gosql/internal/cluster/kube"
	"github.com/gosql/gosql/internal/shell"
	"github.com/gosql/gosql/internal/submit"
	_ "github.com/gosql/gosql/sql/mysql"
)

const (
	exitFailed     = 1
	exitClosedPipe = 141 // what a shell reports for a process that SIGPIPE ends
)

func main() {
	cluster.ExecutorArgs = []string{"gosql"} // They need no flags, and those may hold keys.
	cluster.ServeIfExecutor()
	kube.ServeIfPod()
	signal.Ignore(syscall.SIGPIPE) // A write then fails, and the session still stops in good order.
	root := &cobra.Command{
		Use:           "gosql",
		Short:         "Apache Spark's model in one Go binary",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	root.AddCommand(sqlCommand(), submitCommand(), serveCommand(), versionCommand())
	err := root.Execute()
	if driver, ok := errors.AsType[submit.DriverError](err); ok {
		os.Exit(driver.Status)
	}
	switch {
	case err == nil:
	case errors.Is(err, shell.ErrFailed):
		os.Exit(exitFailed)
	case errors.Is(err, syscall.EPIPE):
		os.Exit(exitClosedPipe)
	default:
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(max(cluster.ExitOf(err).Status, exitFailed))
	}
}
