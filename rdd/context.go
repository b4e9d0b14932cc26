package rdd

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gosql/gosql/internal/cluster"
	_ "github.com/gosql/gosql/internal/cluster/yarn" // for the master yarn
	"github.com/gosql/gosql/internal/memory"
	"github.com/gosql/gosql/internal/scheduler"
	"github.com/gosql/gosql/internal/settings"
	"github.com/gosql/gosql/storage"
	_ "github.com/gosql/gosql/storage/hdfs" // for hdfs://
	_ "github.com/gosql/gosql/storage/s3"   // for s3:// and s3a://
)

// ErrStopped is the error of jobs that run during or after Context.Stop.
var ErrStopped = scheduler.ErrStopped

// Context is one application: its configuration, memory and scheduler. It is safe for concurrent use.
type Context struct {
	conf        map[string]string
	appID       string
	parallelism int
	shape       Shape
	budget      *memory.Budget
	scheduler   *scheduler.Scheduler
	lifetime    context.Context
	endLifetime context.CancelCauseFunc
	held        sync.Map // from a *func() that frees something, for Stop to call
	persisted   sync.Map // from a *cacheStore to the Persisted that names it
}

// NewContext starts an application, with the settings of docs/rdd.md and docs/cluster.md over those
// from gosql submit. Those that begin with spark.hadoop. configure the file systems of the whole process.
//
// An executor is the same program, started with the same arguments. There this call never returns.
func NewContext(conf map[string]string) (*Context, error) {
	cluster.ServeIfExecutor()
	c := &Context{conf: map[string]string{confMaster: "local[*]", confAppName: "gosql"}, appID: newAppID()}
	maps.Copy(c.conf, cluster.SubmittedConf())
	maps.Copy(c.conf, conf)
	r := settings.Reader{Conf: c.conf}
	limit := r.DriverMemory()
	if limit == 0 {
		limit = defaultMemory()
	}
	c.budget = memory.NewBudget(limit, r.Scratch())
	master, isLocal := scheduler.LocalMaster(c.Master(), c.budget)
	c.shape = Shape{Executors: 1, Slots: master.Parallelism, Memory: c.budget.Limit(), InProcess: true}
	var backend *cluster.Backend
	var err error
	if !isLocal {
		if backend, err = cluster.NewBackend(c.conf); err != nil {
			return nil, err
		}
		master, c.shape = backend.Master(), Shape{Executors: backend.Executors, Slots: backend.Executor.Cores, Memory: backend.Executor.Memory}
	}
	if c.parallelism = cmp.Or(r.Parallelism(), master.Parallelism); r.Err != nil {
		return nil, r.Err
	}
	storage.Configure(c.conf)
	if c.scheduler, err = scheduler.New(master); err != nil {
		return nil, err
	}
	if backend != nil {
		c.appID = cmp.Or(backend.AppID(), c.appID)
	}
	c.conf[confAppID] = c.appID
	c.lifetime, c.endLifetime = context.WithCancelCause(context.Background())
	return c, nil
}

// ServeIfExecutor never returns in an executor, which then runs no more of the program.
// Call it first in a TestMain, so that the executors of local-cluster run no tests.
func ServeIfExecutor() {
	cluster.ServeIfExecutor()
	cluster.NoteVariables()
}

// Shape is the executors that an application has asked for.
type Shape struct {
	Executors int
	Slots     int   // of each
	Memory    int64 // the budget of each
	InProcess bool  // the driver is the one executor
}

// Shape returns the executors to plan for.
func (c *Context) Shape() Shape { return c.shape }

var lastAppTime atomic.Int64

// newAppID returns Spark's form of id, which differs for contexts made within a millisecond too.
func newAppID() string {
	for {
		last := lastAppTime.Load()
		if now := max(time.Now().UnixMilli(), last+1); lastAppTime.CompareAndSwap(last, now) {
			return fmt.Sprintf("local-%d", now)
		}
	}
}

// Stop fails the running jobs, waits for their tasks and the listeners, and frees
// all shuffle output, persisted partitions and checkpoints.
func (c *Context) Stop() {
	c.endLifetime(ErrStopped)
	c.scheduler.Stop()
	for free := range c.held.Range {
		(*free.(*func()))()
	}
}

// hold has free called once: at Stop, when owner is unreachable, or by a call of the result.
func (c *Context) hold[T any](owner *T, free func()) func() {
	var once func()
	once = sync.OnceFunc(func() {
		free()
		c.held.Delete(&once)
	})
	c.held.Store(&once, nil)
	runtime.AddCleanup(owner, func(free func()) { go free() }, once)
	return once
}

// Stopped reports whether Stop has been called.
func (c *Context) Stopped() bool { return c.lifetime.Err() != nil }

// AppID returns the application's id.
func (c *Context) AppID() string { return c.appID }

// AppName returns spark.app.name.
func (c *Context) AppName() string { return c.conf[confAppName] }

// Master returns the master URL.
func (c *Context) Master() string { return c.conf[confMaster] }

// Conf returns a copy of the configuration.
func (c *Context) Conf() map[string]string { return maps.Clone(c.conf) }

// DefaultParallelism returns spark.default.parallelism, or else the number of tasks that run at once.
func (c *Context) DefaultParallelism() int { return c.parallelism }

// Budget returns the memory budget of the driver's process.
func (c *Context) Budget() *memory.Budget { return c.budget }
