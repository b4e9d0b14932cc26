package remote

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"sync"

	"github.com/gosql/gosql/internal/codec"
	"github.com/gosql/gosql/internal/scheduler"
	"github.com/gosql/gosql/internal/wire"
)

// Roster is told which executors there are.
type Roster interface {
	// Joined may refuse an executor. Tasks can be launched on it as soon as it is called.
	Joined(id, host string) error
	// Lost must take the executor from the scheduler. It returns a better reason, if it finds one soon.
	Lost(id string, reason error) error
}

// Driver is the part of a scheduler.Backend that talks to executors.
type Driver struct {
	*wire.Server
	scheduler  *scheduler.Scheduler
	roster     Roster
	conf       map[string]string
	decoding   context.Context
	members    sync.Map // from id to *member
	broadcasts broadcastEncodings
}

// Listen returns a driver that executors can join. They get its configuration.
func Listen(s *scheduler.Scheduler, network wire.Network, host, port string, conf map[string]string, roster Roster) (_ *Driver, err error) {
	find := func(id int64) (*scheduler.Broadcast, error) { return s.FindBroadcast(id), nil }
	d := &Driver{scheduler: s, roster: roster, conf: conf, decoding: scheduler.WithBroadcasts(context.Background(), find)}
	go func() { _, _ = binaryHash() }() // It is ready when the first executor is.
	d.Server, err = network.Listen(host, port, wire.Handlers{joining: d.serveExecutor, broadcasting: d.serveBroadcast})
	return d, err
}

func (d *Driver) serveExecutor(stream *wire.Stream) error {
	var hello greeting
	data, err := stream.Receive()
	if err == nil {
		err = json.Unmarshal(data, &hello)
	}
	own, hashErr := binaryHash()
	if err = errors.Join(err, hashErr); err != nil {
		return err
	}
	if hello.Binary != own {
		return errors.New("an executor must be the same binary as its driver, and this one is not")
	}
	m := newMember(d, hello)
	m.post(d.conf)
	if _, taken := d.members.LoadOrStore(hello.ID, m); taken {
		return fmt.Errorf("there is an executor %s already", hello.ID)
	}
	if err := d.roster.Joined(hello.ID, hello.Host); err != nil {
		d.members.Delete(hello.ID)
		return err
	}
	reason := m.serve(stream)
	go m.failTasks(reason) // Not here, as the executor exits only once this returns.
	return reason
}

// encodedWork is a stage's work as it travels.
type encodedWork struct {
	scheduler.Work
	data []byte

	mu    sync.Mutex
	round int
	stage *nextStage // of that round
}

// Encode readies work for Launch. It also returns where the functions in it begin.
func Encode(work scheduler.Work) (_ scheduler.Work, functions []uintptr, err error) {
	data, functions, err := codec.MarshalListing(work)
	return &encodedWork{Work: work, data: data}, functions, err
}

// stageOf returns the same order for all the launches of a round.
func stageOf(launch *scheduler.Launch) *nextStage {
	w := launch.Work.(*encodedWork)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stage == nil || w.round != launch.Round {
		s := stage{work: w.data, outputs: launch.Outputs}
		for _, from := range launch.Inputs {
			located := input{stage: from.Stage, version: from.Version}
			for _, output := range from.Outputs {
				located.outputs = append(located.outputs, output.(*heldOutput).location)
			}
			s.inputs = append(s.inputs, located)
		}
		data, _ := codec.Marshal(&s) // It is sure to encode.
		w.round, w.stage = launch.Round, &nextStage{data}
	}
	return w.stage
}

// Launch starts a task.
func (d *Driver) Launch(launch *scheduler.Launch) {
	if m, ok := d.members.Load(launch.Executor); !ok || !m.(*member).launch(launch) {
		go launch.Done(nil, fmt.Errorf("executor %s is lost", launch.Executor))
	}
}

// Forget drops the executors' copies of a broadcast.
func (d *Driver) Forget(broadcast int64) {
	d.broadcasts.forget(broadcast)
	for _, m := range d.members.Range {
		m.(*member).post(forgetBroadcast{broadcast})
	}
}

// Drop gives an executor up, unless it is lost already.
func (d *Driver) Drop(id string, reason error) {
	if m, ok := d.members.Load(id); ok {
		m.(*member).drop(reason)
	}
}
