package cluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gosql/gosql/internal/inspect"
	"github.com/gosql/gosql/internal/remote"
	"github.com/gosql/gosql/internal/scheduler"
)

const (
	// hintWait is how long the first requests wait for a job to tell where the input lies.
	hintWait = 2 * time.Second
	// reasonWait is how long the tasks of a lost executor wait for its manager to tell why.
	reasonWait = 5 * time.Second
	// SlowStart is when to say that no container has come yet.
	SlowStart = 30 * time.Second
)

// Backend is the scheduler.Backend of every cluster.
type Backend struct {
	*remote.Driver
	*Settings
	conf      map[string]string
	app       *App
	manager   Manager
	scheduler *scheduler.Scheduler
	address   string
	lifetime  context.Context
	end       context.CancelCauseFunc
	keepers   sync.WaitGroup
	hinted    *signalOnce
	quorate   *signalOnce

	mu           sync.Mutex
	lastID       int
	processes    map[string]*process
	failedStarts int                  // since an executor last joined
	early        []scheduler.Executor // those that wait for the quorum
	lying        map[string]int       // by host, the partitions of the last stage that had any
}

// process is an executor from its request to its end.
type process struct {
	host   string
	joined bool
	kill   context.CancelFunc
	ended  chan struct{}
	exit   error // set before ended is closed
}

type signalOnce struct {
	done context.Context
	fire context.CancelFunc
}

func newSignal() *signalOnce {
	done, fire := context.WithCancel(context.Background())
	return &signalOnce{done, fire}
}

// NewBackend checks a configuration. It starts nothing.
func NewBackend(conf map[string]string) (*Backend, error) {
	s, err := ReadSettings(conf)
	b := &Backend{Settings: s, conf: maps.Clone(conf), processes: map[string]*process{}, hinted: newSignal(), quorate: newSignal()}
	b.lifetime, b.end = context.WithCancelCause(context.Background())
	return b, err
}

// Master returns the backend with its policy.
func (b *Backend) Master() scheduler.Master {
	return scheduler.Master{Backend: b, Parallelism: b.Executors * b.Executor.Cores, Policy: b.Policy}
}

// AppID returns the manager's name for the application once it has started, or "".
func (b *Backend) AppID() string { return b.app.ID }

func (b *Backend) openManager() (err error) {
	if t := ticketOf(driverRole); t != nil && t.Agent != "" && t.Conf[MasterKey] == b.conf[MasterKey] {
		b.app = &App{Ticket: *t}
		b.manager, err = DialAgent(b.Network(t.Secret), t.Agent)
		return err
	}
	program, err := remote.OwnBinary()
	if err != nil {
		return err
	}
	if b.app, err = NewApp(b.conf, program); err == nil {
		b.app.SetArgs(os.Args, ExecutorArgs)
		b.manager, err = Open(b.lifetime, b.app, b.Settings)
		b.conf = b.app.Conf
	}
	return err
}

func (b *Backend) Start(s *scheduler.Scheduler) (err error) {
	if b.scheduler = s; b.checksVariables {
		NoteVariables()
	}
	if err := b.openManager(); err != nil {
		return err
	}
	if b.Driver, err = remote.Listen(s, b.Network(b.app.Secret), BindHost(b.conf), strconv.Itoa(b.port), b.conf, b); err != nil {
		b.manager.Close(err)
		return fmt.Errorf("the driver cannot listen for executors: %w", err)
	}
	b.address = net.JoinHostPort(b.conf[DriverHostKey], strconv.Itoa(b.Port()))
	for range b.Executors {
		b.keepers.Go(b.keepOneGoing)
	}
	b.keepers.Go(b.warnIfSlow)
	if b.LeavesMachine() {
		return nil
	}
	b.hinted.fire()
	select {
	case <-b.quorate.done.Done():
		return nil
	case <-b.lifetime.Done():
		b.Stop()
		return context.Cause(b.lifetime)
	}
}

func (b *Backend) warnIfSlow() {
	select {
	case <-b.quorate.done.Done():
	case <-b.lifetime.Done():
	case <-time.After(SlowStart):
		Warn("Jobs are waiting for executors. The cluster may lack room for one of %d cores and %d MB.", b.Executor.Cores, b.Executor.Megabytes())
	}
}

// keepOneGoing runs an executor, and another whenever that ends.
func (b *Backend) keepOneGoing() {
	select {
	case <-b.hinted.done.Done():
	case <-b.lifetime.Done():
	case <-time.After(hintWait):
	}
	for b.lifetime.Err() == nil {
		ctx, kill := context.WithCancel(b.lifetime)
		p := &process{kill: kill, ended: make(chan struct{})}
		request := b.register(p)
		p.exit = b.manager.Run(ctx, request)
		if _, ok := errors.AsType[*Exit](p.exit); !ok && ctx.Err() != nil {
			p.exit = &Exit{Status: 1, Reason: "the driver has given it up"}
		}
		kill()
		close(p.ended)
		b.Drop(request.ID, p.exit)
		if err := b.judge(request.ID, p); err != nil {
			b.end(err)
			b.scheduler.Abort(err)
		}
	}
}

// register chooses the host that has the most partitions for each of its executors. A host's first executor
// makes its partitions local, and a second only faster, so that takes five times as many.
func (b *Backend) register(p *process) Request {
	const firstExecutor = 0.25
	b.mu.Lock()
	defer b.mu.Unlock()
	executors, best := map[string]int{}, 0.0
	for _, other := range b.processes {
		executors[other.host]++
	}
	for host, partitions := range b.lying {
		if share := float64(partitions) / (float64(executors[host]) + firstExecutor); share > best {
			p.host, best = host, share
		}
	}
	b.lastID++
	id := strconv.Itoa(b.lastID)
	b.processes[id] = p
	return Request{ID: id, Driver: b.address, Size: b.Executor, Host: p.host}
}

// judge returns an error if no more executors should follow one that has ended.
func (b *Backend) judge(id string, p *process) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	time.AfterFunc(reasonWait, func() { b.forget(id) }) // Lost may still ask for it.
	p.host = ""
	if _, ok := errors.AsType[*Exit](p.exit); b.lifetime.Err() != nil {
		return nil
	} else if !ok {
		return p.exit
	}
	if !p.joined {
		if b.failedStarts++; b.failedStarts >= max(3, 2*b.Executors) {
			return fmt.Errorf("%d executors in a row ended before they joined the driver; each runs main up to GetOrCreate. The last: %w", b.failedStarts, p.exit)
		}
	}
	brief := *ExitOf(p.exit)
	brief.Log = ""
	Warn("Executor %s is replaced, after: %v", id, &brief)
	return nil
}

func (b *Backend) forget(id string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.processes, id)
}

// Joined holds the first executors back, or they would take the partitions of those still to come.
func (b *Backend) Joined(id, host string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	p := b.processes[id]
	if p == nil || p.joined {
		return fmt.Errorf("the driver expects no executor %s", id)
	}
	p.joined, p.host, b.failedStarts = true, host, 0
	b.early = append(b.early, scheduler.Executor{ID: id, Host: host, Slots: b.Executor.Cores})
	if b.quorate.done.Err() != nil || len(b.early) >= int(math.Ceil(b.quorum*float64(b.Executors))) {
		b.admit()
	} else if len(b.early) == 1 {
		time.AfterFunc(b.quorumWait, func() {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.admit()
		})
	}
	return nil
}

func (b *Backend) admit() {
	b.scheduler.AddExecutor(b.early...)
	b.early = nil
	b.quorate.fire()
}

func (b *Backend) Lost(id string, reason error) error {
	b.mu.Lock()
	p := b.processes[id]
	b.early = slices.DeleteFunc(b.early, func(e scheduler.Executor) bool { return e.ID == id })
	b.mu.Unlock()
	if b.scheduler.RemoveExecutor(id); p == nil {
		return reason
	}
	select {
	case <-p.ended:
		if exit := ExitOf(p.exit); exit.Status != 0 {
			return p.exit
		}
	case <-time.After(reasonWait):
		p.kill()
	}
	return reason
}

func (*Backend) InProcess() bool { return false }

func (b *Backend) Prepare(work scheduler.Work, lying map[string]int) (prepared scheduler.Prepared, err error) {
	var functions []uintptr
	if prepared.Work, functions, err = remote.Encode(work); err != nil {
		return prepared, err
	}
	var snapshot *inspect.Snapshot
	if b.checksVariables {
		snapshot = variables()
	}
	if prepared.Erratic, err = inspect.Check(functions, snapshot); err != nil {
		return prepared, err
	}
	maps.DeleteFunc(lying, func(location string, _ int) bool { return strings.HasPrefix(location, scheduler.OnExecutor("")) })
	if len(lying) > 0 {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.lying = lying
		b.hinted.fire()
	}
	return prepared, nil
}

func (b *Backend) Stop() {
	b.end(scheduler.ErrStopped)
	b.keepers.Wait()
	b.Driver.Close()
	outcome := context.Cause(b.lifetime)
	if errors.Is(outcome, scheduler.ErrStopped) {
		outcome = nil
	}
	b.manager.Close(outcome)
}
