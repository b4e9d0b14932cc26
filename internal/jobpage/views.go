package jobpage

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gosql/gosql/rdd"
)

// The views are what the page's script reads, as JSON. Times are in milliseconds.

type spanView struct {
	Status  string
	Started int64
	Took    float64
	Error   string
}

func (s span) view() spanView {
	view := spanView{Status: "done", Started: s.started.UnixMilli(), Took: milliseconds(s.ended.Sub(s.started))}
	switch {
	case s.ended.IsZero():
		view.Status, view.Took = "running", milliseconds(time.Since(s.started))
	case errors.Is(s.err, context.Canceled), errors.Is(s.err, errCancelled):
		view.Status = "cancelled"
	case s.err != nil:
		view.Status, view.Error = "failed", s.err.Error()
	}
	return view
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// workView is a query or a job. A list leaves out its Plan and Stages.
type workView struct {
	spanView
	totals
	ID, Query        int64
	Name, Place      string
	Partitions, Done int
	Plan             []operatorView
	Stages           []stageView
}

type operatorView struct {
	Depth    int
	Text     string
	Measured bool
	Rows     int64
	Took     float64
}

type stageView struct {
	spanView
	totals
	ID, Job          int64
	Name, Place      string
	Parents          []int64
	Partitions, Done int
	Mean, Slowest    float64 // of the partitions
	Tasks            []taskView
}

type taskView struct {
	spanView
	totals
	ID         int64
	Executor   string
	Partitions int
}

func (v *workView) add(j *job, inFull bool) {
	for _, s := range j.stages {
		v.Partitions, v.Done = v.Partitions+s.partitions, v.Done+s.done
		v.ShuffleWritten, v.Spilled = v.ShuffleWritten+s.ShuffleWritten, v.Spilled+s.Spilled
		if inFull {
			v.Stages = append(v.Stages, s.view(j.id))
		}
	}
}

func (s *stage) view(job int64) stageView {
	view := stageView{
		spanView: s.span.view(), totals: s.totals, ID: s.id, Job: job, Name: s.name, Place: s.place, Parents: s.parents,
		Partitions: s.partitions, Done: s.done, Mean: milliseconds(s.busy) / float64(max(s.done, 1)), Slowest: milliseconds(s.slowest),
	}
	for _, t := range s.tasks {
		view.Tasks = append(view.Tasks, taskView{t.view(), t.totals, t.id, t.executor, t.partitions})
	}
	return view
}

func (j *job) view(inFull bool) *workView {
	view := &workView{spanView: j.span.view(), ID: j.id, Query: j.query, Name: j.name, Place: j.place}
	view.add(j, inFull)
	return view
}

func (h *history) queryView(q *query, inFull bool) *workView {
	view := &workView{spanView: q.span().view(), ID: q.id, Name: q.Description}
	for _, j := range h.jobs {
		if j.query == q.id {
			view.add(j, inFull)
		}
	}
	if inFull {
		for _, o := range q.Operators() {
			view.Plan = append(view.Plan, operatorView{o.Depth, o.Text, o.Measured, o.Rows, milliseconds(o.Time)})
		}
	}
	return view
}

func (h *history) queryList() (views []*workView) {
	for _, q := range slices.Backward(h.queries) {
		views = append(views, h.queryView(q, false))
	}
	return views
}

func (h *history) jobList() (views []*workView) {
	for _, j := range slices.Backward(h.jobs) {
		views = append(views, j.view(false))
	}
	return views
}

type executorsView struct {
	Executors            []executorView
	Used, Limit, Spilled int64 // by the driver's process
}

type executorView struct {
	rdd.Executor
	totals
}

func (h *history) executorList(c *rdd.Context) executorsView {
	view := executorsView{Used: c.Budget().Used(), Limit: c.Budget().Limit(), Spilled: c.Budget().Spilled()}
	for _, e := range c.Executors() {
		view.Executors = append(view.Executors, executorView{e, *cmp.Or(h.executors[e.ID], &totals{})})
	}
	return view
}

type cachedView struct {
	rdd.Persisted
	Bytes int64
}

func (h *history) cachedList(c *rdd.Context) (views []cachedView) {
	for _, p := range c.Persisted() {
		views = append(views, cachedView{p, p.MemoryBytes + p.DiskBytes + p.ExecutorBytes})
	}
	for _, pointer := range h.caches {
		if cache := pointer.Value(); cache != nil {
			if kept := cache.Kept(); kept != nil {
				views = append(views, cachedView{rdd.Persisted{Name: kept.Name, Level: rdd.MemoryAndDisk, Partitions: kept.Partitions}, kept.Bytes})
			}
		}
	}
	slices.SortFunc(views, func(a, b cachedView) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Place, b.Place)) })
	return views
}
