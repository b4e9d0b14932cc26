// Package submit starts a program or an SQL script as an application, on any master.
package submit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gosql/gosql/internal/cluster"
	"github.com/gosql/gosql/internal/cluster/kube"
	"github.com/gosql/gosql/internal/cluster/yarn"
	"github.com/gosql/gosql/internal/engine"
	"github.com/gosql/gosql/internal/jobpage"
	"github.com/gosql/gosql/internal/scheduler"
	"github.com/gosql/gosql/internal/settings"
)

// DeployModeKey says where the driver runs: client or cluster.
const DeployModeKey = "spark.submit.deployMode"

// DriverError is the failure of a driver that has run on this terminal, and so has said why.
type DriverError struct{ *cluster.Exit }

// Submission is a checked configuration.
type Submission struct {
	Messages io.Writer

	conf      map[string]string
	settings  *cluster.Settings // nil on the local masters
	inCluster bool              // the driver runs there
	waits     bool
}

// New checks a configuration.
func New(conf map[string]string) (_ *Submission, err error) {
	s, r := &Submission{Messages: os.Stderr, conf: conf}, settings.Reader{Conf: conf}
	if _, local := scheduler.LocalMaster(conf[cluster.MasterKey], nil); !local && conf[cluster.MasterKey] != "" {
		if s.settings, err = cluster.ReadSettings(conf); err != nil {
			return nil, err
		}
	}
	switch mode := conf[DeployModeKey]; {
	case mode != "" && mode != "client" && mode != "cluster":
		return nil, fmt.Errorf("the deploy mode is client or cluster, not %q", mode)
	case mode == "cluster" && !s.leavesMachine():
		return nil, errors.New("the deploy mode cluster needs the master yarn or k8s://")
	default:
		s.inCluster = mode == "cluster"
	}
	s.waits = r.Flag("spark.yarn.submit.waitAppCompletion", true) && r.Flag("spark.kubernetes.submission.waitAppCompletion", true)
	r.DriverMemory()
	r.Parallelism()
	return s, errors.Join(r.Err, engine.CheckSettings(conf))
}

func (s *Submission) leavesMachine() bool { return s.settings != nil && s.settings.LeavesMachine() }

// Run runs a program, a Go package or an SQL script. The failure of a job is a *cluster.Exit or a DriverError.
func (s *Submission) Run(ctx context.Context, target string, args []string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	scratch, err := os.MkdirTemp("", "gosql-submit-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	app, err := s.newApp(ctx, target, args, scratch)
	if err != nil {
		return err
	}
	if s.inCluster {
		return s.runInCluster(ctx, app)
	}
	if app.Conf[jobpage.EnabledKey] == "" {
		app.Conf[jobpage.EnabledKey] = "true"
	}
	var manager cluster.Manager
	if s.leavesMachine() {
		if manager, err = cluster.Open(ctx, app, s.settings); err != nil {
			return err
		}
		fmt.Fprintln(s.Messages, "Application:", app.ID)
	}
	if err = context.Cause(ctx); err == nil {
		err = cluster.Supervise(app, s.settings, manager, false)
	}
	if manager != nil {
		manager.Close(err)
	}
	if exit, ok := errors.AsType[*cluster.Exit](err); ok {
		return DriverError{exit}
	}
	return err
}

func (s *Submission) newApp(ctx context.Context, target string, args []string, scratch string) (*cluster.App, error) {
	app, err := cluster.NewApp(s.conf, "") // It checks the files before a build takes its time.
	if err != nil {
		return nil, err
	}
	name, err := filepath.Abs(target)
	if err != nil {
		return nil, err
	}
	name = filepath.Base(name)
	if app.Conf[cluster.NameKey] == "" {
		app.Conf[cluster.NameKey] = name
	}
	if !strings.EqualFold(filepath.Ext(target), ".sql") {
		app.SetArgs(append([]string{name}, args...), nil)
		app.Program, err = s.program(ctx, target, scratch)
		return app, err
	}
	if _, err := os.Stat(target); err != nil {
		return nil, err
	}
	if s.inCluster {
		if err := app.AddFile(name, target); err != nil {
			return nil, err
		}
		target = name
	}
	app.SetArgs(append([]string{"gosql", "sql", "-f", target}, args...), cluster.ExecutorArgs)
	app.Program, err = s.gosql()
	return app, err
}

// hosting is a cluster that can run a driver.
type hosting interface {
	Submit(ctx context.Context, app *cluster.App, s *cluster.Settings) error
	State(ctx context.Context, id string) (cluster.State, error)
	Kill(ctx context.Context, id string) error
	// Tidy removes what an application that has ended may have left.
	Tidy(id string)
}

func (s *Submission) hosting(app *cluster.App) (hosting, error) {
	if !s.leavesMachine() {
		return nil, errors.New("--status and --kill need the master yarn or k8s://")
	}
	if err := app.LoadHadoopConf(); err != nil {
		return nil, err
	}
	if s.settings.Manager == "yarn" {
		return yarn.NewClient(app)
	}
	return kube.NewClient(app.Conf)
}

func (s *Submission) runInCluster(ctx context.Context, app *cluster.App) error {
	host, err := s.hosting(app)
	if err != nil {
		return err
	}
	if err := host.Submit(ctx, app, s.settings); err != nil {
		return err
	}
	fmt.Fprintln(s.Messages, "Application:", app.ID)
	const pollInterval = 500 * time.Millisecond
	for shown := ""; s.waits; {
		state, err := host.State(ctx, app.ID)
		if err != nil {
			return fmt.Errorf("no longer following %s, which --status and --kill may still reach: %w", app.ID, cmp.Or(context.Cause(ctx), err))
		}
		if state.Name != shown {
			shown = state.Name
			fmt.Fprintln(s.Messages, "State:", shown)
		}
		if state.Ended {
			if host.Tidy(app.ID); state.Failure != nil {
				return state.Failure
			}
			break
		}
		time.Sleep(pollInterval)
	}
	return nil
}

// State returns how an application is.
func (s *Submission) State(ctx context.Context, id string) (cluster.State, error) {
	host, err := s.hosting(&cluster.App{Conf: s.conf})
	if err != nil {
		return cluster.State{}, err
	}
	return host.State(ctx, id)
}

// Kill ends an application.
func (s *Submission) Kill(ctx context.Context, id string) error {
	host, err := s.hosting(&cluster.App{Conf: s.conf})
	if err != nil {
		return err
	}
	return host.Kill(ctx, id)
}
