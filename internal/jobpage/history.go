package jobpage

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"weak"

	"github.com/gosql/gosql/planner"
	"github.com/gosql/gosql/rdd"
)

// The oldest that have ended are forgotten past these numbers.
const (
	keptQueries = 200
	keptJobs    = 2000
	keptTasks   = 200 // of a stage; its totals count all
)

// history is what has happened in a session.
type history struct {
	lock      sync.Mutex
	lastQuery int64
	queries   []*query
	jobs      []*job
	stages    map[int64]*stage // the last run of each
	executors map[string]*totals
	caches    []weak.Pointer[planner.Cache]
}

func newHistory() *history {
	return &history{stages: map[int64]*stage{}, executors: map[string]*totals{}}
}

// span is the life of a query, job, stage or task.
type span struct {
	started, ended time.Time
	err            error
}

type query struct {
	id int64
	*planner.Execution
}

func (q *query) span() span {
	ended, err := q.Outcome()
	return span{q.Started, ended, err}
}

type job struct {
	span
	id, query   int64
	name, place string
	stages      []*stage
}

type stage struct {
	span
	totals
	id               int64
	name, place      string
	parents          []int64
	partitions, done int
	tasks            []*task
	busy, slowest    time.Duration // on all partitions, and on one
}

type task struct {
	span
	totals
	id           int64
	executor     string
	partitions   int
	partitionEnd time.Time
}

// totals sums up some tasks.
type totals struct {
	Running, Ended, Failed               int
	Local, Remote                        int
	ShuffleRead, ShuffleWritten, Spilled int64
}

func (t *totals) count(e rdd.Event) {
	switch e.Kind {
	case rdd.TaskStarted:
		t.Running++
	case rdd.TaskEnded:
		if t.Running, t.Ended = t.Running-1, t.Ended+1; e.Err != nil && !errors.Is(e.Err, context.Canceled) {
			t.Failed++
		}
		t.Local, t.Remote, t.Spilled = t.Local+e.Local, t.Remote+e.Remote, t.Spilled+e.Spilled
		t.ShuffleRead, t.ShuffleWritten = t.ShuffleRead+e.ShuffleRead, t.ShuffleWritten+e.ShuffleWritten
	}
}

const queryGroup = "gosql query "

func (h *history) Started(ctx context.Context, execution *planner.Execution) context.Context {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.lastQuery++
	h.queries, _ = appendWithin(h.queries, &query{h.lastQuery, execution}, keptQueries, (*query).span)
	return rdd.WithJobGroup(ctx, queryGroup+strconv.FormatInt(h.lastQuery, 10))
}

func (h *history) Cached(cache *planner.Cache) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.caches = slices.DeleteFunc(h.caches, func(c weak.Pointer[planner.Cache]) bool { return c.Value() == nil })
	h.caches = append(h.caches, weak.Make(cache))
}

// appendWithin adds an item and, past a limit, drops the oldest that has ended.
func appendWithin[T any](items []*T, item *T, limit int, life func(*T) span) (_ []*T, dropped *T) {
	if len(items) >= limit {
		if at := slices.IndexFunc(items, func(old *T) bool { return !life(old).ended.IsZero() }); at >= 0 {
			dropped = items[at]
			items = slices.Delete(items, at, at+1)
		}
	}
	return append(items, item), dropped
}

// last returns the latest item that passes a test, or nil.
func last[T any](items []*T, test func(*T) bool) *T {
	for _, item := range slices.Backward(items) {
		if test(item) {
			return item
		}
	}
	return nil
}

func (h *history) job(id int64) *job { return last(h.jobs, func(j *job) bool { return j.id == id }) }

func (h *history) query(id int64) *query {
	return last(h.queries, func(q *query) bool { return q.id == id })
}

func (h *history) record(e rdd.Event) {
	h.lock.Lock()
	defer h.lock.Unlock()
	switch s := h.stages[e.Stage]; {
	case e.Kind == rdd.JobStarted:
		h.startJob(e)
	case e.Task != 0:
		if h.executors[e.Executor] == nil {
			h.executors[e.Executor] = &totals{}
		}
		if h.executors[e.Executor].count(e); s != nil {
			s.recordTask(e)
		}
	case e.Kind == rdd.StageEnded && s != nil:
		s.ended, s.err = e.Time, e.Err
	case e.Kind == rdd.StageStarted:
		if j := h.job(e.Job); j != nil {
			s = &stage{started: e.Time, id: e.Stage, name: e.Name, place: e.Place, parents: e.Parents, partitions: e.Partitions}
			h.stages[s.id], j.stages = s, append(j.stages, s)
		}
	case e.Kind == rdd.JobEnded:
		if j := h.job(e.Job); j != nil {
			j.ended, j.err = e.Time, e.Err
		}
	}
}

func (h *history) startJob(e rdd.Event) {
	j := &job{started: e.Time, id: e.Job, name: e.Name, place: e.Place}
	if number, ok := strings.CutPrefix(e.Group, queryGroup); ok {
		j.query, _ = strconv.ParseInt(number, 10, 64)
	}
	var dropped *job
	if h.jobs, dropped = appendWithin(h.jobs, j, keptJobs, func(j *job) span { return j.span }); dropped != nil {
		for _, s := range dropped.stages {
			if h.stages[s.id] == s {
				delete(h.stages, s.id)
			}
		}
	}
}

func (s *stage) recordTask(e rdd.Event) {
	t := last(s.tasks, func(t *task) bool { return t.id == e.Task })
	if e.Kind == rdd.TaskStarted {
		t = &task{started: e.Time, id: e.Task, executor: e.Executor, partitionEnd: e.Time}
		s.tasks, _ = appendWithin(s.tasks, t, keptTasks, func(t *task) span { return t.span })
	} else if t == nil { // It belongs to an earlier run of the stage.
		return
	}
	s.count(e)
	t.count(e)
	switch e.Kind {
	case rdd.PartitionEnded:
		took := e.Time.Sub(t.partitionEnd)
		t.partitions, t.partitionEnd = t.partitions+1, e.Time
		s.done, s.busy, s.slowest = s.done+1, s.busy+took, max(s.slowest, took)
	case rdd.TaskEnded:
		if t.ended, t.err = e.Time, e.Err; e.Err != nil {
			s.done -= t.partitions
		}
	}
}
