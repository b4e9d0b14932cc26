package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// workspace is a temporary folder for binaries, logs and whatever the engines write.
type workspace struct {
	dir    string
	latest *report // that newReport made
}

func newWorkspace() (*workspace, error) {
	dir, err := os.MkdirTemp("", "gosql-bench-")
	return &workspace{dir: dir}, err
}

func (w *workspace) remove() { _ = os.RemoveAll(w.dir) }

func (w *workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workspace) newReport(runs int, engines ...string) *report {
	w.latest = newReport(os.Stdout, runs, engines...)
	return w.latest
}

// command returns a command that runs in the workspace.
func (w *workspace) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = w.dir
	return cmd
}

// binary returns prebuilt if it is given, and otherwise builds a package of the checkout.
func (w *workspace) binary(ctx context.Context, prebuilt, pkg string) (string, error) {
	if prebuilt != "" {
		return findCommand(prebuilt)
	}
	path := w.path(filepath.Base(pkg))
	build := exec.CommandContext(ctx, "go", "-C", "..", "build", "-o", path, pkg)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	return path, runQuietly(build)
}

// findCommand returns a path that holds in any working directory.
func findCommand(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// runQuietly shows a command's output only if it fails.
func runQuietly(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}

// cached returns a folder of the user's cache, which fill makes if it is absent.
// A folder that is there is whole.
func cached(name string, fill func(dir string) error) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "gosql", "bench", name)
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return dir, err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	partial, err := os.MkdirTemp(filepath.Dir(dir), name+".partial-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(partial)
	fmt.Fprintln(os.Stderr, "Generating", dir)
	if err := fill(partial); err != nil {
		return "", err
	}
	return dir, os.Rename(partial, dir)
}
