// Package rddtest runs the jobs of a test in other processes of its binary, so
// that every stage, result, broadcast and shuffle block has to travel.
//
//	func TestMain(m *testing.M) { rddtest.Main(m) }
//
// From then on the master URL [Master] works wherever spark.master is set.
package rddtest

import (
	"errors"
	"fmt"
	"io"
	"net/rpc"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/remote"
	"github.com/gosql/gosql/internal/scheduler"
)

// Master is two executors of one slot each, and no retries: processes[executors,maxFailures].
// Each has a budget of the driver's size. One that dies is not replaced.
const Master = "processes[2,1]"

// budgetVariable makes a process an executor, with a budget of that many bytes.
const budgetVariable = "GOSQL_TEST_EXECUTOR_BUDGET"

// Main runs the tests, or serves as an executor if a test started this process.
func Main(m *testing.M) {
	if limit, err := strconv.ParseInt(os.Getenv(budgetVariable), 10, 64); err == nil {
		toDriver := rpc.NewClient(duplex{os.NewFile(5, "replies"), os.NewFile(6, "requests")})
		executor := remote.NewExecutor(link(toDriver), memory.NewBudget(limit, ""))
		serve(duplex{os.NewFile(3, "requests"), os.NewFile(4, "replies")}, executor.Serve)
		return
	}
	scheduler.RegisterMaster("processes", newMaster)
	m.Run()
}

func newMaster(url string, budget *memory.Budget) (scheduler.Master, error) {
	b := &backend{budget: budget.Limit()}
	var maxFailures int
	_, err := fmt.Sscanf(url, "processes[%d,%d]", &b.executors, &maxFailures)
	return scheduler.Master{Backend: b, Parallelism: b.executors, MaxFailures: maxFailures}, err
}

type backend struct {
	*remote.Driver
	executors int
	budget    int64
	processes []*os.Process
	alive     atomic.Int64
	exited    sync.WaitGroup
}

func (b *backend) Start(s *scheduler.Scheduler) error {
	b.Driver = remote.NewDriver(s)
	b.alive.Store(int64(b.executors))
	for i := range b.executors {
		if err := b.startExecutor(s, strconv.Itoa(i)); err != nil {
			b.Stop()
			return err
		}
	}
	return nil
}

func (b *backend) startExecutor(s *scheduler.Scheduler, id string) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(binary)
	cmd.Env = append(os.Environ(), fmt.Sprint(budgetVariable, "=", b.budget))
	cmd.Stderr = os.Stderr
	var ours [2]duplex
	for i := range ours {
		theirIn, ourOut, outErr := os.Pipe()
		ourIn, theirOut, inErr := os.Pipe()
		if err := errors.Join(outErr, inErr); err != nil {
			return err
		}
		defer duplex{theirIn, theirOut}.Close()
		ours[i], cmd.ExtraFiles = duplex{ourIn, ourOut}, append(cmd.ExtraFiles, theirIn, theirOut)
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	b.processes = append(b.processes, cmd.Process)
	client := rpc.NewClient(ours[0])
	b.Connect(scheduler.Executor{ID: id, Slots: 1}, link(client))
	go serve(ours[1], b.Serve)
	b.exited.Go(func() {
		status := cmd.Wait()
		client.Close()
		b.Disconnect(id)
		if b.alive.Add(-1) == 0 {
			s.Abort(errors.Join(errors.New("the last executor has exited"), status))
		}
	})
	return nil
}

func (b *backend) Stop() {
	for _, process := range b.processes {
		_ = process.Kill() // It may have exited.
	}
	b.exited.Wait()
}

// duplex is two pipes as one connection.
type duplex struct {
	io.ReadCloser
	io.WriteCloser
}

func (d duplex) Close() error { return errors.Join(d.ReadCloser.Close(), d.WriteCloser.Close()) }

type service func(request []byte) []byte

func (s service) Serve(request []byte, reply *[]byte) error {
	*reply = s(request)
	return nil
}

// serve answers requests until the other side hangs up.
func serve(connection duplex, s service) {
	server := rpc.NewServer()
	_ = server.RegisterName("peer", s) // Its method has the right form.
	server.ServeConn(connection)
}

func link(client *rpc.Client) remote.Link {
	return func(request []byte) (reply []byte, err error) {
		err = client.Call("peer.Serve", request, &reply)
		return reply, err
	}
}
