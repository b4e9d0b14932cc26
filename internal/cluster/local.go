package cluster

import (
	"context"
	"io"
	"os"
	"path/filepath"
)

const (
	localManager = "local-cluster"
	loopback     = "127.0.0.1"
)

// local runs executors as children of the driver. What they print goes to its standard error.
type local struct {
	app    *App
	folder string // in which they work and find the user's files, or "" for the driver's own
}

func openLocal(_ context.Context, app *App, _ *Settings) (Manager, error) {
	if app.Conf[DriverHostKey] == "" {
		app.Conf[DriverHostKey] = loopback
	}
	if len(app.Files) == 0 {
		return local{app: app}, nil
	}
	folder, err := os.MkdirTemp("", "gosql-executors-")
	l := local{app, folder}
	for name, path := range app.Paths {
		if err == nil {
			err = os.Symlink(path, filepath.Join(folder, name))
		}
	}
	if err != nil {
		l.Close(err)
		return nil, err
	}
	return l, nil
}

func (l local) Run(ctx context.Context, r Request) error {
	cmd := newChild(ctx, l.app.Program, executorRole, l.app.ExecutorArgs)
	cmd.Env = append(cmd.Env, texts(l.app.ExecutorEnv)...)
	for name, value := range r.Env() {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.Dir, cmd.Stdout = l.folder, io.MultiWriter(&cmd.log, os.Stderr)
	cmd.Stderr = cmd.Stdout
	if err := cmd.start(&l.app.Ticket); err != nil {
		return ExitOf(err)
	}
	return cmd.wait()
}

func (l local) Close(error) { _ = os.RemoveAll(l.folder) } // It holds only links.
