package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/gosql/gosql/internal/hadooprpc"
	"github.com/gosql/gosql/internal/wire"
	"github.com/gosql/gosql/storage"
)

// Manager runs the executors of one application.
type Manager interface {
	// Run starts an executor, and returns an *Exit once that has ended or could not start.
	// If ctx ends first, it ends the executor. Any other error ends the application.
	Run(ctx context.Context, r Request) error
	// Close ends the application, which has succeeded if outcome is nil, and removes what it left.
	Close(outcome error)
}

// Request is for one executor.
type Request struct {
	ID     string
	Driver string // an address
	Size
	Host string // where it would best run, or ""
}

// Env returns the variables that make a process this executor.
func (r Request) Env() map[string]string {
	return map[string]string{executorVariable: r.ID, driverVariable: r.Driver}
}

// Exit is how a process has ended.
type Exit struct {
	Status int    // its exit status, or 1 if it has none
	Reason string // for people
	Log    string // the end of its standard error
	Where  string // how to get the whole log
}

func (e *Exit) Error() string {
	text := e.Reason
	if e.Where != "" {
		text += "; its log is at " + e.Where
	}
	if log := strings.TrimSpace(e.Log); log != "" {
		text += "\n    " + strings.ReplaceAll(log, "\n", "\n    ")
	}
	return text
}

// ExitOf returns any outcome but nil as an Exit.
func ExitOf(outcome error) *Exit {
	if exit, ok := errors.AsType[*Exit](outcome); ok || outcome == nil {
		return exit
	}
	return &Exit{Status: 1, Reason: outcome.Error()}
}

// State is how an application is whose driver runs in the cluster.
type State struct {
	Name    string
	Ended   bool
	Failure *Exit // nil unless it has failed or was killed
}

// Opener starts an application whose driver runs on this machine. It sets the app's ID, and calls ReachedFrom.
type Opener func(ctx context.Context, app *App, s *Settings) (Manager, error)

var openers = map[string]Opener{localManager: openLocal}

// Register adds a manager. Only init may call it.
func Register(name string, open Opener) { openers[name] = open }

// Open starts an application whose driver runs on this machine.
func Open(ctx context.Context, app *App, s *Settings) (Manager, error) {
	open := openers[s.Manager]
	if open == nil {
		return nil, fmt.Errorf("a program gets its executors on %s from gosql submit; start it with that", app.Conf[MasterKey])
	}
	if s.LeavesMachine() {
		if err := app.LoadHadoopConf(); err != nil {
			return nil, err
		}
		if runtime.GOOS != "linux" {
			return nil, fmt.Errorf("client mode needs Linux, as executors run the driver's own binary, and this is %s; use gosql submit --deploy-mode cluster", runtime.GOOS)
		}
	}
	return open(ctx, app, s)
}

// LoadHadoopConf puts this machine's Hadoop configuration in the ticket.
func (a *App) LoadHadoopConf() (err error) {
	storage.Configure(a.Conf)
	a.HadoopUser, _ = hadooprpc.User() // Only what uses Hadoop needs one, and says so.
	if a.Hadoop, err = storage.HadoopConf(); err == nil && strings.EqualFold(a.Hadoop["hadoop.security.authentication"], "kerberos") {
		return ErrKerberos
	}
	return err
}

// ReachedFrom has the driver listen where the machine at an address can reach it, unless the user has chosen.
func (a *App) ReachedFrom(address string) (err error) {
	if a.Conf[DriverHostKey] == "" {
		a.Conf[DriverHostKey], err = wire.RouteTo(address)
	}
	return err
}

// BindHost returns the address at which a driver's side listens.
func BindHost(conf map[string]string) string {
	return cmp.Or(conf["spark.driver.bindAddress"], conf[DriverHostKey])
}
