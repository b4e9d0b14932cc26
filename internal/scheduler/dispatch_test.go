package scheduler

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func simulate(t *testing.T, executors int, policy Policy, test func(t *testing.T, sim *simulation)) {
	synctest.Test(t, func(t *testing.T) {
		sim := newSimulation(t, 1, policy)
		for range executors {
			sim.addExecutor()
		}
		test(t, sim)
	})
}

// round moves every task once.
func (sim *simulation) round(outcome func(*fakeTask) error) {
	for _, task := range slices.Clone(sim.tasks) {
		sim.step(slices.Index(sim.tasks, task), outcome(task))
	}
	synctest.Wait()
}

func succeed(*fakeTask) error { return nil }

// busy returns the executors that run tasks.
func (sim *simulation) busy() string {
	ids := map[string]bool{}
	for _, task := range sim.tasks {
		ids[task.Executor] = true
	}
	return fmt.Sprint(slices.Sorted(maps.Keys(ids)))
}

func TestTasksPreferTheirHostsAndProcesses(t *testing.T) {
	for _, prefix := range []string{"host", OnExecutor("")} {
		simulate(t, 3, Policy{MaxFailures: 1, LocalityWait: time.Second}, func(t *testing.T, sim *simulation) {
			home := func(partition int) string { return fmt.Sprint(partition * partition / 4 % 7 % 3) }
			j := sim.submit(sim.newStage(90, NoOutputs, func(p int) []string { return []string{prefix + home(p)} }))
			for len(sim.tasks) > 0 {
				sim.round(succeed)
			}
			for _, r := range sim.outputs {
				if slices.ContainsFunc(r.partitions, func(p int) bool { return home(p) != r.executor }) {
					t.Errorf("executor %s computed %v", r.executor, r.partitions)
				}
			}
			sim.checkWhole(j.stage, j.results)
		})
	}
}

func TestOtherHostsWaitOnlyForOneThatHasAnExecutor(t *testing.T) {
	simulate(t, 2, Policy{MaxFailures: 1, LocalityWait: 3 * time.Second}, func(t *testing.T, sim *simulation) {
		sim.submit(sim.newStage(9, NoOutputs, func(int) []string { return []string{"host0", "host7"} }))
		sim.pass(2 * time.Second)
		early := sim.busy()
		if sim.pass(time.Second); early != "[0]" || sim.busy() != "[0 1]" {
			t.Errorf("%s ran before the wait was over, and %s after", early, sim.busy())
		}
		sim.drain()
		if sim.submit(sim.newStage(9, NoOutputs, func(int) []string { return []string{"host7"} })); sim.busy() != "[0 1]" {
			t.Errorf("only %s run", sim.busy())
		}
	})
}

func TestAFailingExecutorIsExcludedForAWhile(t *testing.T) {
	simulate(t, 3, Policy{MaxFailures: 2, Exclusion: time.Minute}, func(t *testing.T, sim *simulation) {
		j, failed := sim.submit(sim.newStage(100, NoOutputs, nil)), 0
		for len(sim.tasks) > 0 {
			sim.round(func(task *fakeTask) error {
				if task.Executor != "1" {
					return nil
				}
				failed++
				return errTask
			})
		}
		if j.err != nil || failed > failuresToExclude+slots {
			t.Errorf("got %v after %d failures", j.err, failed)
		}
		sim.submit(sim.newStage(100, NoOutputs, nil))
		early := sim.busy()
		if sim.pass(time.Minute); early != "[0 2]" || sim.busy() != "[0 1 2]" {
			t.Errorf("%s ran, and later %s", early, sim.busy())
		}
	})
}

func TestAJobsOwnFaultExcludesNobody(t *testing.T) {
	simulate(t, 3, Policy{MaxFailures: 4, Exclusion: time.Hour}, func(t *testing.T, sim *simulation) {
		j := sim.submit(sim.newStage(100, NoOutputs, nil))
		for len(sim.tasks) > 0 {
			sim.round(func(*fakeTask) error { return errTask })
		}
		if sim.submit(sim.newStage(100, NoOutputs, nil)); !errors.Is(j.err, errTask) || sim.busy() != "[0 1 2]" {
			t.Errorf("got %v, and then %s run", j.err, sim.busy())
		}
	})
}

func TestATwinOvertakesAStraggler(t *testing.T) {
	simulate(t, 2, Policy{MaxFailures: 1, Speculation: &Speculation{Quantile: 0.9, Multiplier: 3}}, func(t *testing.T, sim *simulation) {
		j := sim.submit(sim.newStage(40, NoOutputs, nil))
		stuck := sim.tasks[0]
		sim.step(0, nil) // It hangs in its second partition.
		for i := 0; !j.done && i < 1000; i++ {
			if sim.pass(20 * time.Millisecond); len(sim.tasks) > 1 {
				sim.step(1+i%(len(sim.tasks)-1), nil)
				synctest.Wait()
			}
		}
		twin := sim.outputs[len(sim.outputs)-1]
		if !j.done || stuck.Context.Err() == nil || twin.executor == stuck.Executor || !slices.Equal(twin.partitions, stuck.claimed) {
			t.Fatalf("the job is done: %v; the last result is %v", j.done, twin)
		}
		sim.checkWhole(j.stage, j.results)
		if sim.drain(); !sim.outputs[len(sim.outputs)-1].released {
			t.Error("the loser's result is kept")
		}
	})
}

func TestJobsShareTheSlots(t *testing.T) {
	for _, count := range []int{2, 4, 12} {
		simulate(t, 4, Policy{MaxFailures: 1}, func(t *testing.T, sim *simulation) {
			for range count {
				sim.submit(sim.newStage(10_000, NoOutputs, nil))
			}
			const rounds = 300
			turns := map[int64]int{}
			for range rounds {
				sim.pass(10 * time.Millisecond)
				sim.round(func(task *fakeTask) error {
					turns[task.Stage]++
					return nil
				})
			}
			for stage := range sim.stages {
				if fair := rounds * 4 * slots / count; turns[stage] < fair*8/10 {
					t.Errorf("of %d jobs, one has had %d turns and not %d", count, turns[stage], fair)
				}
			}
		})
	}
}

func TestQuickPartitionsAreClaimedByTheHandful(t *testing.T) {
	simulate(t, 1, Policy{MaxFailures: 1}, func(t *testing.T, sim *simulation) {
		sim.handfuls = true
		j, rounds := sim.submit(sim.newStage(1000, NoOutputs, nil)), 0
		for ; len(sim.tasks) > 0; rounds++ {
			sim.round(succeed)
		}
		if sim.checkWhole(j.stage, j.results); rounds > 30 {
			t.Errorf("that took %d claims", rounds)
		}
		sim.submit(sim.newStage(1000, NoOutputs, nil))
		sim.pass(time.Second)
		if sim.step(0, nil); len(sim.tasks[0].claimed) != 2 {
			t.Errorf("a slow task has claimed %v", sim.tasks[0].claimed)
		}
	})
}
