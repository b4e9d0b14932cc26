package scheduler

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// StageSpec describes a stage.
type StageSpec struct {
	Work       Work
	Partitions []int // ascending
	Parents    []*Stage
	// Outputs is the number of partitions that a map stage writes, or NoOutputs.
	Outputs int
	// Locations, if not nil, names the hosts or executors on which a partition runs best.
	Locations func(partition int) []string
	// Unrepeatable marks a map stage that may put an element in another partition when it runs again.
	Unrepeatable bool
	Pins         []*Pin
	// Describe, if not nil, is asked when a listener needs it.
	Describe func() Description
}

// Stage is tasks that need nothing from each other. A map stage keeps its
// output for later jobs, until it is released or the Stage is unreachable.
type Stage struct {
	StageSpec
	state     *stageState
	described atomic.Pointer[Description]

	preparing   sync.Mutex
	prepared    Prepared
	whereabouts *whereabouts // may be nil
}

// stageState is apart from its Stage so that the scheduler can hold the output
// without keeping the Stage, and with it the whole lineage, reachable.
// Partitions appear here as places: indexes into Stage.Partitions.
type stageState struct {
	id      int64
	isMap   bool
	size    int
	pending placeSet // neither computed nor claimed
	counted placeSet // those whose updates have reached the accumulators
	results []*result
	covered int   // places that the results stand for
	outputs []any // of a complete map stage; never changed, as tasks share it

	holders map[int]string // by partition; nil until it is asked for

	unrepeatable atomic.Bool
	version      int
	madeOf       Versions // of the results and the running tasks
	round        int      // times that it has become runnable

	jobs      []*job
	children  []*stageState // the active stages that read this one
	readers   int           // running tasks of other stages that read this one
	forgotten []any         // results that only those still read
	doomed    bool          // to be released once unused

	activity
}

// activity is what a stage has while it is active, that is, wanted and not complete.
type activity struct {
	stage        *Stage
	owner        *job
	started      bool // whether a task has been launched
	waitingFor   int  // incomplete parents
	inputs       []Input
	inputResults [][]*result // by parent
	running      []*attempt
	stopping     []*attempt // cancelled, as their inputs are of another version
	placement    *placement // may be nil

	failures      map[int][]*executor // by place
	fetchFailures int                 // since a task last succeeded

	toCompute  int
	durations  []time.Duration // of the partitions, if there is speculation
	stragglers []*attempt
}

// result is what one task made of its places.
type result struct {
	value    any
	places   []int
	executor string
	lost     bool
}

func (st *stageState) wanted() bool   { return len(st.jobs)+len(st.children) > 0 }
func (st *stageState) complete() bool { return st.covered == st.size }
func (st *stageState) active() bool   { return st.stage != nil }

// NewStage returns a stage that has not run yet.
func (s *Scheduler) NewStage(spec StageSpec) *Stage {
	size := len(spec.Partitions)
	stage := &Stage{StageSpec: spec, state: &stageState{
		id: s.lastID.Add(1), isMap: spec.Outputs != NoOutputs, size: size, pending: fullPlaceSet(size), counted: emptyPlaceSet(size),
	}}
	if stage.state.unrepeatable.Store(spec.Unrepeatable); stage.state.isMap {
		runtime.AddCleanup(stage, func(state *stageState) { s.event(func() { s.release(state) }) }, stage.state)
	}
	return stage
}

// ID returns the number by which tasks find the stage's output.
func (stage *Stage) ID() int64 { return stage.state.id }

// MarkUnrepeatable is for a reader that relies on more than which elements each partition has.
func (stage *Stage) MarkUnrepeatable() { stage.state.unrepeatable.Store(true) }

// Repeatable reports whether neither a stage that has run nor any of its ancestors is unrepeatable.
func (stage *Stage) Repeatable() bool {
	seen := map[*Stage]bool{}
	for todo := []*Stage{stage}; len(todo) > 0; todo = todo[1:] {
		if todo[0].state.unrepeatable.Load() {
			return false
		} else if !seen[todo[0]] {
			seen[todo[0]], todo = true, append(todo, todo[0].Parents...)
		}
	}
	return true
}

// prepare does, once and outside the scheduler's lock, what may be slow or may fail.
func (s *Scheduler) prepare(stage *Stage) error {
	stage.preparing.Lock()
	defer stage.preparing.Unlock()
	if stage.prepared.Work != nil {
		return nil
	}
	if stage.Locations != nil && !s.inProcess {
		stage.whereabouts = locate(stage.StageSpec)
	}
	prepared, err := s.backend.Prepare(stage.Work, stage.whereabouts.counts())
	if err != nil {
		return err
	}
	if stage.prepared = prepared; prepared.Erratic {
		stage.MarkUnrepeatable()
	}
	return nil
}
