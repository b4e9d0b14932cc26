package scheduler

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// simulation is a backend whose tasks do nothing until the test moves them.
type simulation struct {
	t         *testing.T
	random    *rand.Rand
	scheduler *Scheduler
	stages    map[int64]*Stage
	executors []string // those alive
	added     int
	handfuls  bool
	applied   sync.Map // of fakeUpdate

	mu      sync.Mutex // Jobs launch and release from their own goroutines.
	tasks   []*fakeTask
	outputs []*fakeResult
}

type fakeTask struct {
	*Launch
	claimed []int
}

type fakeResult struct {
	sim        *simulation
	executor   string
	partitions []int
	inputs     []Input
	task       int64
	source     string
	released   bool
}

func (r *fakeResult) Release() {
	r.sim.mu.Lock()
	defer r.sim.mu.Unlock()
	if r.released {
		r.sim.t.Error("a result is released twice")
	}
	r.released = true
}

type fakeUpdate struct {
	sim       *simulation
	stage     int64
	partition int
}

func (u fakeUpdate) Apply() {
	if _, again := u.sim.applied.LoadOrStore(u, nil); again {
		u.sim.t.Errorf("partition %d of stage %d counts twice", u.partition, u.stage)
	}
}

type noWork struct{}

func (noWork) Run(*Task) (any, error) { return nil, errors.ErrUnsupported }

func newSimulation(t *testing.T, seed uint64, policy Policy) *simulation {
	sim := &simulation{t: t, random: rand.New(rand.NewPCG(seed, 0)), stages: map[int64]*Stage{}}
	sim.scheduler, _ = New(Master{Backend: sim, Policy: policy})
	t.Cleanup(sim.scheduler.Stop)
	return sim
}

func (*simulation) Start(*Scheduler) error { return nil }
func (*simulation) InProcess() bool        { return false }
func (*simulation) Forget(int64)           {}

func (*simulation) Prepare(work Work, _ map[string]int) (Prepared, error) {
	return Prepared{Work: work}, nil
}

func (sim *simulation) Stop() {
	for len(sim.tasks) > 0 {
		sim.step(0, ErrStopped)
	}
}

func (sim *simulation) Launch(launch *Launch) {
	sim.mu.Lock()
	defer sim.mu.Unlock()
	sim.tasks = append(sim.tasks, &fakeTask{launch, []int{launch.First}})
	if onExecutor := slices.DeleteFunc(slices.Clone(sim.tasks), func(t *fakeTask) bool { return t.Executor != launch.Executor }); len(onExecutor) > slots {
		sim.t.Errorf("executor %s runs %d tasks", launch.Executor, len(onExecutor))
	}
	for _, input := range launch.Inputs {
		sim.checkWhole(sim.stages[input.Stage], input.Outputs)
	}
}

// checkWhole checks that results are in order, and cover each partition once.
func (sim *simulation) checkWhole(stage *Stage, results []any) {
	var all, firsts []int
	for _, value := range results {
		r := value.(*fakeResult)
		all, firsts = append(all, r.partitions...), append(firsts, r.partitions[0])
		if r.released || !slices.IsSorted(r.partitions) {
			sim.t.Errorf("stage %d has the result %v, released: %v", stage.ID(), r.partitions, r.released)
		}
		if sim.source(r) != sim.source(results[0].(*fakeResult)) {
			sim.t.Errorf("stage %d has results that were made of different data", stage.ID())
		}
	}
	if slices.Sort(all); !slices.Equal(all, stage.Partitions) || !slices.IsSorted(firsts) {
		sim.t.Errorf("stage %d has results for %v, beginning at %v", stage.ID(), all, firsts)
	}
}

// source names the data that a result was made of. An unrepeatable stage gives other data whenever any task of it is new.
func (sim *simulation) source(r *fakeResult) string {
	if r.source == "" {
		var names []any
		for _, input := range r.inputs {
			if sim.stages[input.Stage].Unrepeatable {
				for _, output := range input.Outputs {
					names = append(names, output.(*fakeResult).task)
				}
			} else if len(input.Outputs) > 0 {
				names = append(names, sim.source(input.Outputs[0].(*fakeResult)))
			}
		}
		r.source = fmt.Sprint(names)
	}
	return r.source
}

const slots = 2

func (sim *simulation) addExecutor() {
	id := fmt.Sprint(sim.added)
	sim.added++
	sim.executors = append(sim.executors, id)
	sim.scheduler.AddExecutor(Executor{ID: id, Host: "host" + id, Slots: slots})
}

func (sim *simulation) removeExecutor(i int) {
	id := sim.executors[i]
	sim.executors = slices.Delete(sim.executors, i, i+1)
	sim.scheduler.RemoveExecutor(id)
}

func (sim *simulation) newStage(size, outputs int, locations func(int) []string, parents ...*Stage) *Stage {
	partitions := make([]int, size)
	for i := range partitions {
		partitions[i] = 2 * i
	}
	stage := sim.scheduler.NewStage(StageSpec{Work: noWork{}, Partitions: partitions, Parents: parents, Outputs: outputs, Locations: locations})
	sim.stages[stage.ID()] = stage
	return stage
}

// step moves one task: it claims a partition, or ends. If fail is not nil, it ends with that.
func (sim *simulation) step(i int, fail error) {
	task := sim.tasks[i]
	if fail == nil {
		before := len(task.claimed)
		if sim.handfuls {
			task.claimed = append(task.claimed, task.ClaimHandful()...)
		} else if partition, ok := task.Claim(); ok {
			task.claimed = append(task.claimed, partition)
		}
		if len(task.claimed) > before {
			return
		}
		fail = sim.fetch(task)
	}
	sim.tasks = slices.Delete(sim.tasks, i, i+1)
	if fail != nil {
		task.Done(nil, fail)
		return
	}
	result := &fakeResult{sim: sim, executor: task.Executor, partitions: task.claimed, inputs: task.Inputs, task: task.ID}
	for _, partition := range task.claimed {
		task.Updates = append(task.Updates, Counted{partition, fakeUpdate{sim, task.Stage, partition}})
	}
	sim.outputs = append(sim.outputs, result)
	task.Done(result, nil)
}

func (sim *simulation) fetch(task *fakeTask) error {
	for _, input := range task.Inputs {
		for _, value := range input.Outputs {
			if r := value.(*fakeResult); !slices.Contains(sim.executors, r.executor) {
				return &FetchError{Executor: r.executor, Cause: errors.New("gone")}
			} else if r.released {
				sim.t.Error("a running task's input is released")
			}
		}
	}
	return nil
}

type fakeJob struct {
	stage   *Stage
	cancel  context.CancelFunc
	done    bool
	results []any
	err     error
}

func (sim *simulation) submit(stage *Stage) *fakeJob {
	ctx, cancel := context.WithCancel(sim.t.Context())
	j := &fakeJob{stage: stage, cancel: cancel}
	go func() {
		j.results, j.err = sim.scheduler.Run(ctx, stage)
		sim.mu.Lock()
		defer sim.mu.Unlock()
		if sim.scheduler.policy.Speculation == nil && slices.ContainsFunc(sim.tasks, func(t *fakeTask) bool { return t.Stage == stage.ID() }) {
			sim.t.Error("a job returns while its task runs")
		}
		j.done = true
	}()
	synctest.Wait()
	return j
}

func (sim *simulation) drain() {
	for synctest.Wait(); ; synctest.Wait() {
		if len(sim.tasks) == 0 {
			sim.pass(sim.scheduler.policy.LocalityWait)
		}
		if len(sim.tasks) == 0 {
			return
		}
		sim.step(sim.random.IntN(len(sim.tasks)), nil)
	}
}

// pass lets time go by.
func (sim *simulation) pass(d time.Duration) {
	sim.mu.Lock() // What the test has read comes before what a timer launches.
	over := time.After(d)
	sim.mu.Unlock()
	<-over
	synctest.Wait()
}

var errTask = errors.New("the task fails")

// disturb makes one random thing happen.
func (sim *simulation) disturb(shuffles []*Stage, jobs []*fakeJob) {
	switch roll := sim.random.IntN(100); {
	case roll < 3: // An executor is replaced, and its tasks may still report.
		sim.removeExecutor(sim.random.IntN(len(sim.executors)))
		sim.addExecutor()
	case roll < 4:
		jobs[sim.random.IntN(len(jobs))].cancel()
	case roll < 8:
		sim.scheduler.Release(shuffles[sim.random.IntN(len(shuffles))])
	case roll < 20:
		sim.pass(time.Duration(sim.random.IntN(400)) * time.Millisecond)
	case len(sim.tasks) == 0:
	case roll < 26:
		sim.step(sim.random.IntN(len(sim.tasks)), errTask)
	default:
		sim.step(sim.random.IntN(len(sim.tasks)), nil)
	}
	synctest.Wait()
}

func TestAnyOrderOfFailures(t *testing.T) {
	outcomes := map[string]int{}
	seeds := uint64(4000)
	if testing.Short() {
		seeds = 400
	}
	for seed := range seeds {
		synctest.Test(t, func(t *testing.T) {
			policy := Policy{MaxFailures: 1 + int(seed%3), LocalityWait: time.Duration(seed%5) * time.Second / 4, Exclusion: time.Duration(seed%7) * time.Second}
			if seed%11 < 5 {
				policy.Speculation = &Speculation{Quantile: 0.2, Multiplier: 1}
			}
			sim := newSimulation(t, seed, policy)
			sim.handfuls = seed%13 < 6
			for range 1 + seed%4 {
				sim.addExecutor()
			}
			var shuffles []*Stage
			randomStage := func(outputs int) *Stage {
				parents := slices.DeleteFunc(slices.Clone(shuffles), func(*Stage) bool { return sim.random.IntN(2) == 0 })
				return sim.newStage(sim.random.IntN(9), outputs, func(p int) []string { return []string{fmt.Sprint("host", p%5)} }, parents...)
			}
			for i := range 5 {
				shuffles = append(shuffles, randomStage(1))
				if shuffles[i].Unrepeatable = sim.random.IntN(3) == 0; shuffles[i].Unrepeatable {
					shuffles[i].MarkUnrepeatable()
				}
			}
			var jobs []*fakeJob
			for range 5 {
				jobs = append(jobs, sim.submit(randomStage(NoOutputs)))
				for range sim.random.IntN(50) {
					sim.disturb(shuffles, jobs)
				}
			}
			sim.drain()
			for _, j := range jobs {
				switch {
				case !j.done:
					t.Fatalf("seed %d: a job hangs", seed)
				case j.err == nil:
					outcomes["succeeded"]++
					sim.checkWhole(j.stage, j.results)
					for _, partition := range j.stage.Partitions {
						if _, ok := sim.applied.Load(fakeUpdate{sim, j.stage.ID(), partition}); !ok {
							t.Errorf("partition %d does not count", partition)
						}
					}
					for _, result := range j.results {
						Discard(result)
					}
				case errors.Is(j.err, errTask):
					outcomes["failed"]++
				case errors.Is(j.err, context.Canceled):
					outcomes["cancelled"]++
				default:
					t.Errorf("got %v", j.err)
				}
			}
			sim.scheduler.Stop()
			if t.Failed() || slices.ContainsFunc(sim.outputs, func(r *fakeResult) bool { return !r.released }) {
				t.Fatalf("seed %d fails, or leaks a result", seed)
			}
		})
	}
	if len(outcomes) != 3 || outcomes["succeeded"] < outcomes["failed"] {
		t.Errorf("the outcomes are %v", outcomes)
	}
}
