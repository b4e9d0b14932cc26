package main

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

var (
	//go:embed peers.py
	peerScript []byte
	//go:embed requirements.txt
	peerRequirements string
	//go:embed .python-version
	pythonVersion string
)

// peerPython returns a Python that has the peers' packages, which it installs on first use.
func peerPython(ctx context.Context) (string, error) {
	environment, err := cached(fmt.Sprintf("python-%.4x", sha256.Sum256([]byte(pythonVersion+peerRequirements))), func(dir string) error {
		if err := runQuietly(exec.CommandContext(ctx, "python"+strings.TrimSpace(pythonVersion), "-m", "venv", dir)); err != nil {
			return err
		}
		return runQuietly(exec.CommandContext(ctx, filepath.Join(dir, "bin", "python"), append([]string{"-m", "pip", "install"}, strings.Fields(peerRequirements)...)...))
	})
	return filepath.Join(environment, "bin", "python"), err
}

// pythonPeers returns a shell for each engine that comes as a Python package.
func pythonPeers(ctx context.Context, w *workspace, tables []table) (peers []*shell, err error) {
	python, err := peerPython(ctx)
	script := w.path("peers.py")
	if err == nil {
		err = os.WriteFile(script, peerScript, 0o644)
	}
	for _, name := range []string{"Polars", "DataFusion", "Sail"} {
		args := []string{script, name, strconv.Itoa(cores)}
		for _, t := range tables {
			args = append(args, t.name+"="+t.path)
		}
		peers = append(peers, &shell{name: name, rival: true, command: func() *exec.Cmd {
			cmd := w.command(ctx, python, args...)
			cmd.Env = append(os.Environ(), "AWS_EC2_METADATA_DISABLED=true")
			return cmd
		}})
	}
	return peers, err
}
