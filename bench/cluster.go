package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// onCluster returns gosql with an executor process for each core.
func onCluster(gosql *shell) *shell {
	return &shell{name: "gosql on local-cluster", setup: gosql.setup, command: func() *exec.Cmd {
		cmd := gosql.command()
		cmd.Args = append(cmd.Args, "--master", fmt.Sprintf("local-cluster[%d,1,2048]", cores))
		return cmd
	}}
}

// withKills is onCluster, and has an executor killed during each query.
func withKills(gosql *shell) *shell {
	s := onCluster(gosql)
	s.name, s.disturbed = "gosql with kills", true
	return s
}

// queryWithKill learns how long a query takes, and runs it again with a SIGKILL at a random point of that time.
func (s *shell) queryWithKill(statement string) (rows []string, u usage, err error) {
	for killed := false; !killed; {
		if _, u, err = s.query(statement); err != nil {
			return nil, u, err
		}
		executors, outcome := childrenOf(s.process.cmd.Process.Pid), make(chan error, 1)
		if len(executors) == 0 {
			return nil, u, errors.New("there is no executor to kill")
		}
		delay := time.Duration((0.05 + 0.9*rand.Float64()) * float64(u.wall))
		timer := time.AfterFunc(delay, func() { outcome <- syscall.Kill(executors[rand.IntN(len(executors))], syscall.SIGKILL) })
		if rows, u, err = s.query(statement); err != nil {
			return nil, u, err
		}
		killed = !timer.Stop() && <-outcome == nil && delay < u.wall
	}
	return rows, u, nil
}

func childrenOf(pid int) (children []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid)) // The pattern is valid.
	for _, list := range lists {
		text, _ := os.ReadFile(list) // The thread may have ended.
		for word := range strings.FieldsSeq(string(text)) {
			child, _ := strconv.Atoi(word)
			children = append(children, child)
		}
	}
	return children
}
