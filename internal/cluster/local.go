package cluster

import (
	"context"
	"io"
	"os"
	"slices"
)

const (
	localManager = "local-cluster"
	loopback     = "127.0.0.1"
)

// local runs executors as children of the driver. What they print goes to its standard error.
type local struct{ app *App }

func openLocal(_ context.Context, app *App, _ *Settings) (Manager, error) {
	if app.Conf[DriverHostKey] == "" {
		app.Conf[DriverHostKey] = loopback
	}
	return local{app}, nil
}

func (l local) Run(ctx context.Context, r Request) error {
	cmd, pipe, err := command(ctx, l.app.Program, l.app.ExecutorArgs, &l.app.Ticket)
	if err != nil {
		return err
	}
	cmd.Env = slices.Concat(cmd.Env, texts(l.app.ExecutorEnv), []string{RoleVariable + "=" + executorRole})
	for name, value := range r.Env() {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	var log excerpt
	cmd.Stdout = io.MultiWriter(&log, os.Stderr)
	cmd.Stderr = cmd.Stdout
	err = cmd.Start()
	if pipe.Close(); err == nil {
		err = cmd.Wait()
	}
	if cmd.ProcessState == nil {
		return ExitOf(err)
	}
	exit := exitOfProcess(cmd.ProcessState)
	exit.Log = string(log.kept)
	return exit
}

func (local) Close(error) {}
