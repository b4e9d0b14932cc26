package cluster

import (
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/gosql/gosql/internal/inspect"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/remote"
	"github.com/gosql/gosql/internal/settings"
	"github.com/gosql/gosql/storage"
)

// variables returns the package variables as they were when it was first called: where executors leave main.
var variables = sync.OnceValue(inspect.TakeSnapshot)

// NoteVariables says that executors leave main here, although no session begins yet.
func NoteVariables() { variables() }

// ExecutorArgs is the command line of this program's executors, or nil for its own.
var ExecutorArgs []string

// ServeIfExecutor never returns in a process that was started as an executor.
func ServeIfExecutor() {
	t := ticketOf(executorRole)
	if t == nil {
		return
	}
	signal.Reset(syscall.SIGTERM)
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // Ctrl-C is for the driver.
	ended, err := serve(t)
	if err != nil {
		Fatal(err)
	}
	fmt.Fprintf(os.Stderr, "Executor %s exits, as its driver has gone or given it up: %v\n", part.executor, ended)
	os.Exit(0)
}

func serve(t *Ticket) (ended, err error) {
	s, err := ReadSettings(t.Conf)
	if err != nil {
		return nil, err
	}
	if part.host == "" {
		if part.host, err = os.Hostname(); err != nil {
			return nil, err
		}
	}
	e, err := remote.Join(s.Network(t.Secret), part.driver, part.executor, part.host)
	if err != nil {
		return nil, err
	}
	// The driver's program may have changed what was submitted.
	if s, err = ReadSettings(e.Conf); err != nil {
		return nil, err
	}
	storage.Configure(e.Conf)
	r := settings.Reader{Conf: e.Conf}
	if folders := os.Getenv("LOCAL_DIRS"); s.Manager == "yarn" && folders != "" {
		r.Conf["spark.local.dir"] = folders
	}
	budget := memory.NewBudget(s.Executor.Memory, r.Scratch())
	if r.Err != nil {
		return nil, r.Err
	}
	budget.TuneCollector()
	return e.Serve(budget), nil
}
