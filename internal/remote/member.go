package remote

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/gosql/gosql/internal/scheduler"
	"github.com/gosql/gosql/internal/vector"
	"github.com/gosql/gosql/internal/wire"
)

// stopPatience is how long a cancelled task may go on before its executor is given up.
const stopPatience = time.Minute

// member is an executor as its driver knows it.
type member struct {
	*peer
	driver   *Driver
	lifetime context.Context
	drop     context.CancelCauseFunc
	posted   chan struct{}

	mu        sync.Mutex
	outbox    []any
	lastStage *nextStage
	tasks     map[int64]*scheduler.Launch // nil once it is lost
}

func newMember(d *Driver, hello greeting) *member {
	m := &member{peer: &peer{hello.ID, hello.Address}, driver: d, posted: make(chan struct{}, 1), tasks: map[int64]*scheduler.Launch{}}
	m.lifetime, m.drop = context.WithCancelCause(context.Background())
	return m
}

// post sends a message without waiting.
func (m *member) post(message any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.postLocked(message)
}

func (m *member) postLocked(message any) {
	if m.tasks != nil {
		m.outbox = append(m.outbox, message)
	}
	select {
	case m.posted <- struct{}{}:
	default:
	}
}

// serve returns why the executor is lost.
func (m *member) serve(stream *wire.Stream) error {
	go func() { m.drop(m.sendOrders(stream)) }()
	go func() {
		for {
			r, err := receive[report](m.driver.decoding, stream)
			if err == nil {
				err = r.deliver(m, stream)
			}
			if err != nil {
				m.drop(fmt.Errorf("its connection broke or fell silent: %w", err))
				return
			}
		}
	}()
	<-m.lifetime.Done()
	return context.Cause(m.lifetime)
}

func (m *member) sendOrders(stream *wire.Stream) error {
	for {
		select {
		case <-m.lifetime.Done():
			return nil
		case <-m.posted:
		}
		m.mu.Lock()
		messages := m.outbox
		m.outbox = nil
		m.mu.Unlock()
		for _, message := range messages {
			if err := send(stream, message); err != nil {
				return err
			}
		}
	}
}

func (m *member) failTasks(reason error) {
	reason = fmt.Errorf("executor %s is lost: %w", m.id, m.driver.roster.Lost(m.id, reason))
	m.driver.members.Delete(m.id)
	m.mu.Lock()
	tasks := m.tasks
	m.tasks, m.outbox = nil, nil
	m.mu.Unlock()
	for _, launch := range tasks {
		launch.Done(nil, reason)
	}
}

func (m *member) launch(launch *scheduler.Launch) bool {
	stage, id := stageOf(launch), launch.ID
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.tasks == nil {
		return false
	}
	if m.lastStage != stage {
		m.lastStage = stage
		m.postLocked(stage)
	}
	m.tasks[id] = launch
	m.postLocked(runTask{id: id, first: launch.First})
	context.AfterFunc(launch.Context, func() { m.cancel(id) })
	return true
}

func (m *member) cancel(task int64) {
	if m.task(task) == nil {
		return
	}
	m.post(cancelTask{task})
	time.AfterFunc(stopPatience, func() {
		if m.task(task) != nil {
			m.drop(fmt.Errorf("a cancelled task did not stop within %v", stopPatience))
		}
	})
}

// task returns nil for one that has ended.
func (m *member) task(id int64) *scheduler.Launch {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.tasks[id]
}

// claim asks for a task's next partitions.
type claim struct{ task int64 }

func (c claim) deliver(m *member, _ *wire.Stream) error {
	granted := grant{task: c.task}
	if launch := m.task(c.task); launch != nil {
		granted.partitions = launch.ClaimHandful()
	}
	m.post(granted)
	return nil
}

// taskEnded has the encoded outcome attached, which may be large.
type taskEnded struct {
	task int64
	err  error
}

func (r taskEnded) deliver(m *member, stream *wire.Stream) error {
	data, err := stream.Receive()
	if err != nil {
		return err
	}
	m.mu.Lock()
	launch := m.tasks[r.task]
	delete(m.tasks, r.task)
	m.mu.Unlock()
	if launch != nil {
		go scheduler.Execute(func() (any, error) { return r.resultOf(launch, m, data) }, launch.Done)
	}
	return nil
}

func (r taskEnded) resultOf(launch *scheduler.Launch, m *member, data []byte) (any, error) {
	if r.err != nil {
		return nil, r.err
	}
	ended, err := decode[outcome](m.driver.decoding, data)
	if err != nil {
		return nil, err
	}
	for _, kept := range ended.kept {
		if keeper, ok := m.driver.scheduler.FindBroadcast(kept.Broadcast).Value().(scheduler.Keeper); ok {
			keeper.KeptOn(m.id, kept)
		}
	}
	if launch.Updates, launch.Metrics = ended.updates, ended.metrics; launch.Outputs == scheduler.NoOutputs {
		return ended.result, nil
	}
	at := &location{holder: m.peer, task: r.task, filled: make(vector.Bitmap, vector.Words(len(ended.sizes)))}
	for partition, size := range ended.sizes {
		if size > 0 {
			at.filled.Set(partition)
		}
	}
	return &heldOutput{member: m, location: at, sizes: ended.sizes}, nil
}

// heldOutput is the driver's handle on an executor's map output.
type heldOutput struct {
	member   *member
	location *location
	sizes    []int64
}

func (o *heldOutput) Bytes(partition int) int64 { return o.sizes[partition] }
func (o *heldOutput) Release()                  { o.member.post(releaseOutput{o.location.task}) }
