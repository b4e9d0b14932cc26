package remote

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net"
	"strconv"
	"sync"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/scheduler"
	"github.com/gosql/gosql/internal/wire"
)

// Executor runs a driver's tasks, and holds their map output and its broadcasts.
type Executor struct {
	Conf     map[string]string // the driver's
	id       string
	network  wire.Network
	driver   *wire.Client
	budget   *memory.Budget
	decoding context.Context

	sending sync.Mutex
	stream  *wire.Stream
	stage   func() (*stage, error) // of the next tasks

	tasks      sync.Map // from id to *runningTask
	outputs    sync.Map // from a task's id to its scheduler.MapOutput
	broadcasts sync.Map // from id to a func that fetches it once
	peers      sync.Map // from an executor's id to its *wire.Client
}

// Join makes this process an executor of the driver at an address, for as long as it lives.
func Join(network wire.Network, driver, id, host string) (*Executor, error) {
	e := &Executor{id: id, network: network}
	e.decoding = scheduler.WithBroadcasts(context.Background(), e.findBroadcast)
	if err := e.join(driver, host); err != nil {
		return nil, fmt.Errorf("cannot join the driver at %s: %w", driver, err)
	}
	return e, nil
}

func (e *Executor) join(driver, host string) error {
	ip, err := wire.RouteTo(driver)
	if err != nil {
		return err
	}
	server, err := e.network.Listen(ip, "0", wire.Handlers{fetching: e.serveOutput})
	if err != nil {
		return err
	}
	hello := greeting{ID: e.id, Host: host, Address: net.JoinHostPort(ip, strconv.Itoa(server.Port()))}
	if hello.Binary, err = binaryHash(); err != nil {
		return err
	}
	first, err := json.Marshal(hello)
	if err != nil {
		return err
	}
	if e.driver, err = e.network.Dial(driver); err != nil {
		return err
	}
	if e.stream, err = e.driver.Open(context.Background(), joining, first); err != nil {
		return err
	}
	e.Conf, err = receive[map[string]string](e.decoding, e.stream)
	return err
}

// Serve carries out the driver's orders, and returns why there are no more. The process should then exit.
func (e *Executor) Serve(budget *memory.Budget) error {
	e.budget = budget
	for {
		next, err := receive[order](e.decoding, e.stream)
		if err != nil {
			return err
		}
		next.carryOut(e)
	}
}

// report leaves it to Serve to notice a broken stream.
func (e *Executor) report(r report, attached ...[]byte) {
	e.sending.Lock()
	defer e.sending.Unlock()
	_ = send(e.stream, r)
	for _, data := range attached {
		_ = e.stream.Send(data)
	}
}

// nextStage is an encoded stage, to which the tasks that follow belong.
type nextStage struct{ data []byte }

func (o *nextStage) carryOut(e *Executor) {
	e.stage = sync.OnceValues(func() (*stage, error) { return decode[*stage](e.decoding, o.data) })
}

type runTask struct {
	id    int64
	first int
}

type runningTask struct {
	cancel context.CancelFunc
	grants chan grant
}

func (o runTask) carryOut(e *Executor) {
	ctx, cancel := context.WithCancel(e.decoding)
	running, stage := &runningTask{cancel: cancel, grants: make(chan grant, 1)}, e.stage
	var granted []int
	task := &scheduler.Task{ID: o.id, Context: ctx, Budget: e.budget, First: o.first, Claim: func() (int, bool) {
		if len(granted) == 0 {
			e.report(claim{o.id})
			if granted = (<-running.grants).partitions; len(granted) == 0 {
				return 0, false
			}
		}
		partition := granted[0]
		granted = granted[1:]
		return partition, true
	}}
	e.tasks.Store(o.id, running)
	go scheduler.Execute(func() (any, error) {
		s, err := stage()
		if err != nil {
			return nil, err
		}
		return e.run(task, s)
	}, func(outcome any, err error) {
		e.tasks.Delete(o.id)
		cancel()
		data, _ := outcome.([]byte)
		e.report(taskEnded{task: o.id, err: portable(err)}, data)
	})
}

// run returns an encoded outcome.
func (e *Executor) run(task *scheduler.Task, s *stage) ([]byte, error) {
	work, err := decode[scheduler.Work](task.Context, s.work)
	if err != nil {
		return nil, err
	}
	if task.Inputs, err = e.inputsOf(s); err != nil {
		return nil, err
	}
	result, err := task.Run(work)
	if err != nil {
		return nil, err
	}
	ended := outcome{updates: task.Updates, metrics: task.Metrics, kept: task.Kept}
	if s.outputs == scheduler.NoOutputs {
		defer scheduler.Discard(result)
		ended.result = result
		return codec.Marshal(ended)
	}
	output, ok := result.(scheduler.MapOutput)
	if !ok {
		return nil, errors.New("a map task has no output")
	}
	for partition := range s.outputs {
		ended.sizes = append(ended.sizes, output.Bytes(partition))
	}
	data, err := codec.Marshal(ended)
	if err != nil {
		scheduler.Discard(output)
		return nil, err
	}
	e.outputs.Store(task.ID, output)
	return data, nil
}

// grant answers a claim.
type grant struct {
	task       int64
	partitions []int
}

func (o grant) carryOut(e *Executor) {
	if task, ok := e.tasks.Load(o.task); ok {
		task.(*runningTask).grants <- o
	}
}

type cancelTask struct{ task int64 }

func (o cancelTask) carryOut(e *Executor) {
	if task, ok := e.tasks.Load(o.task); ok {
		task.(*runningTask).cancel()
	}
}
