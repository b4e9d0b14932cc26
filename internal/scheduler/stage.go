package scheduler

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// StageSpec describes a stage.
type StageSpec struct {
	Work       Work
	Partitions []int // ascending
	Parents    []*Stage
	// Outputs is the number of partitions that a map stage writes, or NoOutputs.
	Outputs int
	// Locations, if not nil, names the hosts on which a partition runs best.
	Locations func(partition int) []string
	// Unrepeatable marks a map stage that may put an element in another partition when it runs again.
	Unrepeatable bool
	// Describe, if not nil, is asked when a listener needs it.
	Describe func() Description
}

// Stage is tasks that need nothing from each other. A map stage keeps its
// output for later jobs, until it is released or the Stage is unreachable.
type Stage struct {
	StageSpec
	state     *stageState
	described atomic.Pointer[Description]

	preparing sync.Mutex
	prepared  Work
	byHost    map[string][]int // places in Partitions, ascending
	located   placeSet         // those that byHost has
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

	losses      int // times that the output was complete and then was not
	inputLosses int // those of unrepeatable parents, when the tasks of the results began

	jobs      []*job
	children  []*stageState // the active stages that read this one
	readers   int           // running tasks of other stages that read this one
	forgotten []any         // results that only those still read
	doomed    bool          // to be released once unused

	// While active, that is, wanted and not complete:
	stage         *Stage
	owner         *job
	started       bool // whether a task has been launched
	waitingFor    int  // incomplete parents
	running       []*attempt
	failures      map[int]int // by place
	fetchFailures int         // since a task last succeeded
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
	if stage.state.isMap {
		runtime.AddCleanup(stage, func(state *stageState) { s.event(func() { s.release(state) }) }, stage.state)
	}
	return stage
}

// ID returns the number by which tasks find the stage's output.
func (stage *Stage) ID() int64 { return stage.state.id }

// prepare does, once and outside the scheduler's lock, what may be slow or may fail.
func (s *Scheduler) prepare(stage *Stage) error {
	stage.preparing.Lock()
	defer stage.preparing.Unlock()
	if stage.prepared != nil {
		return nil
	}
	work, err := s.backend.Prepare(stage.Work)
	if err != nil {
		return err
	}
	stage.prepared = work
	if stage.Locations != nil && !s.inProcess {
		stage.byHost, stage.located = map[string][]int{}, emptyPlaceSet(len(stage.Partitions))
		for place, partition := range stage.Partitions {
			for _, host := range stage.Locations(partition) {
				stage.byHost[host] = append(stage.byHost[host], place)
				if !stage.located.has(place) {
					stage.located.add(place)
				}
			}
		}
	}
	return nil
}

// locality counts the places that lie on a host, and those that lie only on others.
func (stage *Stage) locality(host string, places []int) (local, remote int) {
	if len(stage.byHost) == 0 {
		return 0, 0
	}
	for _, place := range places {
		if _, here := slices.BinarySearch(stage.byHost[host], place); here {
			local++
		} else if stage.located.has(place) {
			remote++
		}
	}
	return local, remote
}
