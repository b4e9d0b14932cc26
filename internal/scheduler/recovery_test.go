package scheduler

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
)

func TestFetchFailuresRecomputeOnlyWhatIsLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim := newSimulation(t, 1, Policy{MaxFailures: 1})
		sim.addExecutor()
		sim.addExecutor()
		j := sim.submit(sim.newStage(2, NoOutputs, nil, sim.newStage(4, 1, nil)))
		for range 4 {
			sim.step(0, nil)
		}
		slices.SortFunc(sim.tasks, func(a, b *fakeTask) int { return a.First - b.First })
		lost := &FetchError{Executor: "1", Cause: errors.New("gone")}
		late := sim.tasks[1]
		sim.step(0, lost)
		if len(sim.tasks) != 3 || sim.tasks[1].First != 2 || sim.tasks[2].First != 6 {
			t.Fatalf("%d tasks run", len(sim.tasks))
		}
		sim.step(1, nil)
		sim.step(1, nil)
		sim.step(slices.Index(sim.tasks, late), lost) // Old news, which must not cost the new output.
		sim.drain()
		if j.err != nil || len(sim.outputs) != 4+2+2 {
			t.Errorf("got %v after %d results", j.err, len(sim.outputs))
		}
	})
}

func TestAStageGivesUpOnAnInputThatIsAlwaysLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim := newSimulation(t, 1, Policy{MaxFailures: 1})
		sim.addExecutor()
		j := sim.submit(sim.newStage(1, NoOutputs, nil, sim.newStage(1, 1, nil)))
		for range maxFetchFailures {
			sim.step(0, nil)
			sim.step(0, &FetchError{Executor: "0", Cause: errTask})
		}
		if synctest.Wait(); !errors.Is(j.err, errTask) || !strings.Contains(j.err.Error(), "4 times in a row") {
			t.Errorf("got %v", j.err)
		}
	})
}

func TestAPinHoldsLaterJobsToTheFirstOnesInput(t *testing.T) {
	for _, unrepeatable := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			sim := newSimulation(t, 1, Policy{MaxFailures: 1})
			sim.addExecutor()
			sim.addExecutor()
			shuffle, pin := sim.newStage(4, 2, nil), &Pin{}
			if unrepeatable {
				shuffle.MarkUnrepeatable()
			}
			read := func(pins ...*Pin) error {
				stage := sim.newStage(1, NoOutputs, nil, shuffle)
				stage.Pins = pins
				j := sim.submit(stage)
				sim.drain()
				return j.err
			}
			before := errors.Join(read(pin), read(pin))
			sim.removeExecutor(0)
			if after := read(pin); before != nil || errors.Is(after, ErrInputChanged) != unrepeatable || read() != nil {
				t.Errorf("got %v, and then %v", before, after)
			}
		})
	}
}
